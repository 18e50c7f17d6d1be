package layout

import (
	"slices"
	"strings"
)

// table is lines of text, and the columns that they fall into.
type table struct {
	lines    []row
	columns  []Box
	columnOf func(*piece) int
	// levels are the rules that may part its rows.
	levels []Box
	// header is set beforehand for a table that goes on from the page before.
	header []string
}

// cell is the lines in one cell, each from left to right.
type cell []row

func (c cell) isFilled() bool { return len(c) > 0 }

func (c cell) isFigure() bool {
	return len(c) > 0 && len(c[len(c)-1].pieces) == 1 && c[len(c)-1].pieces[0].isFigure()
}

func (t *table) cellsOf(line row) []cell {
	inColumn := make([][]*piece, len(t.columns))
	for _, p := range line.pieces {
		inColumn[t.columnOf(p)] = append(inColumn[t.columnOf(p)], p)
	}
	cells := make([]cell, len(t.columns))
	for i, pieces := range inColumn {
		if pieces != nil {
			cells[i] = cell{newRow(pieces)}
		}
	}
	return cells
}

// isRuled reports whether a rule parts two lines in a column.
func (t *table) isRuled(above, below row, column int) bool {
	return slices.ContainsFunc(t.levels, func(rule Box) bool {
		// An underline or a fraction's bar is shorter than its column.
		isUnderline := rule.middle() < above.baseline+0.2*above.size && rule.width() < above.width()+ruleSlack
		return above.baseline < rule.middle() && rule.middle() < below.baseline && !isUnderline && t.columns[column].shared(rule) > 0.8*t.columns[column].width()
	})
}

func (t *table) isRuledAbove(i int) bool {
	return slices.ContainsFunc(t.lines[i].pieces, func(p *piece) bool { return t.isRuled(t.lines[i-1], t.lines[i], t.columnOf(p)) })
}

// rows joins the lines that belong to one row of the table.
func (t *table) rows() [][]cell {
	// A writer that draws cell after cell comes back up within a row. One that draws column after column does so everywhere.
	ruled, drawnLate, latest := make([]bool, len(t.lines)), make([]bool, len(t.lines)), t.lines[0].last
	for i := 1; i < len(t.lines); i++ {
		ruled[i] = t.isRuledAbove(i)
		drawnLate[i] = slices.ContainsFunc(t.lines[i:], func(r row) bool { return r.first < latest })
		latest = max(latest, t.lines[i].last)
	}
	isTrue := func(b bool) bool { return b }
	byCell := count(drawnLate, isTrue) < len(t.lines)-2 || len(t.lines) <= 2
	everyRowRuled := count(ruled, isTrue) >= 2 && 5*count(ruled, isTrue) >= len(t.lines)

	var rows [][]cell
	for i, line := range t.lines {
		cells := t.cellsOf(line)
		if i > 0 && !ruled[i] {
			above := rows[len(rows)-1]
			isClose := line.baseline-t.lines[i-1].baseline < 1.6*line.size
			isPart := !cells[0].isFilled() || 2*count(cells, cell.isFilled) <= count(above, cell.isFilled)+1 && count(above, cell.isFilled) > 1
			goesOn := isClose && isPart && (everyRowRuled || t.wraps(above, cells))
			if (drawnLate[i] && byCell && !isDrawnAfter(above, cells) || goesOn) && !t.startsRow(above, cells) {
				for k := range above {
					above[k] = append(above[k], cells[k]...)
				}
				continue
			}
		}
		rows = append(rows, cells)
	}
	return rows
}

// startsRow holds where joining would run two records together: one figure would stand under another, or a rule is between them.
func (t *table) startsRow(above, below []cell) bool {
	for i, c := range above {
		if c.isFilled() && below[i].isFilled() && (c.isFigure() && below[i].isFigure() || t.isRuled(c[len(c)-1], below[i][0], i)) {
			return true
		}
	}
	return false
}

// isDrawnAfter holds where a line's first cell was drawn after the other cells above, so that it is not part of their row.
func isDrawnAfter(above, below []cell) bool {
	return above[0].isFilled() && below[0].isFilled() && slices.ContainsFunc(above[1:], func(c cell) bool { return c.isFilled() && c[0].first < below[0][0].first })
}

// wraps holds where a line only finishes cells that had run out of room.
func (t *table) wraps(above, below []cell) bool {
	for i, c := range below {
		if len(c) == 0 {
			continue
		}
		if len(above[i]) == 0 || c.isFigure() && count(below, cell.isFilled) > 1 {
			return false
		}
		line, next := above[i][len(above[i])-1], c[0]
		if !isFull(line, next, t.columns[i].width()-line.size) || startsSentence(next.words()) && (i == 0 || line.width() < proseWidth*line.size) {
			return false
		}
	}
	return true
}

// looksLikeHeader keeps a first record from being taken for the names of the columns.
func looksLikeHeader(r row) bool {
	isYear := func(p *piece) bool {
		text := rawText(p.words)
		return len(text) == 4 && (strings.HasPrefix(text, "19") || strings.HasPrefix(text, "20"))
	}
	const mostWords = 6
	isSentence := func(p *piece) bool { return len(p.words) > mostWords || p.words[0].Monospaced }
	return r.isBold() || count(r.pieces, (*piece).isFigure) == count(r.pieces, isYear) && count(r.pieces, isSentence) == 0
}

var pipeEscapes = strings.NewReplacer("|", `\|`)

func (c cell) text() (text string) {
	for i, line := range c {
		if i == 0 {
			text = lineText(line.words())
		} else {
			text = joinWrapped(text, lineText(line.words()))
		}
	}
	return pipeEscapes.Replace(text)
}

func (t *table) markdown() string {
	var texts [][]string
	mirrored := isRightToLeft(t.lines)
	for _, cells := range t.rows() {
		line := make([]string, len(cells))
		for i, c := range cells {
			line[i] = c.text()
		}
		if mirrored {
			slices.Reverse(line)
		}
		texts = append(texts, line)
	}
	if t.header == nil && len(texts) > 1 && (looksLikeHeader(t.lines[0]) || t.isRuledAbove(1) && (len(t.lines) < 3 || !t.isRuledAbove(2))) {
		t.header, texts = texts[0], texts[1:]
	}
	header := t.header
	if header == nil {
		header = make([]string, len(t.columns))
	}
	var lines []string
	for _, line := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, texts) {
		lines = append(lines, "| "+strings.Join(line, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}
