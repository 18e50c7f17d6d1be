package command

import (
	"context"
	"net/http"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

const (
	// challengeWait is how long a challenge gets to pass by itself, as many do in a real browser.
	challengeWait = 5 * time.Second
	challengePoll = 250 * time.Millisecond
	// lookTimeout keeps a page that is busy or still loading from holding up a navigation that has succeeded.
	lookTimeout = time.Second
)

// navigate sends a step that loads a page, and fails if that page is a challenge. The tab stays open for a hand-over.
func (c *Call) navigate(ctx context.Context, act *wire.Act) (*wire.Acted, error) {
	acted, failure := c.Act(ctx, act)
	// Most challenges come with an error status.
	loaded := acted.GetChanges().GetNavigation() != nil || fault.Is(failure, fault.HTTPStatus)
	if !loaded || acted.GetChanges().GetDialog() != nil {
		return acted, failure
	}
	page, unseen := c.shortPage(ctx)
	if unseen != nil && failure != nil { // a challenge may be passing just now
		page, _ = c.shortPage(ctx)
	}
	// A page that cannot be looked at is not known to be a challenge.
	challenge := c.challengeIn(page)
	if status := page.GetStatus(); challenge == nil && failure != nil && status >= http.StatusOK && status < http.StatusBadRequest {
		return c.Look(ctx, &wire.Act{Step: captureIfShort()}) // it passed before the first look
	}
	if challenge == nil {
		return acted, failure
	}
	wait := challengeWait
	if c.options.Timeout > 0 {
		wait = min(wait, c.options.Timeout)
	}
	for end := time.Now().Add(wait); time.Now().Before(end); {
		select {
		case <-time.After(challengePoll):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		page, err := c.shortPage(ctx)
		if err == nil && c.challengeIn(page) == nil && page.GetStatus() < http.StatusBadRequest {
			return c.Look(ctx, &wire.Act{Step: captureIfShort()}) // tells where the tab is now
		}
	}
	return nil, fault.New(fault.Blocked, "%s", wording.Lines(challenge.Error(), acted.GetNote()))
}

// shortPage returns the tab's page, with no HTML if it is too long to be a challenge.
func (c *Call) shortPage(ctx context.Context) (*wire.TabPage, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*lookTimeout)
	defer cancel()
	acted, err := c.Browser.Look(ctx, &wire.Act{Step: captureIfShort(), Quiet: true, TimeoutMs: uint32(lookTimeout.Milliseconds())})
	return capturedPage(acted), err
}

func captureIfShort() *wire.Act_Capture {
	return &wire.Act_Capture{Capture: &wire.CaptureStep{OnlyIfShort: true}}
}

func (c *Call) challengeIn(page *wire.TabPage) error {
	if page.GetHtml() == "" {
		return nil
	}
	return c.Pages.Challenge(page)
}
