package command

import (
	"slices"
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
)

// The most characters that a page's title or URL may add to a result.
const (
	maxTitle = 120
	maxURL   = address.MaxShown
)

var quoteEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", "")

func quote(text string) string { return `"` + quoteEscapes.Replace(text) + `"` }

// shorten also puts the text on one line.
func shorten(text string, most int) string {
	text = strings.ReplaceAll(text, "\n", " ")
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

func refName(node *wire.PageNode) string { return "e" + strconv.Itoa(int(node.GetRef())) }

// nodeLine is agent-browser's `- role "name" [states, ref=eN]: value`, with a look-alike's context added.
func nodeLine(node *wire.PageNode, depth int) string {
	line := strings.Repeat("  ", depth) + "- " + node.GetRole()
	if name := node.GetName(); name != "" {
		line += " " + quote(name)
	}
	states := slices.Clip(node.GetStates())
	if node.GetRef() > 0 {
		states = append(states, "ref="+refName(node))
	}
	if url := node.GetUrl(); url != "" {
		states = append(states, "url="+shorten(url, maxURL))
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

// tree is a snapshot's nodes in page order, each deeper than its parent.
type tree []*wire.PageNode

// keep returns the nodes that pass, each moved up to just under its nearest ancestor that also did.
func (t tree) keep(passes func(index int) bool) tree {
	var kept tree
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
func (t tree) parents() []int {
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

// compact drops the nodes that only give structure.
func (t tree) compact() tree {
	return t.keep(func(i int) bool { return t[i].GetRef() > 0 || t[i].GetName() != "" || t[i].GetValue() != "" })
}

// matching keeps the nodes that hold the text, what is inside them, and the rest of the row that they stand in.
func (t tree) matching(text string) tree {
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

func (t tree) lines() []string {
	lines := make([]string, len(t))
	for i, node := range t {
		lines[i] = nodeLine(node, int(node.GetDepth()))
	}
	return lines
}
