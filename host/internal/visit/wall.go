package visit

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

var (
	captchaMarkup = regexp.MustCompile(`(?i)g-recaptcha\b|h-captcha|cf-turnstile|px-captcha|captcha-delivery|validateCaptcha|` +
		`captcha-form|challenge-(form|running|stage|error)|/orchestrate/chl_|_Incapsula_Resource\?CWUDNSAI|anubis_challenge`)
	challengeTitle = regexp.MustCompile(`(?i)^(just a moment|attention required|pardon our interruption|robot check|` +
		`are you a (robot|human)|human verification|security check|client challenge|checking your browser)\W*($|[|-])`)
	challengeWords = regexp.MustCompile(`verify(ing)? (that )?you(.| a)re (a )?human|unusual traffic from your|` +
		`checking (if the site connection|your browser before)|performing security verification|` +
		`enable javascript and cookies to continue|(confirm|sure|prove) (that )?you(.| a)re (not a (ro)?bot|(a )?human)|` +
		`blocked by network security|verifying your (request|browser)`)
	signInHost = regexp.MustCompile(`^(login|signin|auth|sso|accounts|idp)\.|\.(auth0|okta|onelogin|cloudflareaccess)\.com$`)
	signInPath = regexp.MustCompile(`(?i)(^|[/_.-])(log[-_]?[io]n|sign[-_]?[io]n|sso|saml2?|authorize|authwall|sessions?/new)(\.\w+)?(/|$)`)
)

// wall returns the failure for a page that stands in front of the one that was asked for, or nil.
func wall(asked *url.URL, got *attempt) error {
	final, err := url.Parse(got.URL)
	if err != nil {
		return nil //nolint:nilerr // without an address there is no redirect to judge
	}
	switch {
	case isChallenge(got):
		return fault.New(fault.Blocked, "%s answered with a challenge to prove that you are human; %s",
			final.Host, wayOut(asked, "pass the check"))
	case final.Host != asked.Host && strings.HasPrefix(final.Host, "consent."):
		return fault.New(fault.Blocked, "%s is behind a consent page at %s; %s", asked.Host, final.Host, wayOut(asked, "answer it"))
	case isSignIn(asked, final, got.shape):
		return fault.New(fault.LoginRequired, "%s redirects to a sign-in page at %s; %s",
			asked, text.UntrustedInline(got.URL, address.Short(final.Host+final.EscapedPath())), wayOut(asked, "sign in"))
	default:
		return nil
	}
}

func wayOut(asked *url.URL, deed string) string {
	return "to let the user " + deed + ", run agent_browser open " + asked.String() + ` and then handover "` + deed + `"`
}

// isChallenge needs a page with next to no content: an article about CAPTCHAs has all the same words.
func isChallenge(got *attempt) bool {
	if cmp.Or(got.Header.Get("Cf-Mitigated"), got.Header.Get("X-Amzn-Waf-Action")) != "" {
		return true
	}
	page := got.shape
	refused := got.Status >= http.StatusBadRequest
	if page.prose >= 2*thinProse || (page.article && !refused) {
		return false
	}
	// A contact or sign-in form may carry a CAPTCHA too, beside its own fields.
	bare := page.captcha && page.textFields <= 1 && !page.password
	return bare || challengeTitle.MatchString(page.title) || (refused || page.prose < thinProse) && challengeWords.MatchString(page.opening)
}

func isSignIn(asked, final *url.URL, page shape) bool {
	namesSignIn := func(u *url.URL) bool { return signInHost.MatchString(u.Hostname()) || signInPath.MatchString(u.Path) }
	if namesSignIn(asked) || page.prose >= 3*thinProse {
		return false
	}
	moved := strings.TrimRight(asked.Path, "/") != strings.TrimRight(final.Path, "/")
	return namesSignIn(final) || moved && page.password && page.prose < thinProse
}
