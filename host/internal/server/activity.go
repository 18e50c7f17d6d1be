package server

import (
	"runtime/debug"
	"sync"
	"time"
)

// releaseAfter is how long a host is idle before it hands a large page's memory back to the system.
const releaseAfter = 2 * time.Second

// activity runs things once no request has been served for a while.
type activity struct {
	mu      sync.Mutex
	serving int
	timers  map[*time.Timer]time.Duration
}

func newActivity() *activity {
	a := &activity{timers: map[*time.Timer]time.Duration{}}
	a.whenIdle(releaseAfter, debug.FreeOSMemory)
	return a
}

func (a *activity) whenIdle(wait time.Duration, run func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.timers[time.AfterFunc(wait, run)] = wait
}

// begin marks the start of a request, and returns the function that marks its end.
func (a *activity) begin() (end func()) {
	a.add(1)
	return func() { a.add(-1) }
}

func (a *activity) add(requests int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.serving += requests
	for timer, wait := range a.timers {
		if a.serving > 0 {
			timer.Stop()
		} else {
			timer.Reset(wait)
		}
	}
}
