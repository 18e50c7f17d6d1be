package snapshot

import (
	"slices"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/text"
)

// optionsShown is how many of a long list's options are worth their room when room is short.
const optionsShown = 10

// gapWeight is the room that a line such as "… 120 lines" takes.
const gapWeight = 18

// fitting chooses the lines of a snapshot that is over its budget.
type fitting struct {
	nodes  Tree
	lines  []string
	chosen []bool
	// spare marks the later options of long lists.
	spare []bool
	left  int
}

// Fit returns the most useful lines that the budget holds, and their nodes: an open dialog, the main content, then the rest.
func Fit(nodes Tree, lines []string, limit int) (shown []string, shownNodes Tree) {
	f := &fitting{nodes: nodes, lines: lines, chosen: make([]bool, len(nodes)), spare: make([]bool, len(nodes)), left: limit}
	run := 0
	for i, node := range nodes {
		if run++; node.GetRole() != "option" {
			run = 0
		}
		f.spare[i] = run > optionsShown
	}
	content := wire.PageRegion_PAGE_REGION_UNSPECIFIED
	if slices.ContainsFunc(nodes, func(node *wire.PageNode) bool { return node.GetRegion() == wire.PageRegion_PAGE_REGION_MAIN }) {
		content = wire.PageRegion_PAGE_REGION_MAIN
	}
	isDialog := func(node *wire.PageNode) bool { return node.GetRegion() == wire.PageRegion_PAGE_REGION_DIALOG }
	isContent := func(node *wire.PageNode) bool { return node.GetRegion() == content }
	isRest := func(node *wire.PageNode) bool { return !isDialog(node) && !isContent(node) }
	// A page that has been scrolled is read on from there.
	view := max(0, slices.IndexFunc(nodes, func(node *wire.PageNode) bool { return isContent(node) && node.GetInView() }))

	f.take(0, limit/2, isDialog)
	f.take(0, limit/2, func(node *wire.PageNode) bool { return isContent(node) && node.GetInView() })
	f.take(0, limit/5, func(node *wire.PageNode) bool { return isField(node) && (isContent(node) || node.GetInView()) })
	f.take(0, limit/8, func(node *wire.PageNode) bool { return isRest(node) && node.GetInView() && node.GetRef() > 0 })
	f.take(0, limit/8, func(node *wire.PageNode) bool { return isContent(node) && node.GetRole() == "heading" })
	f.take(view, limit, isContent)
	f.take(0, limit, func(*wire.PageNode) bool { return true })

	skipped := 0
	endGap := func() {
		if skipped > 0 {
			shown = append(shown, "… "+text.Plural(skipped, "line"))
		}
		skipped = 0
	}
	for _, inPart := range []func(*wire.PageNode) bool{isDialog, isContent, isRest} {
		for i, node := range nodes {
			switch {
			case !inPart(node):
			case f.chosen[i]:
				endGap()
				shown, shownNodes = append(shown, f.lines[i]), append(shownNodes, node)
			default:
				skipped++
			}
		}
	}
	endGap()
	return shown, shownNodes
}

func isField(node *wire.PageNode) bool {
	switch node.GetRole() {
	case "textbox", "searchbox", "combobox", "spinbutton", "listbox":
		return true
	case "button":
		return node.GetContext() == "" // not one of a row of look-alikes
	}
	return false
}

// take chooses wanted lines from an index on, until they have used their share or the budget.
func (f *fitting) take(from, share int, wanted func(*wire.PageNode) bool) {
	for i := from; i < len(f.nodes); i++ {
		if f.chosen[i] || f.spare[i] || !wanted(f.nodes[i]) {
			continue
		}
		room := min(share, f.left) - gapWeight
		// One long text gets a part of the room, so that it neither blocks what follows nor is lost whole.
		if most := max(share/4, 200); budget.Weigh(f.lines[i]) > most && f.nodes[i].GetRef() == 0 {
			f.lines[i] = budget.Head(f.lines[i], most) + `…"`
		}
		cost := budget.Weigh(f.lines[i] + "\n")
		if cost > room {
			return
		}
		if i == 0 || !f.chosen[i-1] {
			cost += gapWeight
		}
		f.chosen[i], share, f.left = true, share-cost, f.left-cost
	}
}
