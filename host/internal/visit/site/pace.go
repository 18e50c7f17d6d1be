package site

import (
	"context"
	"net/url"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"tabwire/host/internal/fetch"
)

const (
	requestsPerSecond = 5
	// usualRest is how long a site is left alone after a 429 that names no time.
	usualRest   = 30 * time.Second
	longestRest = 10 * time.Minute
	// longestGap caps a Crawl-delay, which is written for crawlers that have all night.
	longestGap = 2 * time.Second
)

// pace spaces the requests that all agents' searches send to one host.
type pace struct {
	limiter *rate.Limiter
	mu      sync.Mutex
	// restsUntil is set when the host has answered that it gets too many requests.
	restsUntil time.Time
	halts      int
}

func newPace(root *url.URL) *pace {
	if fetch.IsLoopback(root) {
		return &pace{limiter: rate.NewLimiter(rate.Inf, 1)}
	}
	return &pace{limiter: rate.NewLimiter(requestsPerSecond, 1)}
}

func (p *pace) wait(ctx context.Context) error {
	if left, _ := p.rest(); left > 0 {
		return errHalted
	}
	turn := p.limiter.Reserve()
	select {
	case <-time.After(turn.Delay()):
	case <-ctx.Done():
		turn.Cancel()
		return ctx.Err()
	}
	if left, _ := p.rest(); left > 0 {
		return errHalted
	}
	return nil
}

// slowTo lengthens the gap between requests.
func (p *pace) slowTo(gap time.Duration) {
	if limit := rate.Every(min(gap, longestGap)); limit < p.limiter.Limit() {
		p.limiter.SetLimit(limit)
	}
}

func (p *pace) halt(rest time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.restsUntil = time.Now().Add(min(max(rest, time.Second), longestRest))
	p.halts++
}

// rest returns how long the host is still to be left alone, and how often it has asked for that.
func (p *pace) rest() (left time.Duration, halts int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.restsUntil), p.halts
}
