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

// Drive runs one command line in the session's browser, which is a throw-away one from --fresh until `close`.
func (s *Session) Drive(ctx context.Context, argv []string, stdin string) (*command.Result, error) {
	invocation, err := command.Parse(argv)
	if err != nil {
		return nil, err
	}
	wanted, name := invocation.Take("fresh") == "true", invocation.Command.Name
	inUse := s.Fresh != nil && s.Fresh.InUse()
	if invocation.Command.Offline || !wanted && !inUse {
		return s.Commands.Run(ctx, s.commandEnv(), invocation.Line(), stdin)
	}
	if name == "close" && !invocation.Has("session") {
		return command.ClosedFresh(invocation), s.Fresh.End(ctx)
	}
	// Models repeat the mode on every call. Only a command that begins a job gets a new profile.
	if wanted && (!inUse || slices.Contains([]string{"open", "batch"}, name)) {
		if err := s.Fresh.Start(ctx); err != nil {
			return nil, err
		}
	}
	browser, release, err := s.Fresh.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return s.Commands.Run(ctx, s.in(browser).commandEnv(), invocation.Line(), stdin)
}

// in returns the session as it would be in another browser, also for reading a URL.
func (s *Session) in(browser *chrome.Browser) *Session {
	moved, fetcher := *s, *s.Fetch
	moved.Browser, moved.Fetch, fetcher.Browser = browser, &fetcher, browser
	return &moved
}
