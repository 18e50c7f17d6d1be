package visit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/document/reader"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/visit/youtube"
)

// maxRefreshes is how many <meta refresh> redirects are followed without a tab.
const maxRefreshes = 5

const acceptMarkdown = "text/markdown,text/html;q=0.9,application/xhtml+xml;q=0.9,application/xml;q=0.8,*/*;q=0.7"

// load is one read of a web address.
type load struct {
	job     *Job
	client  *fetch.Client
	request Request
	address *url.URL
	// resume is where a tab must go on from once an address that may be good only once has been requested.
	resume *fetch.TabRequest
}

func (l *load) run(ctx context.Context) (*Document, error) {
	if id := youtube.VideoID(l.address.String()); id != "" && !l.client.HasBrowser() && l.request.isContent() && !l.request.Render {
		return l.video(ctx, id)
	}
	if l.request.Render {
		return l.throughTab(ctx, nil)
	}
	if export := exportOf(l.address); export != nil && l.request.Selector == "" {
		return l.exported(ctx, export)
	}
	_, remembered := l.job.needsTab.Get(l.address.Host)
	request := fetch.Request{UnlessExtractor: l.request.isContent(), PreferTab: remembered, JudgeSignIn: true}
	// A site's own Markdown is its content, but has none of the ids that a fragment may name.
	if l.request.isContent() && l.address.Fragment == "" {
		request.Header = map[string]string{"Accept": acceptMarkdown}
	}
	fetched, err := l.fetch(ctx, request)
	switch {
	case err != nil:
		return nil, err
	case fetched.WantsTab:
		return l.throughTab(ctx, nil)
	case l.client.HasBrowser() && l.tabMayHelp(fetched) && (l.request.MayUseTab == nil || l.request.MayUseTab(fetched.judged())):
		return l.retryInTab(ctx, fetched)
	}
	document, err := l.finish(ctx, fetched)
	if errors.Is(err, reader.ErrNoMatch) && l.client.HasBrowser() {
		return l.throughTab(ctx, nil) // a script may add what the selector names
	}
	return document, err
}

// retryInTab goes to a tab, unless that would request a single-use address again.
func (l *load) retryInTab(ctx context.Context, fetched *attempt) (*Document, error) {
	switch {
	case !fetched.SingleUse:
	case fetched.judged().IsChallenge() && fetched.Status >= http.StatusBadRequest:
		l.resume.Replay = false // a challenge stands in front of the site, which has yet to see the request
	case fetched.Status >= http.StatusBadRequest:
		_, err := l.finish(ctx, fetched)
		return nil, fmt.Errorf("%w. The address may be good only once, so it was not tried again in a tab; render does that", err)
	}
	return l.throughTab(ctx, fetched)
}

// tabMayHelp reports whether a real tab might get what a bare request did not.
func (l *load) tabMayHelp(fetched *attempt) bool {
	switch {
	case fetched.Header.Get("WWW-Authenticate") != "":
		return false // a tab would only raise a password prompt
	case wallFault(l.address, fetched) != nil:
		return true
	case fetched.LacksCookies && !fetched.SingleUse &&
		(fetched.Status >= http.StatusBadRequest || kindOf(fetched.Page) == kindHTML || fetched.MediaType() == "text/markdown"):
		return true
	case fetched.Status >= http.StatusBadRequest:
		return refusals[fetched.Status]
	case fetched.Broken && len(fetched.Body) == 0:
		return fetched.MediaType() == "text/html" // fetch() drops what it has not handed over, and a tab shows it
	default:
		return l.doubtAbout(fetched) != ""
	}
}

func (l *load) fetch(ctx context.Context, request fetch.Request) (*attempt, error) {
	wire.Report(ctx, "Fetching %s", l.address.Host)
	next := l.address
	for hop := 0; ; hop++ {
		request.URL, request.TakeBroken = next.String(), true
		page, err := l.client.Get(ctx, request)
		if err != nil {
			return nil, err
		}
		if page.SingleUse || l.resume != nil {
			l.resume = &fetch.TabRequest{URL: request.URL, From: request.From, Replay: page.SingleUse}
		}
		request.From = page.URL
		fetched := examine(page)
		if next = fetched.shape.Redirect(page.URL); next == nil {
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
	request := *cmp.Or(l.resume, &fetch.TabRequest{URL: l.address.String()})
	request.Lazy, request.Extract, request.MaxItems = true, l.request.isContent(), l.request.MaxItems
	page, err := l.client.Render(ctx, request)
	if err != nil {
		return nil, err
	}
	if document, err := l.extracted(page); document != nil || err != nil {
		return document, err
	}
	if len(page.Body) == 0 && page.Status < http.StatusMultipleChoices && page.Status != http.StatusNoContent {
		if page.SingleUse || l.resume != nil {
			return nil, fault.New(fault.Unsupported, "%s is a file, which a tab cannot give, and the address may be good only once; if it is good again, read it without render", l.address)
		}
		// A PDF, an image or a download: the tab cannot give its bytes, but it may have earned the cookies for them.
		if fetched, err = l.fetch(ctx, fetch.Request{}); err != nil {
			return nil, err
		}
		return l.finish(ctx, fetched)
	}
	if fetched != nil && request.Replay {
		page.Broken = page.Broken || fetched.Broken
	}
	rendered := examine(page)
	document, err := l.finish(ctx, rendered)
	if err == nil && fetched != nil && rendered.isBetterThan(fetched) {
		l.job.needsTab.Add(l.address.Host, struct{}{})
	}
	return document, err
}

// isBetterThan tells a host whose fetched pages are not the real ones. One late section says nothing of its other pages.
func (a *attempt) isBetterThan(fetched *attempt) bool {
	return fetched.Status >= http.StatusBadRequest || (fetched.shape.IsShell() || fetched.judged().IsChallenge()) && a.shape.SaysMoreThan(fetched.shape)
}

func (l *load) finish(ctx context.Context, got *attempt) (*Document, error) {
	if err := wallFault(l.address, got); err != nil {
		return nil, err
	}
	if err := statusFault(got.Page); err != nil {
		return nil, err
	}
	if err := cutFault(got.Page); err != nil {
		return nil, err
	}
	if got.Route == fetch.HTTP && got.shape.NeedsScript() {
		return nil, fault.New(fault.NoBrowser, "%s builds its content with JavaScript, and tabwire is running without a browser; install Chrome or Chromium, and leave out `--browser none`", address.Short(got.URL))
	}
	document, err := l.job.convert(ctx, got.Page, l.request.Part, l.section(got))
	if err != nil {
		return nil, err
	}
	if doubt := l.doubtAbout(got); doubt != "" && got.Route == fetch.HTTP {
		if note := "Read without a browser; " + doubt + "."; isUnbuilt(got.shape) {
			document.noteGap(note)
		} else {
			document.Notes = append(document.Notes, note)
		}
	}
	document.notePartial(got.Page, true)
	return noteChangedLayout(got.Page, document)
}
