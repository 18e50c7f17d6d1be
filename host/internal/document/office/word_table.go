package office

import (
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// maxWordColumns is far above the 63 that Word allows.
const maxWordColumns = 1000

func (s *story) table(to *html.Node, tbl *element) {
	table := s.add(to, "table")
	above := map[int]*html.Node{} // by column, the cells that the next row may continue
	headers, rows, widest := 0, 0, 0
	for _, tr := range tbl.Below("tr") {
		properties := tr.Child("trPr")
		if properties.Child("del") != nil {
			s.note(trackedNote)
			continue
		}
		if rows++; headers == rows-1 && isOn(properties.Child("tblHeader"), false) {
			headers++
		}
		row, here := s.add(table, "tr"), map[int]*html.Node{}
		column := min(properties.Child("gridBefore").Int("val", 0), maxWordColumns)
		if column > 0 {
			setSpans(s.add(row, "td"), column, 1)
		}
		cells := tr.Below("tc")
		widest = max(widest, len(cells))
		for _, tc := range cells {
			width, merge := min(max(tc.Child("tcPr", "gridSpan").Int("val", 1), 1), maxWordColumns), tc.Child("tcPr", "vMerge")
			cell := above[column]
			if cell != nil && merge != nil && merge.Attr("val") != "restart" {
				setSpans(cell, spanOf(cell, "colspan"), spanOf(cell, "rowspan")+1)
			} else {
				if cell = s.add(row, "td"); width > 1 {
					setSpans(cell, width, 1)
				}
				s.blocks(cell, tc)
			}
			here[column] = cell
			column += width
		}
		above = here
	}
	// A box around text, or columns of a page, whose headings belong in the outline.
	if widest < 2 || rows == 1 && htmltree.Find(table, htmltree.IsHeading) != nil {
		htmltree.Reset(table, "table", "role", "presentation")
		return
	}
	markHeader(table, headers)
}
