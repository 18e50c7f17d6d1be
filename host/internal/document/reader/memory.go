package reader

import (
	"runtime/debug"
	"sync"
)

// largePage is the size from which a page's tree, at ten to twenty times that, is most of the process's memory.
const largePage = 2 << 20

var largePageTurn sync.Mutex

// conserveMemory lets one large page be read at a time, and until done keeps the collector from doubling the heap.
func conserveMemory() (done func()) {
	largePageTurn.Lock()
	usual := debug.SetGCPercent(30)
	return func() {
		debug.SetGCPercent(usual)
		largePageTurn.Unlock()
	}
}
