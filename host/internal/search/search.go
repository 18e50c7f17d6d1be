// Package search asks search engines by the cheapest route that works, and moves on to the next
// engine when one fails.
package search

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"tabwire/host/internal/config"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/search/engine"
)

// Fetcher is the part of fetch.Client that a search needs.
type Fetcher interface {
	HasBrowser() bool
	Get(context.Context, fetch.Request) (*fetch.Page, error)
	Direct(context.Context, fetch.Request) (*fetch.Page, error)
	Render(context.Context, fetch.TabRequest) (*fetch.Page, error)
}

// Searcher searches for one client. A caller with other needs changes its own copy of Settings.
type Searcher struct {
	Fetcher  Fetcher
	Health   *Health
	Settings config.Search
}

// Result is one organic result.
type Result = engine.Result

// Answer is what one engine found. No results means that the engine said so, or that the filter left none.
type Answer struct {
	Query  string
	Engine string
	Route  fetch.Route
	// URL is the page of results.
	URL     string
	Results []Result
	// Notes say where the answer falls short of the request. They hold no text from the web.
	Notes    []string
	Attempts []Attempt
}

// Attempt is one request to an engine, or the reason why none was made.
type Attempt struct {
	Engine string      `json:"engine"`
	Route  fetch.Route `json:"route,omitempty"`
	URL    string      `json:"url,omitempty"`
	Millis int64       `json:"ms"`
	// Code is the kind of failure, and empty if the engine answered or was skipped.
	Code   fault.Code `json:"code,omitempty"`
	Detail string     `json:"detail"`
}

// Search returns the first good answer. Even with an error, the Answer lists the attempts.
func (s *Searcher) Search(ctx context.Context, request Request) (Answer, error) {
	p, err := s.plan(request)
	if err != nil {
		return Answer{}, err
	}
	engines, skipped, err := s.enginesToAsk(p)
	if err != nil {
		return Answer{}, err
	}
	return s.answer(ctx, p, engines, skipped)
}

// Claims reports whether an address is an engine's page of web results.
func (s *Searcher) Claims(address string) bool {
	owner, _ := s.ownerOf(address)
	return owner != nil
}

// Open returns the results on the page at an address that Claims accepts, all of them and no more.
func (s *Searcher) Open(ctx context.Context, address string) (Answer, error) {
	owner, terms := s.ownerOf(address)
	p, err := s.plan(Request{Query: terms})
	if err != nil {
		return Answer{}, err
	}
	p.url = address
	return s.answer(ctx, p, []*engine.Engine{owner}, nil)
}

func (s *Searcher) ownerOf(address string) (owner *engine.Engine, terms string) {
	link, err := url.Parse(address)
	if err != nil {
		return nil, ""
	}
	for _, known := range s.roster() {
		if known.engine != nil {
			if terms := known.engine.Terms(link); terms != "" {
				return known.engine, terms
			}
		}
	}
	return nil, ""
}

func (s *Searcher) answer(ctx context.Context, p *plan, engines []*engine.Engine, skipped []Attempt) (Answer, error) {
	ctx, cancel := within(ctx, s.Settings.TimeoutMs)
	defer cancel()
	winner, all := s.race(ctx, p, engines)
	answer := Answer{Query: p.Query, Attempts: skipped}
	if winner != nil {
		answer.Engine, answer.Route, answer.URL = winner.engine.Name, winner.route, withoutSecrets(winner.pageURL())
		answer.Results = winner.collect(ctx)
		answer.Notes = winner.notes
	}
	for _, run := range all {
		answer.Attempts = append(answer.Attempts, run.attempts...)
		if winner != nil && run.hasOwnAdvice() {
			answer.Notes = append(answer.Notes, fmt.Sprintf("%s refused: %s.", run.engine.Name, run.advice()))
		}
	}
	if winner == nil {
		return answer, failure(ctx, p, all, skipped)
	}
	if ignores := winner.engine.Ignores; ignores != nil && p.url == "" {
		if ignored := strings.Join(ignores(p.query), " and "); ignored != "" {
			answer.Notes = append(answer.Notes, fmt.Sprintf("%s cannot apply the %s asked for.", answer.Engine, ignored))
		}
	}
	return answer, nil
}
