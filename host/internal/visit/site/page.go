package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document/reader"
	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/visit"
)

// outcome is what reading one address gave.
type outcome struct {
	entry *entry
	// content is nil for a picture, and with an error.
	content *content
	err     error
	status  int
	// final is the address after redirects.
	final          *url.URL
	source, served *fetch.Page
	links          []judged
	leadsOut       bool
	// wasRefused means that a fetch was turned away.
	wasRefused bool
}

func (c *crawl) guardFor(asked *url.URL, purpose purpose) *guard {
	return &guard{scope: c.scope, acting: &c.acting, pace: c.pace, asked: asked, purpose: purpose}
}

// load reads one address through the reading pipeline. With mayDraft, it spares the tab where a fetch has the text.
func (c *crawl) load(ctx context.Context, asked *url.URL, purpose purpose, mayDraft bool) (got outcome) {
	defer wire.Recover(&got.err)
	ctx = wire.WithProgress(ctx, func(string) {}) // the crawl reports for all its pages
	guard, client := c.guardFor(asked, purpose), c.client
	if purpose != forStart {
		client = client.ForFound()
	}
	client = client.Guarded(guard)
	isDraft := false
	request := visit.Request{Target: asked.String(), Part: c.request.Part, Render: c.request.Render, Timeout: c.request.Timeout}
	request.MayUseTab = func(fetched wall.Page) bool {
		if fetched.Status >= http.StatusBadRequest || fetched.Judge(asked) != wall.None {
			got.wasRefused = true
			return fetched.Status != http.StatusTooManyRequests && (purpose == forStart || c.needsTab)
		}
		isDraft = mayDraft && asked.Fragment == "" && len(guard.last.Body) > 0 && !fetched.Shape.IsUnfilled() && (!fetched.Shape.IsShell() || fetched.Shape.IsContents())
		return !isDraft
	}
	var document *visit.Document
	if request.Render {
		_, got.err = client.Get(ctx, fetch.Request{URL: request.Target}) // to see where the tab would be led
	}
	if got.err == nil {
		document, got.err = c.visits.Load(ctx, client, request)
	}
	if got.source, got.served = guard.last, guard.served; got.source == nil {
		return got
	}
	isUnmatched := errors.Is(got.err, reader.ErrNoMatch)
	if isUnmatched {
		document, got.err = &visit.Document{URL: got.source.URL, Route: got.source.Route}, nil
	}
	got.status = got.source.Status
	if got.final, _ = url.Parse(got.source.URL); got.err != nil || document.Image != nil {
		return got
	}
	got.content = &content{
		url: document.URL, title: document.Title, markdown: document.Markdown, route: document.Route, isDraft: isDraft && got.source.SignedIn,
		isPartial: len(document.Gaps()) > 0 || (isUnmatched || document.Extracted) && visit.IsPartial(got.source),
		mayVary:   slices.Contains(strings.Split(strings.ToLower(strings.ReplaceAll(got.source.Header.Get("Vary"), " ", "")), ","), "accept"),
	}
	if asked.Fragment != "" && !strings.Contains(got.content.url, "#") {
		got.content.url += "#" + asked.EscapedFragment()
	}
	if got.final != nil && got.final.Fragment == "" {
		got.final.Fragment = asked.Fragment
	}
	return got
}

// loadEntry reads a page and sifts its links. It runs beside others, so it is given copies of the entry's addresses.
func (c *crawl) loadEntry(ctx context.Context, e *entry, first, second *url.URL) (got outcome) {
	defer func() { got.entry = e }()
	defer wire.Recover(&got.err)
	// One page that hangs must not use up the whole search.
	ctx, cancel := context.WithTimeout(ctx, c.request.Timeout/2)
	defer cancel()
	if got = c.load(ctx, first, forPage, true); got.status == http.StatusNotFound && second != nil {
		got = c.load(ctx, second, forPage, true)
	}
	if got.content != nil {
		got.links, got.leadsOut = c.scope.sift(got.allLinks())
	}
	got.source, got.served = nil, nil
	return got
}

// allLinks adds what a tab showed to the links as served. A tab's capture lacks closed menus.
func (o outcome) allLinks() []link {
	if o.served == nil || o.served == o.source || o.served.Status != http.StatusOK {
		return linksOf(o.source)
	}
	return append(linksOf(o.served), linksOf(o.source)...)
}

// failure says why a page is missing, in words that the site did not choose, and whether it will stay so.
func (o outcome) failure() (words string, isLasting bool) {
	switch code := fault.CodeOf(o.err); code {
	case fault.HTTPStatus:
		return fmt.Sprintf("HTTP %d", o.status), o.status < http.StatusInternalServerError && o.status != http.StatusTooManyRequests
	case fault.LoginRequired:
		return "needs a sign-in", false
	case fault.Blocked:
		return "a challenge", false
	case fault.NeedsApproval:
		return "needs the user's approval", false
	case fault.Denied:
		return "not allowed", false
	case fault.Timeout:
		return "timed out", false
	case fault.Network:
		return "could not be loaded", false
	case fault.TooLarge:
		return "too large", true
	case fault.Unsupported:
		return "not text", true
	case fault.NoBrowser:
		return "needs a browser", false
	default:
		return "could not be read", true
	}
}
