package fetch

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
)

// Guard oversees the requests for a page that the agent did not choose. Its error ends the read.
type Guard interface {
	// Before is asked before each request, that for a redirect's target included.
	Before(ctx context.Context, link *url.URL, route Route) error
	// After sees each answer that is not a redirect.
	After(page *Page) error
}

// Guarded returns a client that requests nothing without the guard's leave. It takes pages as a browser would get
// them, with all their links, and never skips a fetch for a tab, in which redirects cannot be held back.
func (c *Client) Guarded(guard Guard) *Client {
	guarded := *c
	guarded.guard = guard
	return &guarded
}

// Admit passes an address through the gate without requesting it.
func (c *Client) Admit(ctx context.Context, link *url.URL) error {
	if !c.HasBrowser() {
		return nil
	}
	// The gate goes by the site, and the extension would request a path that may be good only once.
	origin := link.Scheme + "://" + link.Host + "/"
	_, err := c.Browser.Fetch(ctx, &wire.Fetch{Url: origin, PreferTab: true, Named: c.isNamed(origin, "")})
	return err
}

func (c *Client) getGuarded(ctx context.Context, request Request) (*Page, error) {
	link, err := address.Parse(request.URL)
	if err != nil {
		return nil, err
	}
	request.Header, request.UnlessExtractor, request.PreferTab = nil, false, false
	follow := c.followInBrowser
	if !c.HasBrowser() {
		follow = c.followDirectly
	}
	page, err := follow(ctx, link, request)
	if err != nil {
		return nil, err
	}
	return page, c.guard.After(page)
}

// followDirectly leaves the redirects to Go's client, which keeps the cookies that one of them sets for the next.
func (c *Client) followDirectly(ctx context.Context, link *url.URL, request Request) (*Page, error) {
	refusal := c.guard.Before(ctx, link, HTTP)
	if refusal != nil {
		return nil, refusal
	}
	request.mayFollow = func(next *http.Request) error {
		refusal = c.guard.Before(ctx, next.URL, HTTP)
		return refusal
	}
	page, err := c.Direct(ctx, request)
	return page, cmp.Or(refusal, err)
}

func (c *Client) followInBrowser(ctx context.Context, link *url.URL, request Request) (*Page, error) {
	request.NoRedirect = true
	for range maxRedirects {
		if err := c.guard.Before(ctx, link, Worker); err != nil {
			return nil, err
		}
		request.URL = link.String()
		page, err := c.Guarded(nil).Get(ctx, request)
		if err != nil {
			return nil, err
		}
		location := page.Header.Get("Location")
		switch {
		case page.Status == 0 && link.Scheme == "http":
			// Chrome's own move to HTTPS, for a site that has asked for it, comes with no answer.
			location = "https" + request.URL[len("http"):]
		case page.Status == 0:
			return nil, fault.New(fault.Network, "could not load %s: the browser redirects it without saying where", address.Short(request.URL))
		case location == "" || page.Status/100 != 3:
			return page, nil
		}
		if link, err = link.Parse(location); err != nil {
			return nil, fault.New(fault.Network, "could not load %s: it redirects to an address that cannot be read", address.Short(request.URL))
		}
		request.From = request.URL
	}
	return nil, fault.New(fault.Network, "could not load %s: it redirects in a loop", address.Short(request.URL))
}

func (c *Client) renderGuarded(ctx context.Context, request TabRequest) (*Page, error) {
	link, err := address.Parse(request.URL)
	if err != nil {
		return nil, err
	}
	if err := c.guard.Before(ctx, link, Tab); err != nil {
		return nil, err
	}
	request.Extract = false // an extractor gives no links, and may press buttons
	page, err := c.Guarded(nil).Render(ctx, request)
	if err != nil {
		return nil, err
	}
	return page, c.guard.After(page)
}
