// Package deadline holds work to its caller's deadline, and reads how long a server asks it to wait.
package deadline

import (
	"context"
	"time"

	"tabwire/bridge/wire"
)

// Run returns the result of work or, if ctx ends first, its error. The work then runs on, and its result is dropped.
func Run[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var (
		result, none T
		err          error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer wire.Recover(&err)
		result, err = work()
	}()
	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// IsNear holds when the extension has given up, which it does just before we would.
func IsNear(ctx context.Context) bool {
	end, ok := ctx.Deadline()
	return ok && time.Until(end) < time.Second
}
