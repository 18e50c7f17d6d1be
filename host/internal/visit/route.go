package visit

import (
	"context"
	"net/http"
	"net/url"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/visit/youtube"
)

// maxRefreshes is how many <meta refresh> redirects are followed without a tab.
const maxRefreshes = 5

// load is one read of a web address.
type load struct {
	job     *Job
	client  *fetch.Client
	request Request
	address *url.URL
}

// attempt is what one route gave.
type attempt struct {
	*fetch.Page
	shape shape
}

func (l *load) run(ctx context.Context) (*Document, error) {
	if id := youtube.VideoID(l.address.String()); id != "" && !l.client.HasBrowser() && !l.request.Whole && !l.request.Render {
		return l.video(ctx, id)
	}
	_, remembered := l.job.needsTab.Get(l.address.Host)
	if l.request.Render || remembered && l.client.HasBrowser() {
		return l.throughTab(ctx, nil)
	}
	fetched, err := l.fetch(ctx, !l.request.Whole)
	switch {
	case err != nil:
		return nil, err
	case fetched.HasExtractor:
		return l.throughTab(ctx, nil)
	case l.client.HasBrowser() && l.doubts(fetched):
		return l.throughTab(ctx, fetched)
	default:
		return l.finish(ctx, fetched)
	}
}

// doubts reports whether a real tab might get what a bare request did not.
func (l *load) doubts(fetched *attempt) bool {
	switch {
	case fetched.Header.Get("WWW-Authenticate") != "":
		return false // a tab would only raise a password prompt
	case wall(l.address, fetched) != nil:
		return true
	case fetched.Status >= http.StatusBadRequest:
		return refusals[fetched.Status]
	default:
		return fetched.shape.isShell()
	}
}

func (l *load) fetch(ctx context.Context, unlessExtractor bool) (*attempt, error) {
	wire.Report(ctx, "Fetching %s", l.address.Host)
	next, from := l.address, ""
	for hop := 0; ; hop++ {
		page, err := l.client.Get(ctx, fetch.Request{URL: next.String(), From: from, UnlessExtractor: unlessExtractor})
		if err != nil {
			return nil, err
		}
		from = page.URL
		fetched := examine(page)
		if next = fetched.shape.redirect(page.URL); next == nil {
			return fetched, nil
		}
		if hop == maxRefreshes {
			return nil, fault.New(fault.Network, "could not load %s: it redirects in a loop", l.address)
		}
	}
}

// throughTab reads the page in a tab. fetched is what the fetch route gave, if it was tried.
func (l *load) throughTab(ctx context.Context, fetched *attempt) (*Document, error) {
	wire.Report(ctx, "Rendering %s in a background tab", l.address.Host)
	page, err := l.client.Render(ctx, fetch.TabRequest{
		URL: l.address.String(), Lazy: true, Extract: !l.request.Whole, MaxItems: l.request.MaxItems,
	})
	if err != nil {
		return nil, err
	}
	if document, err := l.extracted(page); document != nil || err != nil {
		return document, err
	}
	if len(page.Body) == 0 && page.Status < http.StatusMultipleChoices && page.Status != http.StatusNoContent {
		// A PDF, an image or a download: the tab cannot give its bytes, but it may have earned the cookies for them.
		if fetched, err = l.fetch(ctx, false); err != nil {
			return nil, err
		}
		return l.finish(ctx, fetched)
	}
	rendered := examine(page)
	document, err := l.finish(ctx, rendered)
	if err == nil && fetched != nil && rendered.outdoes(fetched) {
		l.job.needsTab.Add(l.address.Host, struct{}{})
	}
	return document, err
}

func (a *attempt) outdoes(fetched *attempt) bool {
	return fetched.Status >= http.StatusBadRequest || a.shape.prose > fetched.shape.prose+thinProse/2
}

func (l *load) finish(ctx context.Context, got *attempt) (*Document, error) {
	if err := wall(l.address, got); err != nil {
		return nil, err
	}
	if err := statusFault(got.Page); err != nil {
		return nil, err
	}
	if got.Route == fetch.HTTP && got.shape.needsScript() {
		return nil, fault.New(fault.NoBrowser, "%s builds its content with JavaScript, and tabwire is running without a browser; install Chrome or Chromium, and leave out `--browser none`", address.Short(got.URL))
	}
	document, err := convert(ctx, got.Page, l.request.Whole, l.address.Fragment)
	if err != nil {
		return nil, err
	}
	if got.Route == fetch.HTTP && got.shape.isShell() {
		document.Notes = append(document.Notes, "Read without a browser; its scripts may add more.")
	}
	return fallBack(got.Page, document)
}

func examine(page *fetch.Page) *attempt {
	if len(page.Body) == 0 || kindOf(page) != kindHTML {
		return &attempt{Page: page}
	}
	return &attempt{page, shapeOf(page.Body)}
}
