package server

import (
	"context"
	"errors"
	"sync"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var errStopped = fault.New(fault.Denied, "the user pressed Stop in tabwire; do not retry or find another way, and ask them how to go on")

// brake is the host's side of the Stop button. It covers what never reaches the extension, such as a summary.
type brake struct {
	mu      sync.Mutex
	stopped bool
	running map[context.Context]context.CancelCauseFunc
}

func (b *brake) set(stopped bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stopped = stopped; stopped {
		for _, cancel := range b.running {
			cancel(errStopped)
		}
	}
}

// run refuses a call while the brake is on, and cancels it when the brake goes on.
func (b *brake) run(ctx context.Context, call func(context.Context) (*wire.ToolResult, error)) (*wire.ToolResult, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if !b.enter(ctx, cancel) {
		return nil, errStopped
	}
	defer b.leave(ctx)
	result, err := call(ctx)
	if errors.Is(context.Cause(ctx), errStopped) {
		return nil, fault.New(fault.Denied, "%v. The call was under way, so part of it may have happened", errStopped)
	}
	return result, err
}

func (b *brake) enter(ctx context.Context, cancel context.CancelCauseFunc) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stopped {
		return false
	}
	if b.running == nil {
		b.running = map[context.Context]context.CancelCauseFunc{}
	}
	b.running[ctx] = cancel
	return true
}

func (b *brake) leave(ctx context.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.running, ctx)
}
