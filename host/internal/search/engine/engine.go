// Package engine knows each search engine's URLs and markup. It makes no requests, so the same
// parsers serve a worker's fetch, a tab's DOM and plain HTTP.
package engine

import (
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"tabwire/host/internal/lazy"
)

// Engine describes one search engine.
type Engine struct {
	Name   string
	Access Access
	// Header goes with every request. It is the only place for a key, because URLs appear in errors.
	Header map[string]string
	// Ready is a CSS selector that appears in a tab once the engine has answered, in whatever way.
	Ready string
	// MinPace is a gap between requests that the engine itself enforces.
	MinPace time.Duration
	// Decoys marks an engine that answers suspected bots with well-formed, unrelated results.
	Decoys bool
	// NeedsLanguage marks an engine that takes a request with no Accept-Language for a bot's.
	NeedsLanguage bool
	// MaxChars and MaxWords bound a query, operators included. Zero sets no limit.
	MaxChars, MaxWords int

	// URL addresses the first page of results.
	URL func(Query) string
	// PageURL, if set, addresses the same results as a page for people, where URL addresses data.
	PageURL func(Query) string
	// PlainPage means that the page at PageURL needs no scripts.
	PlainPage bool
	// Ignores, if set, names the parts of a query that the engine has no way to express.
	Ignores func(Query) []string
	// NeedsScripts, if set, reports an address whose parameters the engine ignores for a client that runs no scripts.
	NeedsScripts func(*url.URL) bool
	// AfterRefusal, if set, says what to do about a refusal. It is worth saying even when another engine has answered.
	AfterRefusal func(reason string) string

	login *login
	// owns reports whether a URL is one of the engine's web results pages.
	owns func(*url.URL) bool
	// queryParam holds the search terms in such a URL. Empty means "q".
	queryParam string
	// ownLink reports whether a link is one of the engine's adverts, redirects or further pages, and so no result. It
	// must spare the company's other sites, such as developers.google.com.
	ownLink func(*url.URL) bool
	// unwrap returns the target of one of the engine's redirect links, or "".
	unwrap    func(*url.URL) string
	parseHTML func(*document) Page
	parseJSON func(Response) Page
}

// Access is how an engine can be reached.
type Access int

const (
	// Fetchable engines answer a plain request, and a tab when that fails.
	Fetchable Access = iota
	// Scripted engines show results only to a client that runs their scripts.
	Scripted
	// Keyed engines are APIs, which need no cookies and whose key must not enter the browser.
	Keyed
)

// Query is what an engine is asked.
type Query struct {
	// Text includes any operators.
	Text    string
	Recency Recency
	// Language is a lower-case ISO 639 code, and Region an upper-case ISO 3166 code.
	Language, Region string
}

// Recency limits results to the recent past. The zero value sets no limit.
type Recency string

// The periods that engines have in common.
const (
	Day   Recency = "day"
	Week  Recency = "week"
	Month Recency = "month"
	Year  Recency = "year"
)

// code spells the period as most engines do: its initial, after a prefix of their own.
func (r Recency) code(prefix string) string {
	if r == "" {
		return ""
	}
	return prefix + string(r[:1])
}

// Result is one organic result.
type Result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
	// Opaque means that URL is the engine's own redirect, whose target only the engine can tell.
	Opaque bool `json:"opaque,omitempty"`
	// Site is the host that the engine displays for an opaque link, if any.
	Site string `json:"site,omitempty"`
}

// Outcome is the kind of answer that an engine gave.
type Outcome int

// Changed is first, so that a page which nothing recognised is never taken for an answer.
const (
	Changed Outcome = iota
	Ready
	Empty
	Challenge
	Consent
	// Refused is an error that the engine reported in its own words.
	Refused
)

// Page is one parsed response.
type Page struct {
	Outcome Outcome
	Results []Result
	// SiteLinks are further pages of a result's site, which the engine nests under that result.
	SiteLinks []Result
	// Next addresses the following page, if there is one.
	Next string
	// Reason is the engine's explanation of a refusal.
	Reason string
}

// Terms returns the search terms in u, or "" unless u is one of the engine's web results pages.
func (e *Engine) Terms(u *url.URL) string {
	if e.owns == nil || !e.owns(u) {
		return ""
	}
	param := e.queryParam
	if param == "" {
		param = "q"
	}
	return strings.TrimSpace(u.Query().Get(param))
}

// Overlong says which of the engine's limits a query is past, or returns "".
func (e *Engine) Overlong(q Query) string {
	if length := utf8.RuneCountInString(q.Text); e.MaxChars > 0 && length > e.MaxChars {
		return fmt.Sprintf("takes %d characters, and the query with its filters has %d", e.MaxChars, length)
	}
	if words := len(strings.Fields(q.Text)); e.MaxWords > 0 && words > e.MaxWords {
		return fmt.Sprintf("takes %d words, and the query with its filters has %d", e.MaxWords, words)
	}
	return ""
}

var bang = lazy.Regexp(`(^|\s)(![^\s"]+)`)

// withoutBangs quotes a word such as !important, which would send the search on to another site.
func withoutBangs(terms string) string { return bang.ReplaceAllString(terms, "$1'$2'") }

// address appends the parameters that have a value to base.
func address(base string, params map[string]string) string {
	values := url.Values{}
	for name, value := range params {
		if value != "" {
			values.Set(name, value)
		}
	}
	return base + "?" + values.Encode()
}

// prefixed leaves an absent value absent.
func prefixed(prefix, value string) string {
	if value == "" {
		return ""
	}
	return prefix + value
}

// withParam returns u with one parameter replaced.
func withParam(u *url.URL, name, value string) string {
	changed, params := *u, u.Query()
	params.Set(name, value)
	changed.RawQuery = params.Encode()
	return changed.String()
}
