package search

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"tabwire/host/internal/lazy"
)

// How many places each reason lifts a result. The engine knows more than we do, so no reason puts one first outright.
const (
	liftForContext       = 10.5 // for the result that matches the most of it
	liftForDocumentation = 2.5
	liftForOwnSite       = 4 // on top, where the documentation is on the site of the thing asked about
)

var (
	asksForDocumentation = lazy.Regexp(`(?i)\b(docs?|documentation|api|sdk|reference|manual|man page|spec|specification|syntax|changelog|release notes)\b`)
	documentationHost    = lazy.Regexp(`^(docs?|developers?|devdocs|learn|api|reference|manual|pkg|man)\.|\.readthedocs\.io$`)
	documentationPath    = lazy.Regexp(`(?i)/(docs?|documentation|api|reference|ref|manual|man|spec|stable|latest)(/|$)`)
)

// rank keeps the engine's order, except for results that match the caller's context and for the
// primary documentation that a query asks for.
func rank(results []Result, query, context string) []Result {
	subject := keyTerms(query)
	matches := contextMatches(results, slices.DeleteFunc(keyTerms(context), func(term string) bool {
		return slices.Contains(subject, term)
	}))
	place := map[string]float64{}
	for i, result := range results {
		place[result.URL] = float64(i) - liftForContext*matches[i]
		if asksForDocumentation.MatchString(Subject(query)) {
			place[result.URL] -= documentationLift(result, subject)
		}
	}
	return slices.SortedStableFunc(slices.Values(results), func(a, b Result) int {
		return cmp.Compare(place[a.URL], place[b.URL])
	})
}

// contextMatches scores each result from 0 to 1, by its share of the terms against the best result's.
func contextMatches(results []Result, context []string) []float64 {
	scores := make([]float64, len(results))
	best := 1.0
	for i, result := range results {
		for _, term := range termsOf(result) {
			if slices.Contains(context, term) {
				scores[i]++
			}
		}
		best = max(best, scores[i])
	}
	for i := range scores {
		scores[i] /= best
	}
	return scores
}

func documentationLift(result Result, subject []string) float64 {
	link, err := url.Parse(result.URL)
	if err != nil || !documentationHost.MatchString(link.Hostname()) && !documentationPath.MatchString(link.Path) {
		return 0
	}
	// On shared hosts such as readthedocs.io, the site is the project's subdomain.
	site, _ := publicsuffix.EffectiveTLDPlusOne(link.Hostname())
	name, _, _ := strings.Cut(site, ".")
	isNamed := func(term string) bool {
		rest, ok := strings.CutPrefix(name, term)
		// Terms are stems, and projects add to a taken name: rust-lang, nodejs, djangoproject.
		return ok && !asksForDocumentation.MatchString(term) && siteNameEnding.MatchString(rest)
	}
	if slices.ContainsFunc(subject, isNamed) {
		return liftForDocumentation + liftForOwnSite
	}
	return liftForDocumentation
}

var siteNameEnding = lazy.Regexp(`^(.{0,3}|-?(lang|project|docs))$`)
