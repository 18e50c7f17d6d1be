package search

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/search/engine"
)

const maxPages = 8

// engineRun is the part of one search that goes to one engine. One goroutine at a time works on it.
type engineRun struct {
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

func (r *engineRun) pageURL() string {
	if r.engine.PageURL == nil {
		return cmp.Or(r.plan.url, r.engine.URL(r.plan.query))
	}
	return cmp.Or(r.plan.url, r.engine.PageURL(r.plan.query))
}

func (r *engineRun) needsScripts(address string) bool {
	link, err := url.Parse(address)
	return err == nil && r.engine.NeedsScripts != nil && r.engine.NeedsScripts(link)
}

// steps lists the ways to the first page, cheapest first.
func (r *engineRun) steps() []step {
	plain, page := cmp.Or(r.plan.url, r.engine.URL(r.plan.query)), r.pageURL()
	switch {
	case r.engine.Access == engine.Keyed:
		return []step{{fetch.HTTP, plain}}
	case r.plan.httpOnly && r.engine.PlainPage && page != plain:
		return []step{{fetch.HTTP, plain}, {fetch.HTTP, page}}
	case r.plan.httpOnly:
		return []step{{fetch.HTTP, plain}}
	case r.engine.HasLogin() && page != plain:
		return []step{{fetch.Worker, plain}, {fetch.Worker, page}}
	case r.engine.HasLogin():
		return []step{{fetch.Worker, plain}}
	case r.engine.Access == engine.Scripted, r.Settings.TabFirst, r.needsScripts(page):
		return []step{{fetch.Tab, page}}
	case r.engine.PlainPage && page != plain:
		return []step{{fetch.Worker, plain}, {fetch.Worker, page}, {fetch.Tab, page}}
	}
	return []step{{fetch.Worker, plain}, {fetch.Tab, page}}
}

// open gets the first page, and keeps the best that any step gave.
func (r *engineRun) open(ctx context.Context) {
	for _, next := range r.steps() {
		page, err := r.load(ctx, next.route, next.url)
		doubtful := err == nil && unrelated(r.plan.Query, page.Results)
		if doubtful {
			last := &r.attempts[len(r.attempts)-1]
			last.Detail += ", unrelated to the query"
			if r.engine.Decoys {
				err = fault.New(fault.Blocked, "results unrelated to the query, as it gives to suspected bots")
				last.Code = fault.Blocked
			}
		}
		// A challenge can be hard to recognise in a tab, so keep the block that a fetch saw.
		stillBlocked := fault.Is(r.err, fault.Blocked) && fault.Is(err, fault.ChangedLayout, fault.HTTPStatus)
		switch answered := r.route != ""; {
		case err == nil && (!answered || len(page.Results) > len(r.first.Results)):
			r.first, r.route, r.doubtful, r.err = page, next.route, doubtful, nil
		case !answered && !stillBlocked:
			r.err = err
		}
		// After a network failure, a costlier step would fail too.
		if err == nil && !r.cameUpShort(page) || err != nil && !fault.Is(err, fault.Blocked, fault.ChangedLayout, fault.HTTPStatus) {
			return
		}
	}
}

// cameUpShort reports a page with too few results that offers no next page either.
func (r *engineRun) cameUpShort(page engine.Page) bool {
	const usualPage = 10
	enough := r.Settings.ShortBelow * float64(min(r.plan.count(), usualPage))
	return page.Outcome == engine.Ready && page.Next == "" && float64(len(page.Results)) < enough
}

// collect turns the first page into the results asked for, with more pages if need be.
func (r *engineRun) collect(ctx context.Context) []Result {
	if r.doubtful {
		r.note("These results share few words with the query.")
	}
	if r.route != fetch.Tab && r.needsScripts(r.pageURL()) {
		r.note("%s needs a browser to apply a recency or to give a later page, so this is its first page for any time.", r.engine.Name)
	}
	found := r.resolveOpaque(ctx, r.first.Results)
	if r.plan.url != "" {
		return rank(found, r.plan.Query, "")
	}
	page, siteLinks := r.first, r.first.SiteLinks
	for number := 2; page.Next != "" && r.wantsMore(found, number); number++ {
		if number > maxPages {
			r.note("Only the first %d pages of %s were read, so there may be more.", maxPages, r.engine.Name)
			break
		}
		route := r.route
		if r.needsScripts(page.Next) {
			route = fetch.Tab
		}
		if route == fetch.Tab && r.plan.httpOnly {
			r.note("%s needs a browser to give page %d, so there may be more.", r.engine.Name, number)
			break
		}
		var err error
		if page, err = r.load(ctx, route, page.Next); err != nil || r.engine.Decoys && unrelated(r.plan.Query, page.Results) {
			r.note("%s did not give page %d (%s), so there may be more.", r.engine.Name, number, cmp.Or(fault.CodeOf(err), fault.Blocked))
			break
		}
		before := len(found)
		found = engine.Merge(append(found, r.resolveOpaque(ctx, page.Results)...))
		siteLinks = append(siteLinks, page.SiteLinks...)
		if len(found) == before {
			break
		}
	}

	kept := rank(r.plan.domains.keep(found), r.plan.Query, r.plan.Context)
	if len(kept) == 0 && len(found) > 0 {
		r.note("The domain filter dropped all %d results.", len(found))
	}
	if r.plan.Count > 0 {
		// Site links only fill the places that the engine had no other results for.
		kept = engine.Merge(append(kept, r.plan.domains.keep(siteLinks)...))
	}
	return kept[:min(len(kept), r.plan.count())]
}

func (r *engineRun) wantsMore(found []Result, nextPage int) bool {
	kept := len(r.plan.domains.keep(found))
	// An engine that has ignored the filter for two pages will go on doing so.
	if kept == 0 && nextPage > 2 {
		return false
	}
	if r.plan.Count == 0 {
		return kept < len(found) && kept < DefaultCount/2
	}
	return kept < r.plan.Count
}

func (r *engineRun) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}
