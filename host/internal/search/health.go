package search

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"tabwire/bridge/wire"
)

// Health is what one host has learnt about the engines, and its pace towards each. All the host's
// clients share it, because an engine sees them as one user. The zero value is ready to use.
type Health struct {
	mu      sync.Mutex
	engines map[string]*engineHealth
}

type engineHealth struct {
	pacer               *rate.Limiter
	successes, failures uint32
	failuresInARow      int
	// latency is a moving average over the successes.
	latency   time.Duration
	coolUntil time.Time
	lastError string
}

// of returns an engine's state. The caller holds mu.
func (h *Health) of(name string) *engineHealth {
	if h.engines[name] == nil {
		if h.engines == nil {
			h.engines = map[string]*engineHealth{}
		}
		h.engines[name] = &engineHealth{pacer: rate.NewLimiter(1, 1)}
	}
	return h.engines[name]
}

// awaitTurn returns once gap has passed since the engine's previous request was let through.
func (h *Health) awaitTurn(ctx context.Context, name string, gap time.Duration) error {
	if gap <= 0 {
		return ctx.Err()
	}
	h.mu.Lock()
	pacer := h.of(name).pacer
	pacer.SetLimit(rate.Every(gap))
	turn := pacer.Reserve()
	h.mu.Unlock()
	select {
	case <-time.After(turn.Delay()):
		return nil
	case <-ctx.Done():
		turn.Cancel()
		return ctx.Err()
	}
}

func (h *Health) succeeded(name string, took time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	e := h.of(name)
	if e.successes == 0 {
		e.latency = took
	}
	e.latency += (took - e.latency) / 4
	e.successes++
	e.failuresInARow, e.coolUntil = 0, time.Time{}
}

// failed starts a cooldown at the threshold. Once that is over, one more failure starts the next.
func (h *Health) failed(name, reason string, threshold int, cooldown time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	e := h.of(name)
	e.failures++
	e.failuresInARow++
	e.lastError = reason
	if e.failuresInARow >= threshold {
		e.coolUntil = time.Now().Add(cooldown)
	}
}

func (h *Health) isCooling(name string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	e := h.engines[name]
	return e != nil && time.Now().Before(e.coolUntil)
}

// Report lists the engines that have been asked, by name.
func (h *Health) Report() []*wire.EngineHealth {
	h.mu.Lock()
	defer h.mu.Unlock()
	var report []*wire.EngineHealth
	for _, name := range slices.Sorted(maps.Keys(h.engines)) {
		e := h.engines[name]
		report = append(report, &wire.EngineHealth{
			Engine:     name,
			Successes:  e.successes,
			Failures:   e.failures,
			LatencyMs:  uint32(e.latency.Milliseconds()),
			CooldownMs: uint32(max(0, time.Until(e.coolUntil)).Milliseconds()),
			LastError:  e.lastError,
		})
	}
	return report
}
