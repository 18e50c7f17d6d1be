// Package compat offers the tools of the Pi packages that tabwire replaces, under their own names and parameters.
// Each is a thin mapping onto our jobs, and each package's tools form a set that is off until the user switches it on.
package compat

import (
	"slices"

	"tabwire/host/internal/tools"
)

// Tools returns the tools of every set.
func Tools() []*tools.Tool {
	return slices.Concat(
		inSet("pi-search-on-your-browser", googleSearch),
		inSet("pi-browser-tools", webSearch, webVisit, webScreenshot, webInteract, webConsole),
		inSet("pi-free-web-search", freeWebSearch, freeFetchContent),
		inSet("browse97", browse97Tools...),
	)
}

func inSet(set string, members ...*tools.Tool) []*tools.Tool {
	for _, tool := range members {
		tool.Set = set
	}
	return members
}
