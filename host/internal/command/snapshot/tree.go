// Package snapshot shapes, prints, fits and compares the tree of a page.
package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/wording"
)

// RefName is a node's ref as in "e3".
func RefName(node *wire.PageNode) string { return "e" + strconv.Itoa(int(node.GetRef())) }

// Line is agent-browser's `- role "name" [states, ref=eN]: value`, with a look-alike's context added.
func Line(node *wire.PageNode, depth int) string {
	line := strings.Repeat("  ", depth) + "- " + node.GetRole()
	if name := node.GetName(); name != "" {
		line += " " + wording.Quote(name)
	}
	states := slices.Clip(node.GetStates())
	if node.GetRef() > 0 {
		states = append(states, "ref="+RefName(node))
	}
	if url := node.GetUrl(); url != "" {
		states = append(states, "url="+wording.URL(url))
	}
	if len(states) > 0 {
		line += " [" + strings.Join(states, ", ") + "]"
	}
	if why := node.GetClickable(); why != "" {
		line += " clickable [" + why + "]"
	}
	if context := node.GetContext(); context != "" {
		line += " (in " + context + ")"
	}
	if value := node.GetValue(); value != "" {
		line += ": " + value
	}
	return line
}

// Tree is a snapshot's nodes in page order, each deeper than its parent.
type Tree []*wire.PageNode

// keep returns the nodes that pass, each moved up to just under its nearest ancestor that also did.
func (t Tree) keep(passes func(index int) bool) Tree {
	var kept Tree
	var depths []uint32 // the former depths of the kept ancestors
	for i, node := range t {
		for len(depths) > 0 && depths[len(depths)-1] >= node.GetDepth() {
			depths = depths[:len(depths)-1]
		}
		if passes(i) {
			former := node.GetDepth()
			node.Depth = uint32(len(depths))
			kept, depths = append(kept, node), append(depths, former)
		}
	}
	return kept
}

// parents returns the index of each node's parent, or -1.
func (t Tree) parents() []int {
	parents := make([]int, len(t))
	for i, node := range t {
		parent := i - 1
		for parent >= 0 && t[parent].GetDepth() >= node.GetDepth() {
			parent = parents[parent]
		}
		parents[i] = parent
	}
	return parents
}

// Compact drops the nodes that only give structure.
func (t Tree) Compact() Tree {
	return t.keep(func(i int) bool { return t[i].GetRef() > 0 || t[i].GetName() != "" || t[i].GetValue() != "" })
}

// Matching keeps the nodes that hold the text, what is inside them, and the rest of the row that they stand in.
func (t Tree) Matching(text string) Tree {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	parents, chosen := t.parents(), make([]bool, len(t))
	for i, node := range t {
		if !strings.Contains(strings.ToLower(strings.Join([]string{node.GetRole(), node.GetName(), node.GetValue(), node.GetContext(), node.GetUrl()}, " ")), text) {
			continue
		}
		chosen[i] = true
		for at := parents[i]; at >= 0; at = parents[at] {
			if role := t[at].GetRole(); role == "row" || role == "listitem" {
				chosen[at] = true
				break
			}
		}
	}
	for i, parent := range parents {
		chosen[i] = chosen[i] || parent >= 0 && chosen[parent]
	}
	return t.keep(func(i int) bool { return chosen[i] })
}

// Lines prints each node.
func (t Tree) Lines() []string {
	lines := make([]string, len(t))
	for i, node := range t {
		lines[i] = Line(node, int(node.GetDepth()))
	}
	return lines
}

// ToDepth drops the nodes that are deeper.
func (t Tree) ToDepth(depth int) Tree {
	return slices.DeleteFunc(t, func(node *wire.PageNode) bool { return int(node.GetDepth()) > depth })
}

// Refs gives the role and name of each node that has a ref.
func (t Tree) Refs() map[string]map[string]string {
	refs := map[string]map[string]string{}
	for _, node := range t {
		if node.GetRef() > 0 {
			refs[RefName(node)] = map[string]string{"role": node.GetRole(), "name": node.GetName()}
		}
	}
	return refs
}
