package tools

import (
	"context"
	"slices"

	"tabwire/host/internal/chrome"
	"tabwire/host/internal/command"
)

// Throwaway is the browser with an empty profile to which an agent session can move.
type Throwaway interface {
	InUse() bool
	// Start replaces any that the session has.
	Start(ctx context.Context) error
	Connect(ctx context.Context) (browser *chrome.Browser, release func(), err error)
	End(ctx context.Context) error
}

// runFresh runs a command in the session's throw-away browser, which lasts from --fresh until `close`.
func (s *Session) runFresh(ctx context.Context, invocation *command.Invocation, stdin string) (*Result, error) {
	wanted, name := invocation.Take("fresh") == "true", invocation.Command.Name
	if name == "close" && !invocation.Has("session") {
		return &Result{Text: command.ClosedFresh(invocation).Text}, s.Fresh.End(ctx)
	}
	// Models repeat the mode on every call. Only a command that begins a job gets a new profile.
	if wanted && (!s.Fresh.InUse() || slices.Contains([]string{"open", "batch"}, name)) {
		if err := s.Fresh.Start(ctx); err != nil {
			return nil, err
		}
	}
	browser, release, err := s.Fresh.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return s.in(browser).run(ctx, invocation, stdin)
}

// in returns the session as it would be in another browser, also for reading a URL.
func (s *Session) in(browser *chrome.Browser) *Session {
	moved, fetcher := *s, *s.Fetch
	moved.Browser, moved.Fetch, fetcher.Browser = browser, &fetcher, browser
	return &moved
}
