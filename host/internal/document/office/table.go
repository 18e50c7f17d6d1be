package office

import (
	"strconv"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// markHeader makes headings of a table's first rows: those that it declares, and at least one, since a cut repeats them.
// A row of headings that has spans is a title or groups the columns, so the next one names them.
func markHeader(table *html.Node, declared int) {
	index, remaining := 0, max(declared, 1)
	for row := range table.ChildNodes() {
		if remaining == 0 || index > 0 && row.NextSibling == nil {
			return
		}
		wide, tall := false, false
		for cell := range row.ChildNodes() {
			cell.Data = "th"
			wide, tall = wide || spanOf(cell, "colspan") > 1, tall || spanOf(cell, "rowspan") > 1
		}
		if index, remaining = index+1, remaining-1; index == 1 && wide && (tall || row.FirstChild == row.LastChild) {
			remaining = max(remaining, 1)
		}
	}
}

func spanOf(cell *html.Node, key string) int {
	count, _ := strconv.Atoi(htmltree.Attr(cell, key))
	return max(count, 1)
}

func setSpans(cell *html.Node, columns, rows int) {
	htmltree.Reset(cell, "td", "colspan", strconv.Itoa(columns), "rowspan", strconv.Itoa(rows))
}

// textTable adds a table whose first row is its header.
func (f *file) textTable(to *html.Node, rows [][]string) {
	table := f.add(to, "table")
	for _, row := range rows {
		tr := f.add(table, "tr")
		for _, cell := range row {
			f.say(f.add(tr, "td"), cell)
		}
	}
	markHeader(table, 1)
}
