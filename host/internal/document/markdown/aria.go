package markdown

import (
	"cmp"
	"slices"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"tabwire/host/internal/document/htmltree"
)

var (
	tableRoles = htmltree.NewSet("table grid treegrid")
	rowRoles   = htmltree.NewSet("row")
	cellRoles  = htmltree.NewSet("cell gridcell columnheader rowheader")
)

// restateARIAHeading makes a real heading of n if it has that role and holds none.
func restateARIAHeading(n *html.Node) {
	if n.Data != "div" && n.Data != "p" && n.Data != "span" || htmltree.Attr(n, "role") != "heading" || htmltree.Find(n, htmltree.IsHeading) != nil {
		return
	}
	n.Data = "h" + strconv.Itoa(min(cmp.Or(position(n, "aria-level"), 2), 6))
	n.DataAtom = atom.Lookup([]byte(n.Data))
}

func isARIATable(n *html.Node) bool { return tableRoles[htmltree.Attr(n, "role")] }

// restateARIATable moves the rows of an ARIA table or grid into a real table. All else in it stays where it is.
func restateARIATable(grid *html.Node) {
	type row struct {
		index int
		cells []*html.Node
	}
	var rows []*row
	numbered := map[int]*row{}
	for _, part := range withRole(grid, rowRoles) {
		cells := withRole(part, cellRoles)
		if len(cells) == 0 {
			continue
		}
		if href := htmltree.Attr(part, "href"); href != "" {
			wrapChildren(cells[0], "a")
			htmltree.Reset(cells[0].FirstChild, "a", "href", href)
		}
		// A grid with pinned columns draws one row in several parts.
		index := position(part, "aria-rowindex")
		if numbered[index] == nil || index == 0 {
			numbered[index] = &row{index: index}
			rows = append(rows, numbered[index])
		}
		numbered[index].cells = append(numbered[index].cells, cells...)
	}
	if len(rows) == 0 {
		return
	}
	// Rows that are reused while scrolling stand in any order.
	if numbered[0] == nil {
		slices.SortStableFunc(rows, func(a, b *row) int { return cmp.Compare(a.index, b.index) })
	}
	table := htmltree.NewElement("table")
	place := rows[0].cells[0]
	for place.Parent != grid {
		place = place.Parent
	}
	grid.InsertBefore(table, place)
	for _, r := range rows {
		fillRow(add(table, "tr"), r.cells)
	}
}

func fillRow(tr *html.Node, cells []*html.Node) {
	const widestGap = 50
	column := func(cell *html.Node) int { return position(cell, "aria-colindex") }
	if !slices.ContainsFunc(cells, func(cell *html.Node) bool { return column(cell) == 0 }) {
		slices.SortStableFunc(cells, func(a, b *html.Node) int { return cmp.Compare(column(a), column(b)) })
	}
	next := 1
	for _, cell := range cells {
		for ; next < column(cell) && column(cell)-next <= widestGap; next++ {
			add(tr, "td")
		}
		tag := "td"
		if role := htmltree.Attr(cell, "role"); role == "columnheader" || role == "rowheader" {
			tag = "th"
		}
		td := add(tr, tag, "colspan", htmltree.Attr(cell, "aria-colspan"), "rowspan", htmltree.Attr(cell, "aria-rowspan"))
		next = max(next, column(cell)) + spanOf(td, "colspan")
		htmltree.Move(cell, td)
		if cell.Data != "a" {
			htmltree.Reset(cell, "span", "style", htmltree.Attr(cell, "style"))
		}
		// A heading that sorts its column is still the heading.
		if button := htmltree.FindTag(cell, "button"); button != nil && tag == "th" {
			htmltree.Reset(button, "span")
		}
	}
}

// withRole returns the outermost shown elements in parent that have one of the roles, leaving other tables alone.
func withRole(parent *html.Node, roles htmltree.Set) []*html.Node {
	var found []*html.Node
	for n := range parent.ChildNodes() {
		switch {
		case n.Type != html.ElementNode, n.Data == "table", isARIATable(n), isConcealed(n):
		case roles[htmltree.Attr(n, "role")]:
			found = append(found, n)
		default:
			found = append(found, withRole(n, roles)...)
		}
	}
	return found
}

// position returns the number, from 1, that an attribute gives a row or column, or 0.
func position(n *html.Node, key string) int {
	number, _ := strconv.Atoi(htmltree.Attr(n, key))
	return max(number, 0)
}
