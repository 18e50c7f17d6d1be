package server

import (
	"context"
	"log/slog"
	"time"

	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/client"
	"tabwire/host/internal/config"
	"tabwire/host/internal/launch"
)

// freshIdle ends the throw-away browser of an agent that was killed, and so never ended its session.
const freshIdle = 30 * time.Minute

// throwaway reaches a session's fresh browser through that browser's own host. Only the steps travel,
// so files, settings and the caller's model stay with the host that the client is connected to.
type throwaway struct {
	*connection
	settings *config.Config
}

func (t throwaway) InUse() bool { return launch.IsFresh(t.services.Home, t.client.GetSession()) }

func (t throwaway) Start(ctx context.Context) error {
	if err := t.needBrowser("--fresh"); err != nil {
		return err
	}
	wire.Report(ctx, "Starting a throw-away browser")
	options := launch.Options{Home: t.services.Home, Browser: t.settings.Browser, Executable: t.settings.Executable}
	_, err := launch.FreshFor(ctx, options, t.client.GetSession())
	return err
}

func (t throwaway) Connect(ctx context.Context) (*chrome.Browser, func(), error) {
	if err := t.needBrowser("--fresh"); err != nil {
		return nil, nil, err
	}
	host, err := launch.FindFresh(ctx, t.services.Home, t.client.GetSession())
	if err != nil {
		return nil, nil, err
	}
	other, err := client.Dial(ctx, host.Socket, t.client)
	if err != nil {
		return nil, nil, err
	}
	return chrome.For(other.Peer(), callerOf(t.client)), other.Close, nil
}

func (t throwaway) End(ctx context.Context) error {
	// A client that is quitting may hang up first.
	return launch.EndFresh(context.WithoutCancel(ctx), t.services.Home, t.client.GetSession())
}

// passOn is the other end. Any other host refuses, for there a client could name another caller than itself.
func (c *connection) passOn(ctx context.Context, request *wire.Request) (*wire.Response, error) {
	if !launch.OfSession(c.listener.Host()) {
		return nil, wire.ErrUnknownOperation
	}
	return c.extension.Call(ctx, request)
}

func (s *server) endWhenAbandoned(ctx context.Context, host socket.Host) {
	if !launch.OfSession(host) {
		return
	}
	s.activity.whenIdle(freshIdle, func() {
		if err := launch.End(ctx, s.services.Home, host.Managed); err != nil && ctx.Err() == nil {
			slog.Warn("cannot end an abandoned throw-away browser", "error", err)
		}
	})
}
