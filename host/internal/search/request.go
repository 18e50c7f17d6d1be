package search

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/search/engine"
	"tabwire/host/internal/text"
)

// The limits of a request.
const (
	DefaultCount   = 8
	MaxCount       = 50
	maxQueryLength = 1000
)

// Request is one search.
type Request struct {
	Query string
	// Count is how many results to collect, over as many pages as that takes. Zero means up to
	// DefaultCount, without asking for another page merely to fill the list.
	Count int
	// Engine, if named, is the only one asked, whatever its health.
	Engine string
	Filter Filter
	// Recency is day, week, month or year.
	Recency string
	// Language and Region are codes, such as "de" and "CH". The language may be a locale, as in "de-CH".
	Language, Region string
	// Context lifts the results that match it. No engine sees it.
	Context string
}

// plan is a Request that has been checked.
type plan struct {
	Request
	query   engine.Query
	domains domainFilter
	// httpOnly is set when there is no browser.
	httpOnly bool
	// url, if set, is the results page to start from, in place of the one that query addresses.
	url string
}

func (s *Searcher) plan(request Request) (*plan, error) {
	request.Query = text.OneLine(request.Query)
	switch length := utf8.RuneCountInString(request.Query); {
	case length == 0:
		return nil, fault.New(fault.BadInput, "the query is empty; give some words to search for")
	case length > maxQueryLength:
		return nil, fault.New(fault.BadInput, "the query has %d characters, and the limit is %d; keep its most telling words", length, maxQueryLength)
	case request.Count < 0 || request.Count > MaxCount:
		return nil, fault.New(fault.BadInput, "cannot return %d results; ask for 1 to %d", request.Count, MaxCount)
	}
	domains, err := request.Filter.compile()
	if err != nil {
		return nil, err
	}
	query := engine.Query{Text: request.Query + domains.operators()}
	if query.Recency, err = parseRecency(request.Recency); err != nil {
		return nil, err
	}
	query.Language, query.Region, err = parseLocale(cmp.Or(request.Language, s.Settings.Language), request.Region, s.Settings.Region)
	if err != nil {
		return nil, err
	}
	return &plan{Request: request, query: query, domains: domains, httpOnly: !s.Fetcher.HasBrowser()}, nil
}

func (p *plan) count() int {
	return cmp.Or(p.Count, DefaultCount)
}

func parseRecency(typed string) (engine.Recency, error) {
	switch recency := engine.Recency(strings.ToLower(strings.TrimSpace(typed))); recency {
	case "", engine.Day, engine.Week, engine.Month, engine.Year:
		return recency, nil
	}
	return "", fault.New(fault.BadInput, "%q is not a recency; use day, week, month or year", typed)
}

// parseLocale takes the region from the first that names one: the request, the locale, the settings.
func parseLocale(locale, region, usualRegion string) (languageCode, regionCode string, err error) {
	// A system locale looks like en_GB.UTF-8.
	if name, _, _ := strings.Cut(strings.TrimSpace(locale), "."); name != "" {
		tag, err := language.Parse(name)
		if err != nil {
			return "", "", fault.New(fault.BadInput, "%q is not a language code; use one such as en, de or pt-BR", locale)
		}
		base, _, named := tag.Raw()
		languageCode = base.String()
		if named.IsCountry() {
			usualRegion = named.String()
		}
	}
	if region = strings.TrimSpace(cmp.Or(region, usualRegion)); region == "" {
		return languageCode, "", nil
	}
	country, err := language.ParseRegion(region)
	if country = country.Canonicalize(); err != nil || !country.IsCountry() {
		return "", "", fault.New(fault.BadInput, "%q is not a country code; use one such as US, GB or DE", region)
	}
	return languageCode, country.String(), nil
}
