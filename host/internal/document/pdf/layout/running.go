package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tabwire/host/internal/lazy"
)

// Neighbours is how many pages on each side are compared for running headers and footers.
const Neighbours = 4

// running is one reading of a line at a page's edge.
type running struct {
	text string
	y    float64
	// numbered is the printed number less the page's own, which is constant for a page number.
	numbered int
}

// edge is a line at the top or the bottom of a page that stands apart from the rest.
type edge struct {
	row      row
	readings []running
}

var number = lazy.Regexp(`\d+`)

func edgesOf(rows []row, page int, body Style) []edge {
	if len(rows) < 2 {
		return nil
	}
	var edges []edge
	for _, pair := range [][2]row{{rows[0], rows[1]}, {rows[len(rows)-1], rows[len(rows)-2]}} {
		r := pair[0]
		if r.pieces[0].grid != nil || math.Abs(r.baseline-pair[1].baseline) < 1.7*r.size || isTableHeader(r, pair[1]) {
			continue
		}
		text, y := rawText(r.words()), math.Round(r.baseline)
		readings := []running{{text: text, y: y}}
		for _, at := range number.FindAllStringIndex(text, -1) {
			printed, _ := strconv.Atoi(text[at[0]:at[1]])
			if mayNumberPage(r, text[at[0]:at[1]], printed-page, body) {
				readings = append(readings, running{text[:at[0]] + "\x00" + text[at[1]:], y, printed - page})
			}
		}
		edges = append(edges, edge{r, readings})
	}
	if len(edges) == len(rows) {
		return nil
	}
	return edges
}

// mayNumberPage tells a page's number from one that only rises with it, as in a title "Step 2" or in "Invoice 1002".
func mayNumberPage(r row, digits string, ahead int, body Style) bool {
	const frontMatter = 50 // pages
	standsAlone := slices.ContainsFunc(r.pieces, func(p *piece) bool {
		text := rawText(p.words)
		return strings.Contains(text, digits) && !strings.ContainsFunc(text, unicode.IsLetter)
	})
	return standsAlone || ahead <= frontMatter && r.size < largerType*body.Size
}

// isTableHeader spares the names of the columns, which a long table repeats at the top of each page.
func isTableHeader(r, next row) bool {
	return len(r.pieces) > 2 && len(next.pieces) > 1 && math.Abs(r.baseline-next.baseline) < rowGap*r.size
}

// repeatsOn counts the pages that have the same line in the same place, but for the page number.
func (e edge) repeatsOn(pages []*prepared) int {
	return count(pages, func(page *prepared) bool {
		return slices.ContainsFunc(page.edges, func(other edge) bool {
			return slices.ContainsFunc(e.readings, func(reading running) bool { return slices.Contains(other.readings, reading) })
		})
	})
}

// dropRunningLines removes a page's header and footer, except where they first appear.
func dropRunningLines(page *prepared, before, after []*prepared) {
	for _, e := range page.edges {
		if earlier := e.repeatsOn(before); earlier > 0 && earlier+e.repeatsOn(after) >= 2 {
			page.sheets[0].pieces = slices.DeleteFunc(page.sheets[0].pieces, func(p *piece) bool { return slices.Contains(e.row.pieces, p) })
		}
	}
}
