package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
)

var number = regexp.MustCompile(`\d+`)

// dropRunningLines removes repeats of headers and footers: lines at a page's edge that stand in the same place on
// several pages, with the same text but for the page number.
func dropRunningLines(pages [][]line) {
	type running struct {
		text     string
		y        float64
		numbered int // the printed number less the page's index, which is constant for a page number
	}
	const minPages = 3
	readings := func(l line, page int) []running {
		y := math.Round(l.y)
		all := []running{{text: l.text, y: y}}
		for _, at := range number.FindAllStringIndex(l.text, -1) {
			printed, _ := strconv.Atoi(l.text[at[0]:at[1]])
			all = append(all, running{l.text[:at[0]] + "\x00" + l.text[at[1]:], y, printed - page})
		}
		return all
	}

	pagesWith := map[running][]int{}
	for page, lines := range pages {
		for _, l := range edges(lines) {
			for _, reading := range readings(l, page) {
				pagesWith[reading] = append(pagesWith[reading], page)
			}
		}
	}
	for page, lines := range pages {
		atEdge := edges(lines)
		if len(atEdge) == len(lines) {
			continue
		}
		pages[page] = slices.DeleteFunc(lines, func(l line) bool {
			return slices.Contains(atEdge, l) && slices.ContainsFunc(readings(l, page), func(reading running) bool {
				return len(pagesWith[reading]) >= minPages && pagesWith[reading][0] != page
			})
		})
	}
}

// edges returns the highest and the lowest line of a page, where they stand apart from the rest.
func edges(lines []line) []line {
	if len(lines) < 2 {
		return lines
	}
	sorted := slices.SortedFunc(slices.Values(lines), func(a, b line) int { return cmp.Compare(a.y, b.y) })
	var apart []line
	for _, pair := range [][2]line{{sorted[0], sorted[1]}, {sorted[len(sorted)-1], sorted[len(sorted)-2]}} {
		if edge, inner := pair[0], pair[1]; !edge.isCode && math.Abs(edge.y-inner.y) > paragraphGap*edge.size {
			apart = append(apart, edge)
		}
	}
	return apart
}
