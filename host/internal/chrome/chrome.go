// Package chrome makes typed calls to the extension.
package chrome

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
)

// Browser is the extension as one agent session sees it. A nil Browser answers every call with no_browser.
type Browser struct {
	link   *wire.Peer
	caller *wire.Caller
	hello  *wire.ExtensionHello
}

// For returns the browser behind link, acting for caller, or nil when there is no link.
func For(link *wire.Peer, caller *wire.Caller) *Browser {
	if link == nil {
		return nil
	}
	return &Browser{link: link, caller: caller}
}

// Within returns the browser as a named part of the session sees it. The part has its own tabs, and ends with the session.
func (b *Browser) Within(name string) *Browser {
	if b == nil {
		return nil
	}
	caller := proto.CloneOf(b.caller)
	caller.Session += "/" + name
	return &Browser{b.link, caller, b.hello}
}

// Ping makes one round trip to the extension's worker.
func (b *Browser) Ping(ctx context.Context) error {
	_, err := b.read(ctx, &wire.Request{Op: &wire.Request_Ping{Ping: &wire.Ping{}}})
	return err
}

// CheckDebugger fails as denied if a policy keeps the extension from driving tabs.
func (b *Browser) CheckDebugger(ctx context.Context) error {
	_, err := b.read(ctx, &wire.Request{Op: &wire.Request_CheckDebugger{CheckDebugger: &wire.CheckDebugger{}}})
	return err
}

// EndSession closes the session's tabs.
func (b *Browser) EndSession(ctx context.Context) error {
	_, err := b.read(ctx, &wire.Request{Op: &wire.Request_EndSession{EndSession: &wire.EndSession{}}})
	return err
}

// AwaitPick returns when the user has sent the session a pick that it did not ask for.
func (b *Browser) AwaitPick(ctx context.Context) error {
	_, err := b.read(ctx, &wire.Request{Op: &wire.Request_AwaitPick{AwaitPick: &wire.AwaitPick{}}})
	return err
}

// Stop closes the tabs of every session.
func (b *Browser) Stop(ctx context.Context) (*wire.EndedSessions, error) {
	response, err := b.read(ctx, &wire.Request{Op: &wire.Request_Stop{Stop: &wire.Stop{}}})
	return response.GetEnded(), err
}

// Fetch requests a URL with the profile's cookies and no tab.
func (b *Browser) Fetch(ctx context.Context, fetch *wire.Fetch) (*wire.Fetched, error) {
	response, err := b.read(ctx, &wire.Request{Op: &wire.Request_Fetch{Fetch: fetch}})
	return response.GetFetched(), err
}

// ReadTab loads a URL in an inactive tab and captures it.
func (b *Browser) ReadTab(ctx context.Context, read *wire.ReadTab) (*wire.TabPage, error) {
	response, err := b.read(ctx, &wire.Request{Op: &wire.Request_ReadTab{ReadTab: read}})
	return response.GetTabPage(), err
}

// Act carries out one step in a tab of the session. If the link is lost meanwhile, nobody knows whether it happened.
func (b *Browser) Act(ctx context.Context, act *wire.Act) (*wire.Acted, error) {
	return b.step(ctx, act, fault.New(fault.OutcomeUnknown, "the browser stopped answering during the step; once it is back, look at the page before you repeat the step"))
}

// Look is Act for a step that changes nothing, so a silent browser is only a timeout.
func (b *Browser) Look(ctx context.Context, act *wire.Act) (*wire.Acted, error) {
	return b.step(ctx, act, fault.New(fault.Timeout, "the browser has stopped answering; if Chrome is frozen, restart it"))
}

func (b *Browser) step(ctx context.Context, act *wire.Act, ifSilent error) (*wire.Acted, error) {
	if err := b.refuse(act); err != nil {
		return nil, err
	}
	response, err := RetryAfterApproval(ctx, b, func(ctx context.Context) (*wire.Response, error) {
		return b.call(ctx, &wire.Request{Op: &wire.Request_Act{Act: act}})
	})
	switch {
	case errors.Is(err, wire.ErrNotSent):
		err = fault.New(fault.NoBrowser, "the link to the browser was lost before the step; try again")
	case errors.Is(err, wire.ErrClosed):
		err = fault.New(fault.OutcomeUnknown, "the link to the browser was lost during the step; look at the page before you repeat it")
	case wire.IsSilence(err):
		err = ifSilent
	}
	return response.GetActed(), err
}

// read sends a request that is safe to repeat.
func (b *Browser) read(ctx context.Context, request *wire.Request) (*wire.Response, error) {
	response, err := b.call(ctx, request)
	if errors.Is(err, wire.ErrClosed) {
		err = fault.New(fault.NoBrowser, "the link to the browser was lost; try again, and run `tabwire doctor` if it fails again")
	}
	return response, err
}

func (b *Browser) call(ctx context.Context, request *wire.Request) (*wire.Response, error) {
	if b == nil {
		return nil, fault.New(fault.NoBrowser, "this needs a browser, and tabwire is running without one; install Chrome or Chromium, and leave out `--browser none`")
	}
	request.Caller = b.caller
	response, err := b.link.Call(ctx, request)
	if failure, ok := errors.AsType[*wire.Fault](err); ok {
		failure.Message = address.ShortWithin(failure.GetMessage())
	}
	noteRequest(ctx, err)
	return response, err
}
