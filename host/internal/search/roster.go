package search

import (
	"net/url"
	"slices"
	"strings"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/search/engine"
)

// entry is an engine's place in the roster. If it is not set up, engine is nil and needs says how to.
type entry struct {
	name   string
	engine *engine.Engine
	needs  string
}

// roster lists every engine in the usual order. The keyed ones are last, because they cost money.
func (s *Searcher) roster() []entry {
	searxng := entry{name: "searxng", needs: "set search.searxngUrl in the config file, or SEARXNG_URL, to the http(s) address of an instance"}
	if instance, ok := webAddress(s.Settings.SearXNGURL); ok {
		searxng.engine = engine.SearXNG(instance)
	}
	custom := entry{name: "custom", needs: "set search.template in the config file to an http(s) URL with {searchTerms} in it"}
	if sample, hasPlace := engine.FillTemplate(s.Settings.Template, "terms"); hasPlace {
		if _, ok := webAddress(sample); ok {
			custom.engine = engine.Custom(s.Settings.Template)
		}
	}
	braveAPI := entry{name: "brave-api", needs: "set BRAVE_SEARCH_API_KEY"}
	if s.Settings.BraveKey != "" {
		braveAPI.engine = engine.BraveAPI(s.Settings.BraveKey)
	}
	googleAPI := entry{name: "google-api", needs: "set GOOGLE_CSE_API_KEY and GOOGLE_CSE_ID"}
	if s.Settings.GoogleKey != "" && s.Settings.GoogleEngineID != "" {
		googleAPI.engine = engine.GoogleAPI(s.Settings.GoogleKey, s.Settings.GoogleEngineID)
	}
	open := func(e *engine.Engine) entry { return entry{name: e.Name, engine: e} }
	return []entry{
		open(engine.Google), searxng, custom,
		open(engine.DuckDuckGo), open(engine.Bing), open(engine.Brave), open(engine.Yahoo),
		braveAPI, googleAPI,
	}
}

func webAddress(address string) (*url.URL, bool) {
	link, err := url.Parse(address)
	return link, err == nil && link.Host != "" && (link.Scheme == "http" || link.Scheme == "https")
}

// Engines returns the names of the engines that are set up, in the usual order.
func (s *Searcher) Engines() []string {
	var names []string
	for _, known := range s.roster() {
		if known.engine != nil {
			names = append(names, known.name)
		}
	}
	return names
}

func (s *Searcher) find(name string) (entry, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "ddg" {
		name = "duckduckgo"
	}
	var names []string
	for _, known := range s.roster() {
		if known.name == name {
			return known, nil
		}
		names = append(names, known.name)
	}
	return entry{}, fault.New(fault.BadInput, "there is no search engine %q; use one of %s", name, strings.Join(names, ", "))
}

// lineUp returns the engines to ask, in order, and says why it left out any that the user expects.
func (s *Searcher) lineUp(p *plan) (engines []*engine.Engine, skipped []Attempt, err error) {
	if p.Engine != "" {
		named, err := s.find(p.Engine)
		if err == nil && named.engine == nil {
			err = fault.New(fault.BadInput, "the engine %s is not set up; %s", named.name, named.needs)
		}
		return []*engine.Engine{named.engine}, nil, err
	}
	order, err := s.order()
	if err != nil {
		return nil, nil, err
	}
	var cooling []*engine.Engine
	for _, next := range order {
		switch {
		case next.engine == nil:
			skipped = append(skipped, Attempt{Engine: next.name, Detail: "skipped; " + next.needs})
		case next.engine.Access == engine.Scripted && p.httpOnly:
			skipped = append(skipped, Attempt{Engine: next.name, Detail: "skipped, as it needs a browser"})
		case s.Health.isCooling(next.name):
			cooling = append(cooling, next.engine)
		default:
			engines = append(engines, next.engine)
		}
	}
	if len(engines) == 0 {
		return cooling, skipped, nil
	}
	for _, resting := range cooling {
		skipped = append(skipped, Attempt{Engine: resting.Name, Detail: "skipped, as it failed lately"})
	}
	return engines, skipped, nil
}

// order is the preferred engine and then the configured list, or else all that are set up.
func (s *Searcher) order() ([]entry, error) {
	names := s.Settings.Order
	if len(names) == 0 {
		names = s.Engines()
	}
	if s.Settings.Preferred != "" {
		names = append([]string{s.Settings.Preferred}, names...)
	}
	var order []entry
	for _, name := range names {
		next, err := s.find(name)
		if err != nil {
			return nil, fault.New(fault.BadInput, "in search.preferred or search.order of the settings, %v", err)
		}
		if !slices.ContainsFunc(order, func(listed entry) bool { return listed.name == next.name }) {
			order = append(order, next)
		}
	}
	return order, nil
}
