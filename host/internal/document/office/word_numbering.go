package office

import (
	"cmp"
	"strconv"
	"strings"

	"tabwire/host/internal/text"
)

// numbering works out the labels of numbered paragraphs, which a file does not store.
type numbering struct{ lists map[string]*numbered }

// numbered is a w:num. Those with one abstract definition count together, unless one restarts a level at its first use.
type numbered struct {
	levels   [listLevels]*element
	restarts map[int]int
	counts   *[listLevels]count
}

type count struct {
	value   int
	started bool
}

func readNumbering(root *element, styles *styles) *numbering {
	abstracts, abstractOf := map[string]*element{}, map[string]string{}
	for abstract := range root.All("abstractNum") {
		abstracts[abstract.Attr("abstractNumId")] = abstract
	}
	for num := range root.All("num") {
		abstractOf[num.Attr("numId")] = num.Child("abstractNumId").Attr("val")
	}
	n, counts := &numbering{lists: map[string]*numbered{}}, map[*element]*[listLevels]count{}
	for num := range root.All("num") {
		abstract := abstracts[abstractOf[num.Attr("numId")]]
		if link := abstract.Child("numStyleLink"); link != nil {
			abstract = abstracts[abstractOf[styles.byID[link.Attr("val")].Child("pPr", "numPr", "numId").Attr("val")]]
		}
		if counts[abstract] == nil {
			counts[abstract] = new([listLevels]count)
		}
		list := &numbered{restarts: map[int]int{}, counts: counts[abstract]}
		for level := range abstract.All("lvl") {
			list.levels[levelOf(level)] = level
		}
		for override := range num.All("lvlOverride") {
			i := levelOf(override)
			list.levels[i] = cmp.Or(override.Child("lvl"), list.levels[i])
			if start := override.Child("startOverride"); start != nil {
				list.restarts[i] = start.Int("val", 0)
			}
		}
		n.lists[num.Attr("numId")] = list
	}
	return n
}

func levelOf(e *element) int { return min(max(e.Int("ilvl", 0), 0), listLevels-1) }

// next counts a paragraph. The label is empty for a bullet.
func (n *numbering) next(style paragraphStyle) (label string, level int, listed bool) {
	list := n.lists[style.list]
	if list == nil || style.list == "0" {
		return "", 0, false
	}
	level = min(max(style.level, 0), listLevels-1)
	for i, definition := range list.levels {
		if style.level < 0 && style.listStyle != "" && definition.Child("pStyle").Attr("val") == style.listStyle {
			level = i
		}
	}
	list.advance(level)
	definition := list.levels[level]
	if definition == nil || formatOf(definition) == "bullet" {
		return "", level, true
	}
	label = text.Clip(definition.Child("lvlText").Attr("val"), 100)
	for i := range level + 1 {
		format := formatOf(list.levels[i])
		if isOn(definition.Child("isLgl"), false) && format != "decimalZero" {
			format = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), counted(list.counts[i].value, format))
	}
	label = strings.TrimSpace(label)
	return label, level, label != ""
}

func formatOf(level *element) string { return level.Find("numFmt").Attr("val") }

func (l *numbered) advance(level int) {
	for i := range l.counts {
		current := &l.counts[i]
		restart, restarts := l.restarts[i]
		switch {
		case i > level:
			current.started = current.started && level >= l.levels[i].Child("lvlRestart").Int("val", i)
		case restarts && (i == level || !current.started):
			*current = count{restart, true}
			delete(l.restarts, i)
		case !current.started:
			*current = count{l.levels[i].Child("start").Int("val", 0), true}
		case i == level:
			current.value++
		}
	}
}
