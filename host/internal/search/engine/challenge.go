package engine

import (
	"slices"
	"strings"
)

const challengeWidgets = `.g-recaptcha, .h-captcha, .cf-turnstile, .captcha, [id*=turnstile],
	#captcha-form, #challenge-form, #anubis_challenge, form[action*=anomaly], iframe[src*=captcha]`

var challengePhrases = []string{
	"captcha", "unusual traffic", "too many requests", "rate limit", "access denied", "just a moment",
	"verify you are", "verifying your request", "verifying you", "security verification", "not a bot",
	"not a robot", "bots use duckduckgo",
}

// A challenge page links to little more than a privacy policy and some help.
const maxChallengeLinks = 6

// isChallenge is asked only about a page that has no results. Words alone are weak evidence, since
// results in an unknown layout may be about captchas, and any page repeats the search terms.
func (d *document) isChallenge(terms string) bool {
	if d.has(challengeWidgets) {
		return true
	}
	if d.outsideLinks(d.Selection).Length() > maxChallengeLinks {
		return false
	}
	said := strings.ToLower(d.Find("title").Text() + " " + textOf(d.Find("body")))
	terms = strings.ToLower(terms)
	return slices.ContainsFunc(challengePhrases, func(phrase string) bool {
		return strings.Contains(said, phrase) && !strings.Contains(terms, phrase)
	})
}
