package reader

import (
	"context"
	"runtime/debug"
)

// largePage is the size from which a page's tree, at ten to twenty times that, is most of the process's memory.
const largePage = 2 << 20

var largePageTurn = make(chan struct{}, 1)

// conserveMemory lets one large page be read at a time, and until done keeps the collector from doubling the heap.
func conserveMemory(ctx context.Context) (done func(), err error) {
	select {
	case largePageTurn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	usual := debug.SetGCPercent(30)
	return func() {
		debug.SetGCPercent(usual)
		<-largePageTurn
	}, nil
}
