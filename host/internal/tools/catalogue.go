// Package tools is the catalogue: each tool's schema, description and behaviour, composed from the jobs.
package tools

import (
	"slices"

	"tabwire/host/internal/fault"
)

var catalogue = []*Tool{searchWeb, visitPage, agentBrowser}

// Add appends opt-in tools, which are built on this package and so cannot be listed in it. Call it once, at start-up.
func Add(more ...*Tool) { catalogue = append(catalogue, more...) }

// All returns every tool, the default ones first.
func All() []*Tool { return slices.Clone(catalogue) }

// Active returns the default tools and those of the named sets.
func Active(sets []string) []*Tool {
	return slices.DeleteFunc(All(), func(tool *Tool) bool { return tool.Set != "" && !slices.Contains(sets, tool.Set) })
}

// Find returns a tool of any set.
func Find(name string) (*Tool, error) {
	var names []string
	for _, tool := range All() {
		if tool.Name == name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	return nil, fault.New(fault.BadInput, "there is no tool %q; did you mean %s?", name, fault.Nearest(name, names))
}
