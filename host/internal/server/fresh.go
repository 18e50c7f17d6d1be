package server

import (
	"context"
	"log/slog"
	"runtime"

	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/launch"
)

// passOn hands a step from another host to a throw-away browser's extension.
// Any other host refuses, for there a client could name another caller than itself.
func (c *connection) passOn(ctx context.Context, request *wire.Request) (*wire.Response, error) {
	if !launch.OfSession(c.listener.Host()) {
		return nil, wire.ErrUnknownOperation
	}
	return c.extension.Call(ctx, request)
}

func (s *server) endWhenAbandoned(ctx context.Context, host socket.Host) {
	limit := launch.IdleLimit(host, runtime.GOOS)
	if limit == 0 {
		return
	}
	s.activity.whenIdle(limit, func() {
		if err := launch.End(ctx, s.services.Home, host.Managed); err != nil && ctx.Err() == nil {
			slog.Warn("cannot end an abandoned browser", "error", err)
		}
	})
}
