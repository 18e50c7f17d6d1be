// Package catalogue lists every tool: the default ones, and the predecessors' sets that are built on them.
package catalogue

import (
	"slices"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/tools"
	"tabwire/host/internal/tools/compat"
)

var all = slices.Concat(tools.Defaults(), compat.Tools())

// All returns every tool, the default ones first.
func All() []*tools.Tool { return slices.Clone(all) }

// Active returns the default tools and those of the named sets.
func Active(sets []string) []*tools.Tool {
	return slices.DeleteFunc(All(), func(tool *tools.Tool) bool { return tool.Set != "" && !slices.Contains(sets, tool.Set) })
}

// Find returns a tool of any set.
func Find(name string) (*tools.Tool, error) {
	var names []string
	for _, tool := range all {
		if tool.Name == name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	return nil, fault.New(fault.BadInput, "there is no tool %q; did you mean %s?", name, fault.Nearest(name, names))
}
