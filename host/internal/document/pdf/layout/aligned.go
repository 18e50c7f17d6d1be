package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// rowGap is the most between the baselines of two rows of one table.
	rowGap = 3.2
	// cellGap is wider than any space in a justified line.
	cellGap    = 1.5
	maxColumns = 60
)

// alignedTable returns the table without upright rules that rows start with, or nil.
// It is read in the columns of carried, the last table of the page before, if it fits them.
func alignedTable(rows []row, levels []Box, carried *table) *table {
	if !hasCells(rows[0]) {
		return nil
	}
	// A run that is no table as a whole may start with one, above a paragraph or a table of another shape.
	for end := runOfCells(rows); end >= 2; end = lastBreak(rows[:end]) {
		if carried != nil && carried.columnsFit(rows[:end]) {
			return newAligned(rows[:end], carried.columns, levels, carried.header)
		}
		if columns := columnsOf(rows[:end]); isAligned(rows[:end], columns) && !isFormula(rows[:end]) {
			return newAligned(rows[:end], columns, levels, nil)
		}
	}
	return nil
}

func newAligned(rows []row, columns, levels []Box, header []string) *table {
	t := &table{columns: columns, levels: levels, header: header}
	t.columnOf = func(p *piece) int { return nearestColumn(columns, p.Box) }
	for _, r := range rows {
		var pieces []*piece
		for _, p := range r.pieces {
			pieces = append(pieces, splitBetween(columns, p)...)
		}
		t.lines = append(t.lines, newRow(pieces))
	}
	return t
}

func hasCells(r row) bool {
	return len(r.pieces) > 1 && len(r.pieces) <= maxColumns && !r.isCode() && !hasLeader(r) && !isJustified(r)
}

// isJustified holds for a line of prose whose spaces were stretched, all alike.
func isJustified(r row) bool {
	words := r.words()
	if widestGap(r) > cellGap*r.size || len(words) < 4 || 3*count(words, func(w Word) bool { return isFigure(w.Text) }) > len(words) {
		return false
	}
	var spaces []float64
	for i := 1; i < len(words); i++ {
		if isSpaceBetween(&words[i-1], &words[i]) {
			spaces = append(spaces, words[i].Left-words[i-1].Right)
		}
	}
	return median(spaces, func(space float64) float64 { return space }) > 0.4*r.size
}

// runOfCells counts the rows that may be one table: those with several cells, and the wrapped lines and subheadings among them.
func runOfCells(rows []row) int {
	end, last, isSeam := 1, rows[0], false
	for i := 1; i < len(rows); i++ {
		r, above := rows[i], rows[i-1]
		if r.pieces[0].grid != nil || r.baseline-above.baseline > rowGap*max(r.size, above.size) || r.size > 1.3*last.size || hasLeader(r) {
			break
		}
		if hasCells(r) {
			if (isSeam || isWiderStep(rows[:i+1])) && !goesOnWith(rows[:end], r) {
				break
			}
			end, last, isSeam = i+1, r, false
			continue
		}
		staysInCell := r.Left > last.pieces[0].Right || r.Right < last.pieces[1].Left
		if !staysInCell && (i > end || r.width() > 0.7*last.width()) || i-end > 2 {
			break
		}
		isSeam = isSeam || !staysInCell || isWiderStep(rows[:i+1])
		if staysInCell && i == end && r.baseline-above.baseline < 1.5*r.size {
			end = i + 1
		}
	}
	return end
}

// isWiderStep reports whether the last row stands further from the one before than the rows so far do.
func isWiderStep(rows []row) bool {
	last, widest := len(rows)-1, 1.7*rows[0].size
	for i := 1; i < last; i++ {
		widest = max(widest, rows[i].baseline-rows[i-1].baseline)
	}
	return last > 1 && rows[last].baseline-rows[last-1].baseline > 1.25*widest
}

// goesOnWith reports whether a row after a gap or a subheading has its cells where the rows above have theirs.
func goesOnWith(rows []row, next row) bool {
	above := piecesIn(rows)
	fitting := count(next.pieces[1:], func(p *piece) bool {
		return slices.ContainsFunc(above, func(other *piece) bool { return isFlush(p, other) || len(rows) <= 2 && p.shared(other.Box) > 0 })
	})
	return 2*fitting >= len(next.pieces)-1
}

// lastBreak is the end of the rows above the widest gap between them, or 0 if they are evenly spaced.
func lastBreak(rows []row) (end int) {
	var steps []float64
	for i := 1; i < len(rows); i++ {
		steps = append(steps, rows[i].baseline-rows[i-1].baseline)
	}
	if widest := slices.Max(steps); widest > 1.2*slices.Min(steps) {
		return slices.Index(steps, widest) + 1
	}
	return 0
}

// columnsOf lets the fullest rows say where the columns are, so that a cell that spans two does not join them.
func columnsOf(rows []row) []Box {
	fullest := slices.Clone(rows)
	slices.SortStableFunc(fullest, func(a, b row) int { return len(b.pieces) - len(a.pieces) })
	var columns []Box
	for _, r := range fullest {
		for _, p := range r.pieces {
			switch first, n := touched(columns, p.Box); {
			case n == 0 && len(r.pieces) > 1:
				columns = slices.Insert(columns, first, p.Box)
			case n == 1:
				columns[first] = columns[first].Union(p.Box)
			}
		}
	}
	return joinHeadings(joinStrays(columns, rows), rows)
}

// touched returns the columns that a box overlaps, or the place for a new one.
func touched(columns []Box, box Box) (first, n int) {
	for first < len(columns) && columns[first].Right <= box.Left {
		first++
	}
	for first+n < len(columns) && columns[first+n].Left < box.Right {
		n++
	}
	return first, n
}

func nearestColumn(columns []Box, box Box) int {
	if first, n := touched(columns, box); n > 0 {
		return first
	}
	return slices.Index(columns, slices.MaxFunc(columns, func(a, b Box) int { return cmp.Compare(a.shared(box), b.shared(box)) }))
}

// joinStrays undoes a column that a wide space in one cell made: more rows run across its gutter than stop at it.
func joinStrays(columns []Box, rows []row) []Box {
	for i := len(columns) - 1; i > 0; i-- {
		across, within := 0, 0
		for _, p := range piecesIn(rows) {
			switch first, n := touched(columns, p.Box); {
			case first < i && first+n > i && len(splitBetween(columns, p)) == 1:
				across++
			case first == i:
				within++
			}
		}
		if across > within {
			columns = slices.Replace(columns, i-1, i+1, columns[i-1].Union(columns[i]))
		}
	}
	return columns
}

// joinHeadings gives a heading that is set left the figures that are set right in its column, though the two do not overlap.
func joinHeadings(columns []Box, rows []row) []Box {
	isIn := func(pieces []*piece, i int) bool {
		return slices.ContainsFunc(pieces, func(p *piece) bool { return p.shared(columns[i]) > 0 })
	}
	head, body := rows[0].pieces, piecesIn(rows[1:])
	for i := 0; i < len(columns); i++ {
		if !isIn(head, i) || isIn(body, i) {
			continue
		}
		for _, other := range []int{i + 1, i - 1} {
			if other >= 0 && other < len(columns) && !isIn(head, other) {
				i = min(i, other)
				columns = slices.Replace(columns, i, i+2, columns[i].Union(columns[i+1]))
				break
			}
		}
	}
	return columns
}

// splitBetween parts cells that stand so close that they were taken for one.
func splitBetween(columns []Box, p *piece) []*piece {
	first, n := touched(columns, p.Box)
	for i := 1; n > 1 && i < len(p.words); i++ {
		before, word, next := &p.words[i-1], &p.words[i], columns[first+1]
		isApart := word.Left-before.Right > 0.45*p.size || isFigure(word.Text) && isSpaceBetween(before, word)
		if isApart && before.Right < next.Left && word.Left > next.Left-p.size && word.Right > next.Left {
			return append([]*piece{newPiece(p.words[:i:i])}, splitBetween(columns, newPiece(p.words[i:]))...)
		}
	}
	return []*piece{p}
}

func isFlush(a, b *piece) bool {
	slack := 0.3 * a.size
	return math.Abs(a.Left-b.Left) < slack || math.Abs(a.Right-b.Right) < slack || math.Abs(a.centre()-b.centre()) < slack
}

// isAligned holds where the cells after the first line up with others in their column, which gaps in prose and formulas do not.
func isAligned(rows []row, columns []Box) bool {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return len(r.pieces) < 2 })
	if len(columns) < 2 || len(rows) < 2 {
		return false
	}
	inColumn := make([][]*piece, len(columns))
	cells, spanning := 0, 0
	for _, r := range rows {
		for i, p := range r.pieces {
			if first, n := touched(columns, p.Box); n > 1 && len(splitBetween(columns, p)) == 1 {
				spanning++
			} else if n > 0 && i > 0 {
				inColumn[first], cells = append(inColumn[first], p), cells+1
			}
		}
	}
	flush := 0
	for _, column := range inColumn {
		flush += count(column, func(p *piece) bool {
			return slices.ContainsFunc(column, func(other *piece) bool { return other != p && isFlush(p, other) })
		})
	}
	if len(rows) == 2 && (len(columns) < 3 || widestGap(rows[0]) < cellGap*rows[0].size) {
		return false
	}
	// A header is often set otherwise than its column.
	return 2*flush >= cells-len(rows[0].pieces)+1 && flush >= 2 && 4*spanning <= cells
}

// isFormula holds for displayed maths, whose fractions and limits crowd between its lines.
func isFormula(rows []row) bool {
	crowded := 0
	for i := 1; i < len(rows); i++ {
		if rows[i].baseline-rows[i-1].baseline < 0.85*max(rows[i].size, rows[i-1].size) {
			crowded++
		}
	}
	return 2*crowded >= len(rows)-1 && slices.ContainsFunc(rows, func(r row) bool { return strings.ContainsAny(rawText(r.words()), "=∑∫≤≥") })
}

// columnsFit reports whether rows go on with the table on a new page, without a header of their own.
func (t *table) columnsFit(rows []row) bool {
	if t.header == nil || len(t.columns) < 3 || looksLikeHeader(rows[0]) {
		return false
	}
	return !slices.ContainsFunc(rows, func(r row) bool {
		previous := -1
		return slices.ContainsFunc(r.pieces, func(p *piece) bool {
			first, n := touched(t.columns, p.Box)
			misfits := n != 1 || first == previous
			previous = first
			return misfits
		})
	})
}
