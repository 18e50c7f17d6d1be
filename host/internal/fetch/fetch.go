// Package fetch gets the bytes of a URL by one of the routes: the extension's fetch, a tab, or plain HTTP.
package fetch

import (
	"context"
	"net/http"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/document/pdf"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

// Route names the way by which a page came.
type Route string

// The routes, cheapest first.
const (
	File   Route = "file"
	HTTP   Route = "http"
	Worker Route = "fetch"
	Tab    Route = "tab"
)

// MaxBytes is the largest body that we take, counted after decompression. A PDF, an Office file or a book may reach pdf.MaxBytes.
const MaxBytes = 20 << 20

const acceptPages = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

// Request is a request without a tab.
type Request struct {
	URL    string
	Header map[string]string
	// From is the page that led to the URL, as by a refresh. It is empty for one that the caller chose.
	From string
	// NoRedirect returns a redirect itself, with its Location header.
	NoRedirect bool
	// UnlessExtractor skips the request, and sets Page.WantsTab, when a site extractor wants the URL in a tab.
	UnlessExtractor bool
	// PreferTab does the same unless the address may be good only once.
	PreferTab bool
	// JudgeSignIn asks for Page.SignedIn.
	JudgeSignIn bool
	// TakeBroken returns what came of a body that broke off, with Page.Broken, in place of an error.
	TakeBroken bool
	// AsFile reads a body of any type to its end, up to MaxFileBytes.
	AsFile bool
	// Body makes the request a POST. Only Direct sends it.
	Body []byte

	// mayFollow is asked before each redirect that Direct follows.
	mayFollow func(*http.Request) error
}

// TabRequest is a load in an inactive tab. The fields are those of wire.ReadTab.
type TabRequest struct {
	URL           string
	Lazy          bool
	Extract       bool
	MaxItems      int
	ReadySelector string
	Replay        bool
	// From is as in Request.
	From string
}

// Page is an answer of any status.
type Page struct {
	URL    string // after redirects
	Status int
	Header http.Header
	// Body is as served or, from a tab, the rendered DOM. A tab gives none for a response that is not HTML.
	Body       []byte
	Route      Route
	Unfinished bool // the server or the page was still at work
	Broken     bool // the connection broke before the body's end
	SignedIn   bool // only a signed-in user gets it
	Masked     bool // a secret in the body was replaced
	WantsTab   bool
	SingleUse  bool // the address may be good only once
	// LacksCookies means that a tab would have sent more: those that are Partitioned.
	LacksCookies bool
	Extraction   *wire.Extraction
	// Gaps are what a tab knows that its capture lacks.
	Gaps []*wire.Gap
}

// Client fetches for one agent session.
type Client struct {
	Browser *chrome.Browser // nil for plain HTTP only
	Files   *files.Access
	Env     map[string]string
	// Consent is the answer for Google's consent page: "reject", "accept" or "leave".
	Consent string
	// Named keeps what Session has named from call to call.
	Named   *Named
	Session string

	found bool
	guard Guard
}

// HasBrowser reports whether the fetch and tab routes exist.
func (c *Client) HasBrowser() bool { return c.Browser != nil }

// Get requests a URL with the profile's cookies or, with no browser, over plain HTTP.
func (c *Client) Get(ctx context.Context, request Request) (*Page, error) {
	if c.guard != nil {
		return c.getGuarded(ctx, request)
	}
	if !c.HasBrowser() {
		return c.Direct(ctx, request)
	}
	headers := map[string]string{"Accept": acceptPages}
	for name, value := range request.Header {
		headers[http.CanonicalHeaderKey(name)] = value
	}
	limits := &wire.BodyLimits{Pdf: pdf.MaxBytes, Other: MaxBytes}
	if request.AsFile {
		limits = &wire.BodyLimits{Pdf: MaxFileBytes, Other: MaxFileBytes}
	}
	fetched, err := c.Browser.Fetch(ctx, &wire.Fetch{
		Url: request.URL, Headers: headers, NoRedirect: request.NoRedirect, UnlessExtractor: request.UnlessExtractor,
		Limits: limits, Named: c.isNamed(request.URL, request.From), PreferTab: request.PreferTab,
		JudgeSignIn: request.JudgeSignIn, AsFile: request.AsFile,
	})
	if err != nil {
		return nil, err
	}
	if fetched.GetBroken() && !request.TakeBroken {
		return nil, fault.New(fault.Network, "could not load %s: the transfer broke off; try again", address.Short(fetched.GetUrl()))
	}
	return &Page{
		URL: fetched.GetUrl(), Status: int(fetched.GetStatus()), Header: headerOf(fetched.GetHeaders()),
		Body: fetched.GetBody(), Route: Worker, Unfinished: fetched.GetUnfinished(), WantsTab: fetched.GetWantsTab(),
		SingleUse: fetched.GetSingleUse(), SignedIn: fetched.GetSignedIn(), Broken: fetched.GetBroken(), Masked: fetched.GetMasked(),
		LacksCookies: fetched.GetLacksCookies(),
	}, nil
}

var consents = map[string]wire.Consent{"reject": wire.Consent_CONSENT_REJECT, "accept": wire.Consent_CONSENT_ACCEPT}

// Render loads a URL in an inactive tab.
func (c *Client) Render(ctx context.Context, request TabRequest) (*Page, error) {
	if c.guard != nil {
		return c.renderGuarded(ctx, request)
	}
	tab, err := c.Browser.ReadTab(ctx, &wire.ReadTab{
		Url: request.URL, Lazy: request.Lazy, Extract: request.Extract, MaxItems: uint32(max(request.MaxItems, 0)),
		ReadySelector: request.ReadySelector, Consent: consents[c.Consent], MaxHtmlBytes: MaxBytes, Named: c.isNamed(request.URL, request.From),
		Replay: request.Replay,
	})
	if err != nil {
		return nil, err
	}
	return FromTab(tab), nil
}

// FromTab returns the page that a tab has captured.
func FromTab(tab *wire.TabPage) *Page {
	page := &Page{
		URL: tab.GetUrl(), Status: int(tab.GetStatus()), Header: headerOf(tab.GetHeaders()),
		Body: []byte(tab.GetHtml()), Route: Tab, Unfinished: tab.GetUnfinished(), Extraction: tab.GetExtraction(),
		SingleUse: tab.GetSingleUse(), Broken: tab.GetBroken(), Gaps: tab.GetGaps(),
	}
	if len(page.Body) > 0 {
		page.Header.Set("Content-Type", "text/html; charset=utf-8")
		// A page that the site's service worker supplied never crossed the network, so it has no status.
		page.Status = max(page.Status, http.StatusOK)
	}
	return page
}

func headerOf(values map[string]string) http.Header {
	header := http.Header{}
	for name, value := range values {
		header.Set(name, value)
	}
	return header
}
