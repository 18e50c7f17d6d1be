package route

import (
	"context"

	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/client"
	"tabwire/host/internal/launch"
)

func (r *Router) hasFresh() bool { return launch.IsFresh(r.Home, r.Hello.GetSession()) }

// Fresh reaches the session's throw-away browser. It starts one if there is none or, with renew, in place of the old.
// Only the steps travel to its host, so files, settings and the caller's model stay with ours.
func (r *Router) Fresh(ctx context.Context, renew bool) (browser *chrome.Browser, release func(), err error) {
	if err := r.needBrowser("--fresh"); err != nil {
		return nil, nil, err
	}
	if renew || !r.hasFresh() {
		wire.Report(ctx, "Starting a throw-away browser")
		options := launch.Options{Home: r.Home, Browser: r.Settings.Browser, Executable: r.Settings.Executable}
		if _, err := launch.FreshFor(ctx, options, r.Hello.GetSession()); err != nil {
			return nil, nil, err
		}
	}
	host, err := launch.FindFresh(ctx, r.Home, r.Hello.GetSession())
	if err != nil {
		return nil, nil, err
	}
	other, err := client.Dial(ctx, host.Socket, r.Hello)
	if err != nil {
		return nil, nil, err
	}
	return chrome.For(other.Peer(), CallerOf(r.Hello)), other.Close, nil
}

// EndFresh closes the session's throw-away browser, if it has one, and deletes its profile.
func (r *Router) EndFresh(ctx context.Context) error {
	// A client that is quitting may hang up first.
	return launch.EndFresh(context.WithoutCancel(ctx), r.Home, r.Hello.GetSession())
}

// CallerOf is what an extension is told of a client.
func CallerOf(hello *wire.ClientHello) *wire.Caller {
	return &wire.Caller{Session: hello.GetSession(), Agent: hello.GetAgent(), Cwd: hello.GetCwd(), Attended: hello.GetAttended()}
}
