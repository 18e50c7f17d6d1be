package layout

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"
)

const (
	minGutter = 0.6
	// proseWidth is the least width of a column of running text.
	proseWidth = 11.0
	// maxSplits and maxGutters bound the work on a page of scattered labels.
	maxSplits  = 12
	maxGutters = 40
)

// streams divides pieces into the runs that are each read from top to bottom, in the order of reading.
func streams(pieces []*piece, depth int) [][]row {
	if len(pieces) == 0 {
		return nil
	}
	rows := rowsOf(pieces)
	if depth < maxSplits {
		for _, g := range guttersOf(rows) {
			from, to, parts := g.divide(rows)
			if parts == nil {
				continue
			}
			all := streams(piecesIn(rows[:from]), depth+1)
			for _, part := range parts {
				all = append(all, streams(part, depth+1)...)
			}
			return append(all, streams(piecesIn(rows[to:]), depth+1)...)
		}
	}
	return [][]row{rows}
}

// gutter is an upright strip that rows[from:to] leave empty.
type gutter struct {
	left, right float64
	from, to    int
}

func (g gutter) isLeft(p *piece) bool { return p.centre() < g.left }

func (g gutter) isClearIn(r row) bool {
	return !slices.ContainsFunc(r.pieces, func(p *piece) bool { return p.Right > g.left && p.Left < g.right })
}

// guttersOf returns the gutters that have text on both sides, the longest first.
func guttersOf(rows []row) []gutter {
	least := minGutter * median(rows, func(r row) float64 { return r.size })
	var open, found []gutter
	end := func(g gutter, at int) {
		for g.to = at; g.from > 0 && g.isClearIn(rows[g.from-1]); {
			g.from--
		}
		if g.to-g.from >= 2 && !math.IsInf(g.right-g.left, 0) {
			found = append(found, g)
		}
	}
	for i, r := range rows {
		var next []gutter
		goesOn := make([]bool, len(open))
		for _, gap := range gapsIn(r, least) {
			isNew := true
			for k, g := range open {
				if g.left, g.right = max(g.left, gap.left), min(g.right, gap.right); g.right-g.left >= least {
					next, goesOn[k] = append(next, g), true
					isNew = isNew && g.right-g.left < gap.right-gap.left && math.IsInf(gap.right-gap.left, 0)
				}
			}
			if gap.from = i; isNew && len(next) < maxGutters {
				next = append(next, gap)
			}
		}
		for k, g := range open {
			if !goesOn[k] {
				end(g, i)
			}
		}
		open = withoutRepeats(next)
	}
	for _, g := range open {
		end(g, len(rows))
	}
	slices.SortStableFunc(found, func(a, b gutter) int { return cmp.Compare(b.to-b.from, a.to-a.from) })
	return found[:min(len(found), maxGutters)]
}

func withoutRepeats(gutters []gutter) []gutter {
	slices.SortFunc(gutters, func(a, b gutter) int {
		return cmp.Or(cmp.Compare(a.left, b.left), cmp.Compare(a.right, b.right), a.from-b.from)
	})
	return slices.CompactFunc(gutters, func(a, b gutter) bool { return a.left == b.left && a.right == b.right })
}

// gapsIn includes the two margins, since the lines of two columns need not be level.
func gapsIn(r row, least float64) []gutter {
	var gaps []gutter
	edge := math.Inf(-1)
	for _, p := range r.pieces {
		if p.Left-edge >= least {
			gaps = append(gaps, gutter{left: edge, right: p.Left})
		}
		edge = max(edge, p.Right)
	}
	return append(gaps, gutter{left: edge, right: math.Inf(1)})
}

// divide returns the columns that the gutter parts in rows[from:to], or nil if it is only a gap in a table or a list.
func (g gutter) divide(rows []row) (from, to int, parts [][]*piece) {
	from, to = g.longestWithout(rows, g.isDrawnAcross)
	if parts = g.drawnApart(rows[from:to]); parts != nil {
		return from, to, parts
	}
	// What is drawn line by line across the gutter is a table, unless both sides are running text.
	from, to = g.longestWithout(rows, g.isTabular)
	left, right := g.sides(rows[from:to])
	if !isProse(left) || !isProse(right) || !runsOn(left) || !runsOn(right) {
		return 0, 0, nil
	}
	parts = [][]*piece{piecesIn(left), piecesIn(right)}
	if isRightToLeft(rows[from:to]) {
		slices.Reverse(parts)
	}
	return from, to, parts
}

func (g gutter) longestWithout(rows []row, bars func(row) bool) (from, to int) {
	start := g.from
	for i := g.from; i <= g.to; i++ {
		if i == g.to || bars(rows[i]) {
			if i-start > to-from {
				from, to = start, i
			}
			start = i + 1
		}
	}
	return from, to
}

// across returns the pieces on each side of the gutter in a row, or nils if a side is empty.
func (g gutter) across(r row) (left, right *piece) {
	at := count(r.pieces, g.isLeft)
	if at == 0 || at == len(r.pieces) {
		return nil, nil
	}
	return r.pieces[at-1], r.pieces[at]
}

func (g gutter) isDrawnAcross(r row) bool {
	left, right := g.across(r)
	return left != nil && (left.last+1 == right.first || right.last+1 == left.first)
}

func (g gutter) isTabular(r row) bool {
	left, right := g.across(r)
	return left != nil && left.width() < proseWidth/2*r.size && right.width() < proseWidth/2*r.size && count(r.pieces, (*piece).isFigure) > 0 && g.isDrawnAcross(r)
}

func (g gutter) sides(rows []row) (left, right []row) {
	for _, r := range rows {
		at := count(r.pieces, g.isLeft)
		if at > 0 {
			left = append(left, newRow(r.pieces[:at]))
		}
		if at < len(r.pieces) {
			right = append(right, newRow(r.pieces[at:]))
		}
	}
	return left, right
}

// drawnApart returns the columns of rows in which each side was drawn in long runs of its own.
func (g gutter) drawnApart(rows []row) [][]*piece {
	left, right := g.sides(rows)
	if len(left) == 0 || len(right) == 0 || !overlapInHeight(boundsOf(piecesIn(left)), boundsOf(piecesIn(right))) {
		return nil
	}
	pieces := piecesIn(rows)
	slices.SortStableFunc(pieces, func(a, b *piece) int { return a.first - b.first })
	var runs [][]*piece
	for i, p := range pieces {
		if i == 0 || g.isLeft(p) != g.isLeft(pieces[i-1]) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], p)
	}
	if !standApart(left, right, len(rows), len(runs)) {
		return nil
	}
	mirrored := isRightToLeft(rows)
	slices.SortStableFunc(runs, func(a, b []*piece) int {
		boxA, boxB := boundsOf(a), boundsOf(b)
		switch {
		case g.isLeft(a[0]) == g.isLeft(b[0]) || !overlapInHeight(boxA, boxB):
			return cmp.Compare(boxA.Top, boxB.Top)
		case g.isLeft(a[0]) != mirrored:
			return -1
		}
		return 1
	})
	return runs
}

func overlapInHeight(a, b Box) bool { return a.Top < b.Bottom && b.Top < a.Bottom }

// standApart tells columns from a table that is drawn by columns or by tall cells, and from a form whose values come last.
func standApart(left, right []row, rows, runs int) bool {
	const longRun, longList = 5, 12
	lines, fewer := len(left)+len(right), min(len(left), len(right))
	isLevel := float64(lines-rows) > 0.8*float64(fewer)
	switch {
	case hasGrid(left) || hasGrid(right):
		return true
	case fewer < 2 || runs > 3 && lines < longRun*runs:
		return false
	case isProse(left) && isProse(right):
		return true
	case !isLevel:
		return fewer > 2 || isProse(left) || isProse(right)
	case areValues(left) || areValues(right):
		return false
	}
	return fewer >= longList || isProse(left) && runsOn(left) || isProse(right) && runsOn(right) && fewer*3 > len(right)*2
}

func hasGrid(rows []row) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return r.pieces[0].grid != nil })
}

// areValues holds where most lines are figures, single words or labels.
func areValues(rows []row) bool {
	return 2*count(rows, func(r row) bool {
		words := r.words()
		last, _ := utf8.DecodeLastRuneInString(words[len(words)-1].Text)
		return r.pieces[0].isFigure() || last == ':' || len(words) == 1 && r.width() < proseWidth/2*r.size
	}) > len(rows)
}

// isProse holds where most lines are long and unbroken.
func isProse(rows []row) bool {
	return len(rows) >= 2 && 2*count(rows, func(r row) bool {
		return slices.ContainsFunc(r.pieces, func(p *piece) bool { return p.width() >= proseWidth*r.size && p.width() > 0.6*r.width() }) ||
			len(r.words()) > 4 && count(r.pieces, (*piece).isFigure) == 0 && widestGap(r) < 1.5*r.size
	}) > len(rows)
}

func widestGap(r row) (widest float64) {
	for i := 1; i < len(r.pieces); i++ {
		widest = max(widest, r.pieces[i].Left-r.pieces[i-1].Right)
	}
	return widest
}

// runsOn holds where sentences go on from line to line, as they do not in a table of long cells.
func runsOn(rows []row) bool {
	bounds, carried := boundsOf(piecesIn(rows)), 0
	for i := 1; i < len(rows); i++ {
		if above := rows[i-1]; above.width() > 0.7*bounds.width() && !above.isCode() && !startsSentence(rows[i].words()) {
			carried++
		}
	}
	return carried > 0 && 4*carried >= len(rows)
}
