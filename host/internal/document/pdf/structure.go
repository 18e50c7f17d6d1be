package pdf

import (
	"math"

	"tabwire/host/internal/document/pdf/layout"
	"tabwire/host/internal/text"
)

const (
	maxBookmarks = 20_000
	maxDepth     = 32
)

// bookmarks follows the document's outline, which may run in a circle.
func (d *document) bookmarks() []layout.Bookmark {
	var all []layout.Bookmark
	seen := map[handle]bool{0: true}
	var walk func(parent handle, depth int)
	walk = func(parent handle, depth int) {
		for b := d.call("FPDFBookmark_GetFirstChild", d.handle, parent); !seen[b] && len(seen) < maxBookmarks; b = d.call("FPDFBookmark_GetNextSibling", d.handle, b) {
			seen[b] = true
			title := text.PrintableLine(d.text("FPDFBookmark_GetTitle", b))
			if destination := d.call("FPDFBookmark_GetDest", d.handle, b); destination != 0 && title != "" {
				if page := d.integer("FPDFDest_GetDestPageIndex", d.handle, destination); page >= 0 {
					all = append(all, layout.Bookmark{Title: title, Level: depth, Page: page + 1, Y: d.heightOf(destination)})
				}
			}
			if depth < maxDepth {
				walk(b, depth+1)
			}
		}
	}
	walk(0, 1)
	return all
}

// heightOf is above the page for a destination that names no place on it.
func (d *document) heightOf(destination handle) float64 {
	hasX, hasY, hasZoom, x, y, zoom := d.out, d.out+4, d.out+8, d.out+12, d.out+16, d.out+20
	if !d.ok("FPDFDest_GetLocationInPage", destination, hasX, hasY, hasZoom, x, y, zoom) || d.bytes(hasY, 1)[0] == 0 {
		return -math.MaxFloat32
	}
	_, height := level.upright(point{y: d.outFloat(4)})
	return height
}

// taggedHeadings gives the level of each piece of the page's marked content that is inside a heading.
func (d *document) taggedHeadings(page handle) map[int]int {
	tree := d.call("FPDF_StructTree_GetForPage", page)
	if tree == 0 {
		return nil
	}
	defer d.call("FPDF_StructTree_Close", tree)
	levels, seen := map[int]int{}, map[handle]bool{0: true}
	var walk func(element handle, heading, depth int)
	walk = func(element handle, heading, depth int) {
		if seen[element] || depth > maxDepth {
			return
		}
		seen[element] = true
		if tag := d.text("FPDF_StructElement_GetType", element); len(tag) == 2 && tag[0] == 'H' && '1' <= tag[1] && tag[1] <= '6' {
			heading = int(tag[1] - '0')
		} else if tag == "H" || tag == "Title" {
			heading = 1
		}
		for i := range d.integer("FPDF_StructElement_CountChildren", element) {
			if child := d.call("FPDF_StructElement_GetChildAtIndex", element, handle(i)); child != 0 {
				walk(child, heading, depth+1)
			} else if heading > 0 {
				levels[d.integer("FPDF_StructElement_GetChildMarkedContentID", element, handle(i))] = heading
			}
		}
	}
	for i := range d.integer("FPDF_StructTree_CountChildren", tree) {
		walk(d.call("FPDF_StructTree_GetChildAtIndex", tree, handle(i)), 0, 0)
	}
	delete(levels, -1)
	return levels
}
