package search

import (
	"slices"
	"strings"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/search/engine"
)

// entry is an engine of the roster under this caller's settings. engine is nil if it is not set up.
type entry struct {
	engine.Entry
	engine *engine.Engine
}

func (s *Searcher) roster() []entry {
	var entries []entry
	for _, listed := range engine.Roster() {
		entries = append(entries, entry{listed, listed.Build(s.Settings)})
	}
	return entries
}

// Engines returns the names of the engines that are set up, in the usual order.
func (s *Searcher) Engines() []string {
	var names []string
	for _, known := range s.roster() {
		if known.engine != nil {
			names = append(names, known.Name)
		}
	}
	return names
}

func (s *Searcher) find(name string) (entry, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, known := range s.roster() {
		if known.Name == name || slices.Contains(known.Aliases, name) {
			return known, nil
		}
	}
	return entry{}, fault.New(fault.BadInput, "there is no search engine %q; use one of %s", name, strings.Join(engine.Names(), ", "))
}

// enginesToAsk returns the engines to ask, in order, and says why it left out any that the user expects.
func (s *Searcher) enginesToAsk(p *plan) (engines []*engine.Engine, skipped []Attempt, err error) {
	if p.Engine != "" {
		named, err := s.find(p.Engine)
		if err == nil && named.engine == nil {
			err = fault.New(fault.BadInput, "the engine %s is not set up; %s", named.Name, named.Needs)
		} else if err == nil && named.engine.Overlong(p.query) != "" {
			err = fault.New(fault.BadInput, "%s %s; shorten it, or name no engine", named.Name, named.engine.Overlong(p.query))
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
			skipped = append(skipped, Attempt{Engine: next.Name, Detail: "skipped; " + next.Needs})
		case next.engine.Access == engine.Scripted && p.httpOnly:
			skipped = append(skipped, Attempt{Engine: next.Name, Detail: "skipped, as it needs a browser"})
		case next.engine.Overlong(p.query) != "":
			skipped = append(skipped, Attempt{Engine: next.Name, Detail: "skipped, as it " + next.engine.Overlong(p.query)})
		case s.Health.isCooling(next.Name):
			cooling = append(cooling, next.engine)
		default:
			engines = append(engines, next.engine)
		}
	}
	if len(engines) == 0 {
		return cooling, skipped, nil
	}
	for _, cooled := range cooling {
		skipped = append(skipped, Attempt{Engine: cooled.Name, Detail: "skipped, as it failed lately"})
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
		if !slices.ContainsFunc(order, func(listed entry) bool { return listed.Name == next.Name }) {
			order = append(order, next)
		}
	}
	return order, nil
}
