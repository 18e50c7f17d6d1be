package search

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/search/engine"
)

const maxPages = 8

// inquiry is the part of one search that goes to one engine. One goroutine at a time works on it.
type inquiry struct {
	*Searcher
	plan   *plan
	engine *engine.Engine

	// The first page and how it came, or why it did not.
	first engine.Page
	route fetch.Route
	err   error
	// doubtful means that the first page seems unrelated to the query.
	doubtful bool
	// elapsed leaves out the waits for a turn.
	elapsed time.Duration

	attempts []Attempt
	notes    []string
}

// step is one way of getting the first page.
type step struct {
	route fetch.Route
	url   string
}

func (in *inquiry) pageURL() string {
	if in.engine.PageURL == nil {
		return cmp.Or(in.plan.url, in.engine.URL(in.plan.query))
	}
	return cmp.Or(in.plan.url, in.engine.PageURL(in.plan.query))
}

// steps lists the ways to the first page, cheapest first.
func (in *inquiry) steps() []step {
	plain, page := cmp.Or(in.plan.url, in.engine.URL(in.plan.query)), in.pageURL()
	switch {
	case in.engine.Access == engine.Keyed:
		return []step{{fetch.HTTP, plain}}
	case in.plan.httpOnly && in.engine.PlainPage && page != plain:
		return []step{{fetch.HTTP, plain}, {fetch.HTTP, page}}
	case in.plan.httpOnly:
		return []step{{fetch.HTTP, plain}}
	case in.engine.HasLogin() && page != plain:
		return []step{{fetch.Worker, plain}, {fetch.Worker, page}}
	case in.engine.HasLogin():
		return []step{{fetch.Worker, plain}}
	case in.engine.Access == engine.Scripted, in.Settings.TabFirst:
		return []step{{fetch.Tab, page}}
	case in.engine.PlainPage && page != plain:
		return []step{{fetch.Worker, plain}, {fetch.Worker, page}, {fetch.Tab, page}}
	}
	return []step{{fetch.Worker, plain}, {fetch.Tab, page}}
}

// open gets the first page, and keeps the best that any step gave.
func (in *inquiry) open(ctx context.Context) {
	for _, next := range in.steps() {
		page, err := in.load(ctx, next.route, next.url)
		doubtful := err == nil && unrelated(in.plan.Query, page.Results)
		if doubtful {
			last := &in.attempts[len(in.attempts)-1]
			last.Detail += ", unrelated to the query"
			if in.engine.Decoys {
				err = fault.New(fault.Blocked, "results unrelated to the query, as it gives to suspected bots")
				last.Code = fault.Blocked
			}
		}
		// A challenge is often past recognising in a tab, so the block that a fetch saw stands.
		stillBlocked := fault.Is(in.err, fault.Blocked) && fault.Is(err, fault.ChangedLayout, fault.HTTPStatus)
		switch answered := in.route != ""; {
		case err == nil && (!answered || len(page.Results) > len(in.first.Results)):
			in.first, in.route, in.doubtful, in.err = page, next.route, doubtful, nil
		case !answered && !stillBlocked:
			in.err = err
		}
		// A costlier step does not mend the network.
		if err == nil && !in.cameUpShort(page) || err != nil && !fault.Is(err, fault.Blocked, fault.ChangedLayout, fault.HTTPStatus) {
			return
		}
	}
}

// cameUpShort reports a page with too few results that offers no next page either.
func (in *inquiry) cameUpShort(page engine.Page) bool {
	const usualPage = 10
	enough := in.Settings.ShortBelow * float64(min(in.plan.count(), usualPage))
	return page.Outcome == engine.Ready && page.Next == "" && float64(len(page.Results)) < enough
}

// collect turns the first page into the results asked for, with more pages if need be.
func (in *inquiry) collect(ctx context.Context) []Result {
	if in.doubtful {
		in.note("These results share few words with the query.")
	}
	found := in.reveal(ctx, in.first.Results)
	if in.plan.url != "" {
		return rank(found, in.plan.Query, "")
	}
	page, siteLinks := in.first, in.first.SiteLinks
	for number := 2; number <= maxPages && page.Next != "" && in.wantsMore(found, number); number++ {
		var err error
		if page, err = in.load(ctx, in.route, page.Next); err != nil || in.engine.Decoys && unrelated(in.plan.Query, page.Results) {
			in.note("%s did not give page %d (%s), so there may be more.", in.engine.Name, number, cmp.Or(fault.CodeOf(err), fault.Blocked))
			break
		}
		before := len(found)
		found = engine.Merge(append(found, in.reveal(ctx, page.Results)...))
		siteLinks = append(siteLinks, page.SiteLinks...)
		if len(found) == before {
			break
		}
	}

	kept := rank(in.plan.sieve.keep(found), in.plan.Query, in.plan.Context)
	if len(kept) == 0 && len(found) > 0 {
		in.note("The domain filter dropped all %d results.", len(found))
	}
	if in.plan.Count > 0 {
		// Site links only fill the places that the engine had no other results for.
		kept = engine.Merge(append(kept, in.plan.sieve.keep(siteLinks)...))
	}
	return kept[:min(len(kept), in.plan.count())]
}

func (in *inquiry) wantsMore(found []Result, nextPage int) bool {
	kept := len(in.plan.sieve.keep(found))
	// An engine that has ignored the filter for two pages will go on doing so.
	if kept == 0 && nextPage > 2 {
		return false
	}
	if in.plan.Count == 0 {
		return kept < len(found) && kept < DefaultCount/2
	}
	return kept < in.plan.Count
}

func (in *inquiry) note(format string, args ...any) {
	in.notes = append(in.notes, fmt.Sprintf(format, args...))
}
