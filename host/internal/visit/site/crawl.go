package site

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/deadline"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/visit"
)

const (
	atOnce = 4
	// maxFailures in a row mean that the site is down, or has signed the user out.
	maxFailures = 8
	reportEvery = time.Second
)

// Stop is why a search left pages unread.
type Stop string

// The reasons to stop.
const (
	AtLimit     Stop = "max_pages"
	OutOfTime   Stop = "time"
	RateLimited Stop = "rate_limit"
	Challenged  Stop = "challenge"
	Failing     Stop = "failures"
	OutOfRoom   Stop = "memory"
)

// crawl is one search's reading of pages into an index.
type crawl struct {
	*index
	visits  *visit.Job
	client  *fetch.Client
	request Request
	pace    *pace
	// halts is how often the host had asked for a rest before this search.
	halts int

	tried    map[string]bool
	sitemaps int

	stop     Stop
	failures int
	// fresh counts the pages that this search read.
	fresh int
	// refusal is the gate's first request for the user's approval.
	refusal  error
	reported time.Time
}

func (c *crawl) isStopped() bool {
	if left, halts := c.pace.rest(); c.stop == "" && (left > 0 || halts > c.halts) {
		c.stop = RateLimited
	}
	return c.stop != ""
}

// readStart reads the address that the caller gave. Its failure is the search's.
func (c *crawl) readStart(ctx context.Context, start *url.URL) error {
	wire.Report(ctx, "Fetching %s", start.Host)
	got := c.load(ctx, start, forStart, true)
	switch left, _ := c.pace.rest(); {
	case errors.Is(got.err, errHalted):
		return fault.New(fault.HTTPStatus, "%s has answered that it gets too many requests; try again in %v", start.Host, max(left.Round(time.Second), time.Second))
	case errors.Is(got.err, errActs), errors.Is(got.err, errOutside):
		return fault.New(fault.Denied, "%s redirects to an address that may sign out or change something, or is no web page, so it was not followed; "+
			"give the address of a page", address.Short(start.String()))
	case got.err != nil:
		return got.err
	case got.content == nil || got.final == nil:
		return fault.New(fault.BadInput, "%s is no page, so it has none under it; leave out site", address.Short(start.String()))
	}
	c.scope, c.needsTab, c.began = c.scope.movedTo(got.final), got.wasRefused, time.Now()
	first := c.entryFor(c.scope.clean(got.final), 0)
	first.verdicts = 1 << safe
	c.keep(first, got.content)
	c.fresh++
	if pages, _, _ := c.parseSitemap(got.final, got.source.Body); suffixOf(got.final.Path) == "xml" {
		c.addListed(pages, 1)
	}
	links, leadsOut := c.scope.sift(got.allLinks())
	c.add(links, 1)
	c.leadsOut = leadsOut
	return nil
}

// readPages reads the likeliest pages, until limit of them are in the index or there is a reason to stop.
func (c *crawl) readPages(ctx context.Context, limit int) {
	frontier := newFrontier(c.index, c.request.Find)
	frontier.leads[0].isTaken = true
	outcomes := make(chan outcome)
	for taken, running := 1, 0; ; {
		// The first pages say most about the others, so they are not left far behind.
		for running < min(atOnce, 1+taken/2) && taken < limit && ctx.Err() == nil && !c.isStopped() {
			next := frontier.next()
			if next == nil {
				break
			}
			if taken++; next.state != read {
				running++
				go func(first, second *url.URL) { outcomes <- c.loadEntry(ctx, next, first, second) }(next.url, next.other)
			}
		}
		if running == 0 {
			break
		}
		got := <-outcomes
		running--
		if got.err == nil || ctx.Err() == nil && !isLate(ctx, got.err) {
			c.record(got, frontier)
		}
		c.report(ctx, limit)
	}
	if !c.isStopped() && (ctx.Err() != nil || isLate(ctx, context.DeadlineExceeded)) {
		c.stop = OutOfTime
	}
	c.stop = cmp.Or(c.stop, AtLimit)
}

// isLate reports whether a page timed out only because the search's time was up.
func isLate(ctx context.Context, err error) bool {
	return fault.Is(err, fault.Timeout) && deadline.IsNear(ctx)
}

func (c *crawl) record(got outcome, frontier *frontier) {
	e := got.entry
	switch {
	case errors.Is(got.err, errHalted):
	case errors.Is(got.err, errActs):
		e.verdicts |= 1 << acts
	case errors.Is(got.err, errOutside):
		e.state, e.failure, e.isLasting = failed, "redirects out of the address", true
	case got.err != nil:
		c.recordFailure(got)
	case got.content == nil:
		e.state = spare
	default:
		c.failures, c.leadsOut = 0, c.leadsOut || got.leadsOut
		c.keep(c.landing(got), got.content)
		c.fresh++
		frontier.update(c.add(got.links, e.depth+1), frontier.promiseOf(got.content))
		if c.isFull() {
			c.stop = cmp.Or(c.stop, OutOfRoom)
		}
	}
}

// landing returns the entry that a page belongs to, which after a redirect may be another than the one that was asked for.
func (c *crawl) landing(got outcome) *entry {
	if got.final == nil {
		return got.entry
	}
	key := keyOf(c.scope.clean(got.final))
	known := c.byKey[key]
	if known == nil {
		c.byKey[key] = got.entry
	}
	if known == nil || known == got.entry {
		return got.entry
	}
	got.entry.state = spare
	return known
}

func (c *crawl) recordFailure(got outcome) {
	e := got.entry
	if e.state == read {
		return // a redirect has led there meanwhile
	}
	e.state = failed
	if e.failure, e.isLasting = got.failure(); !e.isLasting {
		c.failures++
	}
	switch {
	case fault.Is(got.err, fault.Blocked) && !c.isStopped():
		c.stop = Challenged
	case c.failures >= maxFailures:
		c.stop = cmp.Or(c.stop, Failing)
	}
	if fault.Is(got.err, fault.NeedsApproval) {
		c.refusal = cmp.Or(c.refusal, got.err)
	}
}

func (c *crawl) report(ctx context.Context, limit int) {
	if time.Since(c.reported) >= reportEvery {
		c.reported = time.Now()
		wire.Report(ctx, "Read %d of up to %d pages at %s", c.fresh, min(limit, len(c.entries)), c.scope.root.Host)
	}
}
