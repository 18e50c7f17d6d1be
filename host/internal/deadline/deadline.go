// Package deadline holds work that cannot be interrupted to its caller's deadline.
package deadline

import (
	"context"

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
