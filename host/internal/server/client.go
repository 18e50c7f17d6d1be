package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"runtime"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/catalogue"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/route"
	"tabwire/host/internal/tools"
)

const (
	pingTimeout  = 3 * time.Second
	closeTimeout = 5 * time.Second
)

// connection is one client, for as long as its socket is open. Its agent session outlives it.
type connection struct {
	*server
	peer    *wire.Peer
	client  *wire.ClientHello
	browser *chrome.Browser
}

func (s *server) serveClient(ctx context.Context, conn net.Conn) {
	peer := wire.NewPeer(conn)
	defer peer.Close()
	defer context.AfterFunc(ctx, peer.Close)()

	greeting, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	hello, err := peer.Handshake(greeting, s.hello)
	if err != nil {
		slog.Warn("a client failed the handshake", "error", err)
		return
	}
	client := cmp.Or(hello.GetClient(), &wire.ClientHello{})
	client.Session = cmp.Or(client.GetSession(), tools.DefaultSession)
	c := &connection{s, peer, client, chrome.For(s.extension, route.CallerOf(client)).Described(s.profile)}
	if err := peer.Serve(c.answer); err != nil {
		slog.Warn("dropped a client", "error", err)
	}
}

// router has no settings yet: a session can end although its settings are broken.
func (c *connection) router() *route.Router {
	return &route.Router{Home: c.services.Home, Own: c.listener.Host(), Hello: c.client, Client: c.peer}
}

func (c *connection) answer(ctx context.Context, request *wire.Request) (*wire.Response, error) {
	// Pi waits for a pick for as long as it runs, which must not keep the host from counting as idle.
	if request.GetAwaitPick() == nil {
		defer c.activity.begin()()
	}
	response, err := c.dispatch(ctx, request)
	if err == nil {
		return response, nil
	}
	if c.lostExtension() {
		// This host is exiting. A hang-up, unlike an answer, lets the client repeat a read on the next one.
		<-ctx.Done()
	}
	return nil, fault.From(err)
}

func (s *server) lostExtension() bool {
	if s.extension == nil {
		return false
	}
	select {
	case <-s.extension.Done():
		return true
	default:
		return false
	}
}

func (c *connection) dispatch(ctx context.Context, request *wire.Request) (*wire.Response, error) {
	switch op := request.GetOp().(type) {
	case *wire.Request_Ping:
		return nil, nil
	case *wire.Request_CallTool:
		result, err := c.callTool(ctx, op.CallTool)
		return &wire.Response{Result: &wire.Response_Tool{Tool: result}}, err
	case *wire.Request_GetStatus:
		return &wire.Response{Result: &wire.Response_Status{Status: c.status(ctx)}}, nil
	case *wire.Request_EndSession:
		c.saveVideos(ctx)
		c.files().ForgetSpills(ctx)
		c.services.EndSession(c.client.GetSession())
		// A client may not wait for as long as a video takes.
		return nil, errors.Join(c.closeTabs(context.WithoutCancel(ctx), c.browser.EndSession), c.router().EndSession(ctx))
	case *wire.Request_Act, *wire.Request_Fetch, *wire.Request_ReadTab:
		return c.passOn(ctx, request)
	case *wire.Request_AwaitPick:
		return nil, c.browser.AwaitPick(ctx)
	case *wire.Request_Stop:
		return c.stopAgents(ctx, op.Stop)
	default:
		return nil, wire.ErrUnknownOperation
	}
}

// saveVideos is the last chance to write a video's file, since the client is leaving. A failure does not keep the session.
func (c *connection) saveVideos(ctx context.Context) {
	session, err := c.services.NewSession(c.client, c.peer, c.browser, c.files())
	if err == nil && c.mismatch == nil {
		session.Router = c.router()
		err = session.SaveVideos(ctx)
	}
	if err != nil {
		slog.Warn("cannot save the video of a session that ends", "error", err)
	}
}

func (c *connection) stopAgents(ctx context.Context, stop *wire.Stop) (*wire.Response, error) {
	var ended *wire.EndedSessions
	err := c.closeTabs(ctx, func(ctx context.Context) (err error) {
		ended, err = c.browser.Stop(ctx)
		return err
	})
	if stop.GetTabsOnly() {
		return &wire.Response{Result: &wire.Response_Ended{Ended: ended}}, errors.Join(err, c.mismatch)
	}
	if err != nil {
		slog.Warn("stopping with tabs still open", "error", err)
	}
	c.stop()
	<-c.peer.Done() // hanging up is the answer
	return nil, nil
}

func (c *connection) callTool(ctx context.Context, call *wire.CallTool) (*wire.ToolResult, error) {
	if c.mismatch != nil {
		return nil, c.mismatch
	}
	tool, err := catalogue.Find(call.GetName())
	if err != nil {
		return nil, err
	}
	session, err := c.services.NewSession(c.client, c.peer, c.browser, c.files())
	if err != nil {
		return nil, err
	}
	session.KeyOrder = call.GetKeyOrder()
	session.Router = c.router()
	session.Router.Settings = session.Config
	return c.brake.run(ctx, func(ctx context.Context) (*wire.ToolResult, error) {
		return tool.Call(ctx, session, call.GetArguments().AsMap())
	})
}

func (c *connection) closeTabs(ctx context.Context, ask func(context.Context) error) error {
	if c.browser == nil || c.mismatch != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	return ask(ctx)
}

func (c *connection) status(ctx context.Context) *wire.HostStatus {
	status := c.describe()
	status.Engines = c.services.Engines.Report()
	status.Goroutines = uint32(runtime.NumGoroutine())
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if c.mismatch == nil && c.browser != nil && c.browser.Ping(ctx) != nil {
		status.Problem = "the extension does not answer: press Reload on tabwire's card in chrome://extensions"
	}
	if status.GetProblem() == "" && c.browser != nil {
		if err := c.browser.CheckDebugger(ctx); fault.Is(err, fault.Denied) {
			status.CannotDrive = err.Error()
		}
	}
	return status
}
