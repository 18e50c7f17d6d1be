package wall

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"tabwire/host/internal/lazy"
)

// Strong signs of a challenge, which count on any page that has next to no content.
var (
	captchaNames = []string{
		"h-captcha", "cf-turnstile", "px-captcha", "captcha-delivery", "validatecaptcha", "captcha-form", "challenge-form",
		"challenge-running", "challenge-stage", "challenge-error", "/orchestrate/chl_", "_incapsula_resource?cwudnsai", "anubis_challenge",
	}
	recaptchaName  = lazy.Regexp(`g-recaptcha\b`)
	challengeTitle = lazy.Regexp(`(?i)^(just a moment|attention required|pardon our interruption|robot check|` +
		`are you a (robot|human)|human verification|security check|client challenge|checking your browser)\W*($|[|-])`)
	challengeWords = lazy.Regexp(`verify(ing)? (that )?you(.| a)re (a )?human|unusual traffic from your|` +
		`checking (if the site connection|your browser before)|performing security verification|` +
		`enable javascript and cookies to continue|(confirm|sure|prove) (that )?you(.| a)re (not a (ro)?bot|(a )?human)|` +
		`blocked by network security|verifying your (request|browser)`)
)

// Weak signs, which count only where search results were due and none came.
var weakPhrases = []string{
	"captcha", "unusual traffic", "too many requests", "rate limit", "access denied", "just a moment",
	"verify you are", "verifying you", "security verification", "not a bot", "not a robot", "bots use",
}

// A challenge page links to little more than a privacy policy and some help.
const maxChallengeLinks = 6

// IsChallenge reports whether the page asks for proof that its visitor is human. It must have next to no content,
// because an article about CAPTCHAs has all the same words.
func (p Page) IsChallenge() bool {
	if cmp.Or(p.Header.Get("Cf-Mitigated"), p.Header.Get("X-Amzn-Waf-Action")) != "" {
		return true
	}
	page, refused := p.Shape, p.Status >= http.StatusBadRequest
	switch {
	case page.prose >= 2*signs.Thin, page.article && !refused:
		return false
	case challengeTitle.MatchString(page.title), refused && challengeWords.MatchString(page.opening):
		return true
	case p.isForm():
		return false
	default:
		return page.captcha || page.prose < signs.Thin && challengeWords.MatchString(page.opening)
	}
}

// isForm reports whether the page asks for more than a CAPTCHA's answer, as a contact or sign-in form does.
func (p Page) isForm() bool {
	page := p.Shape
	return page.password || page.email || page.textFields > 1 || page.textFields == 1 && namesSignIn(p.URL)
}

// ShowsWidget reports whether the page has a CAPTCHA to solve, whatever else it holds.
func (s Shape) ShowsWidget() bool { return s.widget }

// ReplacesResults is IsChallenge for a search engine's page in which no results were found. Words alone are weak
// evidence, since results in an unknown layout may be about CAPTCHAs, and any page repeats the search terms.
func (s Shape) ReplacesResults(terms string, outsideLinks int) bool {
	if s.widget {
		return true
	}
	if outsideLinks > maxChallengeLinks {
		return false
	}
	said, terms := strings.ToLower(s.title)+" "+s.opening, strings.ToLower(terms)
	return slices.ContainsFunc(slices.Concat(weakPhrases, challengeWords.FindAllString(said, -1)), func(phrase string) bool {
		return strings.Contains(said, phrase) && !strings.Contains(terms, phrase)
	})
}

func isWidget(tag string, attribute func(name string) string) bool {
	id := attribute("id")
	return names(attribute("class")).has(" \t\n\f\r", "captcha", "g-recaptcha", "h-captcha", "cf-turnstile") ||
		strings.Contains(id, "turnstile") || id == "captcha-form" || id == "challenge-form" || id == "anubis_challenge" ||
		tag == "form" && strings.Contains(attribute("action"), "anomaly") || tag == "iframe" && strings.Contains(attribute("src"), "captcha")
}

func isCaptcha(markup names) bool {
	return markup.holds(captchaNames...) || recaptchaName.MatchString(string(markup))
}
