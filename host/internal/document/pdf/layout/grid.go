package layout

import (
	"cmp"
	"slices"
)

// ruleSlack is how far two rules may miss each other and still meet, in points.
const ruleSlack = 2.5

// grid is a table whose columns are parted by rules.
type grid struct {
	Box
	// edges are where its columns start and end.
	edges            []float64
	levels, uprights []Box
	words            []Word
}

// sortRules joins the strokes that continue each other, since many writers draw each cell's border by itself.
func sortRules(rules []Box) (levels, uprights []Box) {
	for _, rule := range rules {
		if rule.width() > rule.height() {
			levels = append(levels, rule)
		} else {
			uprights = append(uprights, transposed(rule))
		}
	}
	levels, uprights = joinLevels(levels), joinLevels(uprights)
	for i, rule := range uprights {
		uprights[i] = transposed(rule)
	}
	return levels, uprights
}

func transposed(b Box) Box { return Box{b.Top, b.Left, b.Bottom, b.Right} }

func joinLevels(rules []Box) []Box {
	const shortest = 6
	slices.SortFunc(rules, func(a, b Box) int { return cmp.Compare(a.middle(), b.middle()) })
	var joined []Box
	for len(rules) > 0 {
		n := 1
		for n < len(rules) && rules[n].middle()-rules[0].middle() < ruleSlack {
			n++
		}
		slices.SortFunc(rules[:n], func(a, b Box) int { return cmp.Compare(a.Left, b.Left) })
		for i, rule := range rules[:n] {
			if last := len(joined) - 1; i > 0 && rule.Left <= joined[last].Right+ruleSlack {
				joined[last] = joined[last].Union(rule)
			} else {
				joined = append(joined, rule)
			}
		}
		rules = rules[n:]
	}
	return slices.DeleteFunc(joined, func(rule Box) bool { return rule.width() < shortest })
}

func meet(a, b Box) bool {
	return a.shared(b) > -ruleSlack && transposed(a).shared(transposed(b)) > -ruleSlack
}

// framesOf groups the rules that touch, the smallest group first.
func framesOf(levels, uprights []Box) []*grid {
	levels, uprights = slices.Clone(levels), slices.Clone(uprights)
	var frames []*grid
	take := func(from *[]Box, to *[]Box, rule Box) {
		*from = slices.DeleteFunc(*from, func(other Box) bool {
			if meet(rule, other) {
				*to = append(*to, other)
			}
			return meet(rule, other)
		})
	}
	for len(uprights) > 0 {
		g := &grid{Box: uprights[0], uprights: []Box{uprights[0]}}
		uprights = uprights[1:]
		for u, l := 0, 0; u < len(g.uprights); u++ {
			g.Box = g.Union(g.uprights[u])
			for take(&levels, &g.levels, g.uprights[u]); l < len(g.levels); l++ {
				g.Box = g.Union(g.levels[l])
				take(&uprights, &g.uprights, g.levels[l])
			}
		}
		frames = append(frames, g)
	}
	slices.SortStableFunc(frames, func(a, b *grid) int { return cmp.Compare(a.width()*a.height(), b.width()*b.height()) })
	return frames
}

// takeGrids takes the words of each ruled table out of a sheet, and returns a piece for each table.
func takeGrids(words []Word, levels, uprights []Box) (rest []Word, tables []*piece) {
	for _, g := range framesOf(levels, uprights) {
		if g.findEdges(); len(g.edges) < 3 || len(g.levels) == 0 {
			continue
		}
		holds := func(w Word) bool { return g.Contains(w.box().centre(), w.box().middle()) }
		for _, word := range words {
			if holds(word) {
				g.words = append(g.words, word)
			}
		}
		if g.isTable() {
			words = slices.DeleteFunc(slices.Clone(words), holds)
			first, last := g.words[0], g.words[len(g.words)-1]
			tables = append(tables, &piece{Box: g.Box, grid: g, words: g.words, baseline: g.Top + first.Size, size: first.Size, first: first.Order, last: last.Order})
		}
	}
	return words, tables
}

func (g *grid) findEdges() {
	const narrowest = 6
	g.edges = []float64{g.Left, g.Right}
	for _, rule := range g.uprights {
		g.edges = append(g.edges, rule.centre())
	}
	slices.Sort(g.edges)
	kept := g.edges[:1]
	for _, edge := range g.edges {
		if edge-kept[len(kept)-1] >= narrowest {
			kept = append(kept, edge)
		}
	}
	g.edges = kept
}

// columnOf gives a merged cell the first of its columns.
func (g *grid) columnOf(p *piece) int {
	left := g.Left
	for _, rule := range g.uprights {
		if rule.centre() < p.centre() && rule.Top < p.middle() && p.middle() < rule.Bottom {
			left = max(left, rule.centre())
		}
	}
	after, _ := slices.BinarySearch(g.edges, left+0.01)
	return min(max(after-1, 0), len(g.edges)-2)
}

// isTable tells a table from a chart, whose cells are empty, and from a frame around columns of prose.
func (g *grid) isTable() bool {
	rows := rowsOf(piecesOf(slices.Clone(g.words), g.uprights))
	filled, paired := map[int]bool{}, 0
	for _, r := range rows {
		for _, p := range r.pieces {
			filled[g.columnOf(p)] = true
		}
		if g.columnOf(r.pieces[0]) != g.columnOf(r.pieces[len(r.pieces)-1]) {
			paired++
		}
	}
	crossed := count(g.words, func(w Word) bool {
		return slices.ContainsFunc(g.uprights, func(rule Box) bool {
			return w.Left+ruleSlack < rule.Left && rule.Right < w.Right-ruleSlack && rule.Top < w.Baseline && w.Baseline < rule.Bottom
		})
	})
	const tallestCell = 25
	isFrame := len(g.edges) <= 4 && len(rows) > tallestCell*max(len(g.levels)-1, 1) && count(piecesIn(rows), (*piece).isFigure) < len(rows)/3
	return len(rows) >= 2 && paired > 0 && 2*len(filled) >= len(g.edges)-1 && 5*crossed < len(g.words) && !isFrame
}

// table also parts the columns that only a gap parts, since a table may have rules between some of them.
func (g *grid) table() *table {
	t := &table{lines: rowsOf(piecesOf(g.words, g.uprights)), levels: g.levels}
	var starts []int
	for i := range len(g.edges) - 1 {
		var rows []row
		for _, line := range t.lines {
			if within := slices.DeleteFunc(slices.Clone(line.pieces), func(p *piece) bool {
				return g.columnOf(p) != i || p.Right > g.edges[i+1]+ruleSlack
			}); len(within) > 0 {
				rows = append(rows, newRow(within))
			}
		}
		starts = append(starts, len(t.columns))
		if parted := count(rows, func(r row) bool { return len(r.pieces) > 1 && !isJustified(r) }); 3*parted > len(rows) || parted > 0 && len(rows[0].pieces) > 1 {
			if columns := columnsOf(rows); isAligned(rows, columns) || len(rows[0].pieces) == len(columns) && 2*count(piecesIn(rows), (*piece).isFigure) > len(rows) {
				t.columns = append(t.columns, columns...)
				continue
			}
		}
		t.columns = append(t.columns, Box{Left: g.edges[i], Right: g.edges[i+1]})
	}
	starts = append(starts, len(t.columns))
	t.columnOf = func(p *piece) int {
		ruled := g.columnOf(p)
		return starts[ruled] + nearestColumn(t.columns[starts[ruled]:starts[ruled+1]], p.Box)
	}
	return t
}
