package site

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"

	"tabwire/host/internal/address"
	"tabwire/host/internal/deadline"
	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

var (
	errOutside = errors.New("it redirects out of the address")
	errActs    = errors.New("it redirects to an address that may act")
	errSignIn  = fault.New(fault.LoginRequired, "it redirects to a sign-in page")
	errHalted  = errors.New("the site has asked us to stop")
)

// purpose is why an address is requested, which decides where it may redirect.
type purpose int

const (
	// forPage stays under the address.
	forPage purpose = iota
	// forGuide, such as a sitemap, stays on the site.
	forGuide
	// forStart goes where the address that the caller chose leads.
	forStart
)

// guard oversees the requests for one address.
type guard struct {
	scope   scope
	acting  *sync.Map
	pace    *pace
	asked   *url.URL
	purpose purpose
	// last is the latest answer, and served the latest that did not come from a tab.
	last, served *fetch.Page
}

func (g *guard) Before(ctx context.Context, link *url.URL, route fetch.Route) error {
	if err := g.check(link); err != nil {
		return err
	}
	if route == fetch.Tab && g.last != nil {
		if base, err := url.Parse(g.last.URL); err == nil && g.scope.wouldAct(base, string(g.last.Body)) {
			return errActs
		}
	}
	return g.pace.wait(ctx)
}

func (g *guard) check(to *url.URL) error {
	if to.Scheme != "http" && to.Scheme != "https" {
		return errOutside
	}
	if g.scope.isSameSite(to) && keyOf(g.scope.clean(to)) == keyOf(g.scope.clean(g.asked)) {
		return nil
	}
	if g.purpose == forStart {
		// Signing in takes a tour of addresses with tickets in them, so only the words are judged.
		words := *to
		if !g.scope.isSameSite(to) || isSignIn(g.asked, to) || !commandIn(to) {
			words.RawQuery = ""
		}
		if found, _ := g.scope.judgeAddress(&words); found >= doubtful && !isSignIn(g.asked, to) && to.Path != g.asked.Path || found == acts {
			return errActs
		}
		return nil
	}
	_, isKnownToAct := g.acting.Load(keyOf(g.scope.clean(to)))
	switch found, _ := g.scope.judgeAddress(to); {
	case isSignIn(g.asked, to) && (found >= doubtful || !g.scope.holds(to)):
		return errSignIn
	case found >= doubtful || isKnownToAct:
		return errActs
	case !g.scope.isSameSite(to), g.purpose == forPage && !g.scope.holds(to):
		return errOutside
	default:
		return nil
	}
}

// commandIn reports whether a query says what to do.
func commandIn(link *url.URL) bool {
	for name := range link.Query() {
		if words := wordsOf(name); commandName.MatchString(name) || signOut.in(words) || harsh.in(words) {
			return true
		}
	}
	return false
}

func isSignIn(asked, to *url.URL) bool {
	return wall.Page{URL: to, Status: http.StatusOK}.Judge(asked) == wall.SignIn
}

func (g *guard) After(page *fetch.Page) error {
	if g.last = page; page.Route != fetch.Tab {
		g.served = page
	}
	after := page.Header.Get("Retry-After")
	if page.Status == http.StatusTooManyRequests || page.Status == http.StatusServiceUnavailable && after != "" {
		g.pace.halt(deadline.RetryAfter(page.Header, usualRest))
	}
	if page.Route != fetch.Tab || g.purpose == forStart {
		return nil
	}
	// A script may have moved the tab.
	final, err := address.Parse(page.URL)
	if err != nil {
		return errOutside
	}
	return g.check(final)
}
