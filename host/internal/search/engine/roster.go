package engine

import (
	"net/url"

	"tabwire/host/internal/config"
)

// roster lists every engine in the usual order. The keyed ones are last, because they cost money.
var roster = []Entry{
	always(Google),
	searXNGEntry,
	customEntry,
	always(DuckDuckGo, "ddg"),
	always(Bing),
	always(Brave),
	always(Yahoo),
	braveAPIEntry,
	googleAPIEntry,
}

// Entry is an engine's line in the roster.
type Entry struct {
	Name    string
	Aliases []string
	// Build returns nil if the settings lack something, and Needs then says what to set.
	Build func(config.Search) *Engine
	Needs string
	// ownLink is that of an engine which needs no settings.
	ownLink func(*url.URL) bool
}

// always lists an engine that needs no settings.
func always(engine *Engine, aliases ...string) Entry {
	return Entry{Name: engine.Name, Aliases: aliases, Build: func(config.Search) *Engine { return engine }, ownLink: engine.ownLink}
}

// Roster returns every engine, set up or not, in the usual order.
func Roster() []Entry { return roster }

// Names returns the names in the roster.
func Names() []string {
	var names []string
	for _, entry := range roster {
		names = append(names, entry.Name)
	}
	return names
}
