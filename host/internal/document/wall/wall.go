// Package wall judges whether a page is the content that was asked for, or stands in its place: a challenge, a consent
// page, a sign-in form, or the empty shell of a script. Search, reading and `open` all ask here.
package wall

import (
	"net/http"
	"net/url"
	"strings"

	"tabwire/host/internal/lazy"
)

// Kind is what stands in front of a page.
type Kind int

// The kinds of wall.
const (
	None Kind = iota
	Challenge
	Consent
	SignIn
)

// Page is an answer to judge.
type Page struct {
	// URL is the address after redirects.
	URL    *url.URL
	Status int
	Header http.Header
	Shape  Shape
}

var (
	signInHost = lazy.Regexp(`^(login|signin|auth|sso|accounts|idp)\.|\.(auth0|okta|onelogin|cloudflareaccess)\.com$`)
	signInPath = lazy.Regexp(`(?i)(^|[/_.-])(log[-_]?[io]n|sign[-_]?[io]n|sso|saml2?|authorize|authwall|sessions?/new)(\.\w+)?(/|$)`)
)

// Judge says what the page is to someone who asked for an address. A consent or sign-in page is no wall to one who asked for it.
func (p Page) Judge(asked *url.URL) Kind {
	switch {
	case p.IsChallenge():
		return Challenge
	case p.URL.Host != asked.Host && IsConsentHost(p.URL.Host):
		return Consent
	case p.isSignIn(asked):
		return SignIn
	default:
		return None
	}
}

// IsConsentHost reports whether a host is where a site asks about cookies before it shows anything.
func IsConsentHost(host string) bool { return strings.HasPrefix(host, "consent.") }

func (p Page) isSignIn(asked *url.URL) bool {
	if namesSignIn(asked) || p.Shape.prose >= 3*signs.Thin {
		return false
	}
	moved := strings.TrimRight(asked.Path, "/") != strings.TrimRight(p.URL.Path, "/")
	return namesSignIn(p.URL) || moved && p.IsUnaskedSignInForm(asked)
}

// IsUnaskedSignInForm reports whether the page is little but a password field, wherever it was served.
func (p Page) IsUnaskedSignInForm(asked *url.URL) bool {
	return !namesSignIn(asked) && p.Shape.password && p.Shape.prose < signs.Thin
}

func namesSignIn(address *url.URL) bool {
	return signInHost.MatchString(address.Hostname()) || signInPath.MatchString(address.Path)
}
