package compat

import (
	"context"
	"time"

	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/tools"
)

const askTimeout = 30 * time.Second

// applyMode gives one call the browser that its mode names. When that is another host's, it returns that host's answer.
func applyMode(ctx context.Context, session *tools.Session, mode, tool string, args any) (*tools.Result, error) {
	switch {
	case mode == socket.Visible || mode == socket.Headless:
		if session.Browser == nil {
			return nil, fault.New(fault.NoBrowser, `this session runs without a browser, so it cannot use mode %q; leave it out, or let the user decide with mode "ask"`, mode)
		}
		return session.Relay(ctx, mode, tool, args)
	case mode == "disabled" || mode == "ask" && !confirmed(ctx, session, "Let "+tool+" use the browser for this call?"):
		session.Fetch.Browser = nil
	case mode == "ask" && session.Browser == nil:
		return session.Relay(ctx, socket.Headless, tool, args)
	}
	return nil, nil
}

// confirmed is false, too, when the client cannot ask or nobody answers.
func confirmed(ctx context.Context, session *tools.Session, question string) bool {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	_, err := session.Client.Call(ctx, &wire.Request{Op: &wire.Request_Confirm{Confirm: &wire.Confirm{Question: question}}})
	return err == nil
}
