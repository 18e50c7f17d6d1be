package visit

import (
	"net/url"

	"tabwire/host/internal/address"
	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/text"
)

// attempt is what one route gave.
type attempt struct {
	*fetch.Page
	shape wall.Shape
}

func examine(page *fetch.Page) *attempt {
	if len(page.Body) == 0 || kindOf(page) != kindHTML {
		return &attempt{Page: page}
	}
	return &attempt{page, wall.ShapeOf(page.Body)}
}

func (a *attempt) judged() wall.Page {
	final, err := url.Parse(a.URL)
	if err != nil {
		final = &url.URL{} // converting the page reports the address
	}
	return wall.Page{URL: final, Status: a.Status, Header: a.Header, Shape: a.shape}
}

// wallFault returns the failure for a page that stands in front of the one that was asked for, or nil.
func wallFault(asked *url.URL, got *attempt) error {
	page := got.judged()
	switch page.Judge(asked) {
	case wall.Challenge:
		return challengeFault(page.URL, handoverAdvice(asked, "pass the check"))
	case wall.Consent:
		return fault.New(fault.Blocked, "%s is behind a consent page at %s; %s", asked.Host, page.URL.Host, handoverAdvice(asked, "answer it"))
	case wall.SignIn:
		return fault.New(fault.LoginRequired, "%s redirects to a sign-in page at %s; %s",
			asked, text.UntrustedInline(got.URL, address.Short(page.URL.Host+page.URL.EscapedPath())), handoverAdvice(asked, "sign in"))
	default:
		return nil
	}
}

func handoverAdvice(asked *url.URL, task string) string {
	return "to let the user " + task + ", run agent_browser open " + asked.String() + ` and then handover "` + task + `"`
}
