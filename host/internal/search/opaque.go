package search

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"tabwire/host/internal/fetch"
	"tabwire/host/internal/search/engine"
)

// Bursts of these requests get challenged, and a link that stays opaque can still be followed.
const (
	resolvedAtOnce = 5
	revealTimeout  = 4 * time.Second
)

// resolveOpaque asks the engine where its opaque links lead, without going there.
func (r *engineRun) resolveOpaque(ctx context.Context, results []Result) []Result {
	ctx, cancel := context.WithTimeout(ctx, revealTimeout)
	defer cancel()
	get := r.Fetcher.Get
	if r.plan.httpOnly {
		get = r.Fetcher.Direct
	}
	results = slices.Clone(results)
	var challenged atomic.Bool
	var group errgroup.Group
	group.SetLimit(resolvedAtOnce)
	for i, result := range results {
		if !result.Opaque {
			continue
		}
		group.Go(func() error {
			if challenged.Load() {
				return nil
			}
			page, err := get(ctx, fetch.Request{URL: result.URL, NoRedirect: true})
			if err != nil {
				return nil //nolint:nilerr // The link stays as it is.
			}
			if target := redirectTarget(page); target != "" {
				results[i] = Result{Title: result.Title, URL: target, Snippet: result.Snippet}
			} else if page.Status == http.StatusTooManyRequests || page.Header.Get("Location") != "" {
				challenged.Store(true)
			}
			return nil
		})
	}
	_ = group.Wait()
	return engine.Merge(results)
}

// redirectTarget is empty for a redirect to the engine's own challenge or consent page.
func redirectTarget(page *fetch.Page) string {
	target, err := url.Parse(page.Header.Get("Location"))
	if err != nil {
		return ""
	}
	return engine.Destination(target)
}
