package route

import (
	"context"

	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/client"
	"tabwire/host/internal/launch"
)

func (r *Router) hasFresh() bool { return launch.IsFresh(r.Home, r.Hello.GetSession()) }

// ProfileName is the name under which the session's browser keeps its profile, or "" for a throw-away one.
func (r *Router) ProfileName() string { return launch.MarkOf(r.Home, r.Hello.GetSession()).Lasting }

// HasLoaded reports whether --state has put this file into the session's browser.
func (r *Router) HasLoaded(path string) bool {
	return launch.MarkOf(r.Home, r.Hello.GetSession()).State == path
}

// NoteLoaded makes HasLoaded hold until the browser ends.
func (r *Router) NoteLoaded(path string) error {
	return launch.NoteState(r.Home, r.Hello.GetSession(), path)
}

// Fresh reaches the browser that tabwire has started for the session. It starts one if there is none or, with renew, in place of the old.
// Only the steps travel to its host, so files, settings and the caller's model stay with ours.
func (r *Router) Fresh(ctx context.Context, choice Choice, renew bool) (browser *chrome.Browser, release func(), err error) {
	if err := r.needBrowser("--fresh"); err != nil {
		return nil, nil, err
	}
	options := launch.Options{Home: r.Home, Browser: r.Settings.Browser}
	if options.Executable, err = launch.DrivableExecutable(r.Settings.Executable); err != nil {
		return nil, nil, err
	}
	wanted := launch.Mark{Lasting: choice.Lasting, UserAgent: choice.UserAgent, Headed: choice.Headed}
	if renew || !r.hasFresh() || choice.Lasting != "" && choice.Lasting != r.ProfileName() {
		wire.Report(ctx, "Starting a browser for this session")
		if err := launch.FreshFor(ctx, options, r.Hello.GetSession(), wanted); err != nil {
			return nil, nil, err
		}
	}
	host, err := launch.FindFresh(ctx, options, r.Hello.GetSession(), wanted)
	if err != nil {
		return nil, nil, err
	}
	return r.browserOf(ctx, host)
}

// RunningFresh reaches the browser that was started for the session, if there is one that answers. Otherwise the browser is nil.
func (r *Router) RunningFresh(ctx context.Context) (browser *chrome.Browser, release func()) {
	if host, found := launch.RunningFresh(r.Home, r.Hello.GetSession()); found {
		if browser, release, err := r.browserOf(ctx, host); err == nil {
			return browser, release
		}
	}
	return nil, func() {}
}

func (r *Router) browserOf(ctx context.Context, host socket.Host) (browser *chrome.Browser, release func(), err error) {
	other, err := client.Dial(ctx, host.Socket, r.Hello)
	if err != nil {
		return nil, nil, err
	}
	return chrome.For(other.Peer(), CallerOf(r.Hello)), other.Close, nil
}

// EndFresh closes the browser that was started for the session, if any, and deletes its profile unless that has a name.
func (r *Router) EndFresh(ctx context.Context) error {
	// A client that is quitting may hang up first.
	ctx = context.WithoutCancel(ctx)
	if host, found := launch.Lasting(r.Home, r.Hello.GetSession()); found {
		// That browser may go on for another session. Were it to fail here, the tabs would still go with it.
		closing, cancel := context.WithTimeout(ctx, endTimeout)
		defer cancel()
		if other, err := client.Dial(closing, host.Socket, r.Hello); err == nil {
			_, _ = chrome.For(other.Peer(), CallerOf(r.Hello)).Act(closing, &wire.Act{Step: &wire.Act_Close{Close: &wire.CloseStep{All: true}}})
			other.Close()
		}
	}
	return launch.EndFresh(ctx, r.Home, r.Hello.GetSession())
}

// CallerOf is what an extension is told of a client.
func CallerOf(hello *wire.ClientHello) *wire.Caller {
	return &wire.Caller{Session: hello.GetSession(), Agent: hello.GetAgent(), Cwd: hello.GetCwd(), Attended: hello.GetAttended()}
}
