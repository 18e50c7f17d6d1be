package layout

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/lazy"
)

// block is a table, a heading, or the lines of a paragraph or a listing.
type block struct {
	rows  []row
	table *table
	// measure is the extent of the column of text that it stands in.
	measure Box
	// level is set for a heading, and title for one that only a bookmark gives.
	level int
	title string
}

func blocksOf(rows []row, levels []Box, carried *table) []*block {
	var blocks []*block
	measure, leading := boundsOf(piecesIn(rows)), leadingOf(rows)
	for i := 0; i < len(rows); {
		if g := rows[i].pieces[0].grid; g != nil {
			blocks, i = append(blocks, &block{rows: rows[i : i+1], table: g.table()}), i+1
			continue
		}
		if t := alignedTable(rows[i:], levels, carried); t != nil {
			blocks, i, carried = append(blocks, &block{rows: rows[i : i+len(t.lines)], table: t}), i+len(t.lines), nil
			continue
		}
		if last := len(blocks) - 1; last >= 0 && blocks[last].table == nil && blocks[last].takes(rows[i], leading) {
			blocks[last].rows = append(blocks[last].rows, rows[i])
		} else {
			blocks = append(blocks, &block{rows: []row{rows[i]}, measure: measure})
		}
		i++
	}
	return blocks
}

// leadingOf is the usual step from one long line to the next.
func leadingOf(rows []row) float64 {
	var steps []float64
	for i := 1; i < len(rows); i++ {
		if above := rows[i-1]; above.width() > 2*proseWidth*above.size && !startsSentence(rows[i].pieces[0].words) {
			steps = append(steps, (rows[i].baseline-above.baseline)/above.size)
		}
	}
	return min(max(median(steps, func(step float64) float64 { return step }), 1.2), 2.4)
}

func headingTag(r row) int { return r.pieces[0].words[0].Heading }

func (b *block) takes(r row, leading float64) bool {
	above := b.rows[len(b.rows)-1]
	step := (r.baseline - above.baseline) / max(r.size, above.size)
	isClose := step < 1.18*leading
	switch {
	case headingTag(above) != headingTag(r):
		return false
	case b.isCode() && r.isCode():
		return step < 4*leading && math.Abs(r.size-above.size) < 0.15*r.size
	case b.isCode() || r.isCode():
		// A line of prose may happen to be one long name.
		return isClose && !b.isCode() && isFull(above, r, b.measure.width()) && math.Abs(r.Left-above.Left) < r.size
	case math.Abs(r.size-above.size) > 0.08*r.size:
		return false
	case above.isBold() != r.isBold():
		return isClose && isFull(above, r, b.measure.width()) && !startsSentence(r.words())
	}
	isIndented := r.Left-above.Left > 0.8*r.size && r.Left-above.Left < 4*r.size && !isFull(above, r, b.measure.Right-above.Left) &&
		startsSentence(r.words()) && !isMarker(above.words()[0].Text)
	return isClose && !isIndented
}

func (b *block) isCode() bool { return b.table == nil && len(b.rows) > 0 && b.rows[0].isCode() }

// isFull reports whether a line had no room left for the first word of the next.
func isFull(line, next row, width float64) bool {
	word := inReadingOrder(next.words())[0]
	needed := word.Right - word.Left
	if isUnspaced(firstRune(word.Text)) {
		needed = word.Size
	}
	return line.width()+needed+1.5*line.size > width
}

// What starts a line so would be read as a heading, a fence or the mark of a page.
var markdownStructure = lazy.Regexp("^(?:#{1,6}(?:\\s|$)|[>\\s]*(?:```|~~~)|[-=]+$|\\[Page \\d)")

// lines undoes the breaks that were made for lack of room, and keeps the others: they hold an address or a list together.
func (b *block) lines() []string {
	bounds := boundsOf(piecesIn(b.rows))
	isWide := bounds.width() > min(0.6*b.measure.width(), 2*proseWidth*b.rows[0].size)
	// In an index or a list, a line that happens to be long is still a line of its own.
	isList := len(b.rows) > 5 && 3*count(b.rows, func(r row) bool { return r.width() > 0.75*bounds.width() }) < len(b.rows)
	var lines []string
	for i, r := range b.rows {
		words := r.words()
		text := lineText(words)
		if i > 0 && isWide && (!isList || r.Left > b.rows[i-1].Left+r.size/2) && !isMarker(words[0].Text) && !hasLeader(b.rows[i-1]) && widestGap(r) < 2*cellGap*r.size {
			above := b.rows[i-1]
			room := bounds.Right - above.Left
			if leaning(words) < 0 {
				room = above.Right - bounds.Left
			}
			if isFull(above, r, room) && (above.width() > proseWidth*r.size || !startsSentence(words)) || !startsSentence(words) && above.width() > 0.75*room {
				lines[len(lines)-1] = joinWrapped(lines[len(lines)-1], text)
				continue
			}
		}
		if first, size := utf8.DecodeRuneInString(text); isBullet(string(first)) {
			text = "- " + strings.TrimSpace(text[size:])
		}
		lines = append(lines, text)
	}
	return lines
}

// oneLine is the block as a heading has it, without links.
func (b *block) oneLine() string {
	text := b.title
	for i, r := range b.rows {
		words := slices.Clone(r.words())
		for k := range words {
			words[k].Link = ""
		}
		if i == 0 {
			text = lineText(words)
		} else {
			text = joinWrapped(text, lineText(words))
		}
	}
	return text
}

func (b *block) markdown() string {
	switch {
	case b.table != nil:
		return b.table.markdown()
	case b.level > 0:
		return strings.Repeat("#", b.level) + " " + b.oneLine() + b.linksBelow()
	case b.isCode():
		return markdown.Fenced(b.code(), "") + b.linksBelow()
	}
	lines := b.lines()
	for i, line := range lines {
		if strings.ContainsAny(line[:min(len(line), 1)], "#>`~-=[") {
			lines[i] = markdownStructure.ReplaceAllString(line, `\$0`)
		}
	}
	return strings.Join(lines, "\n")
}

// linksBelow gives the addresses that a heading or a listing has no place for.
func (b *block) linksBelow() (text string) {
	shown := ""
	for _, r := range b.rows {
		for _, word := range r.words() {
			if word.Link == "" {
				continue
			}
			if shown == "" {
				shown = b.oneLine()
			}
			if address := markdown.Destination(word.Link, nil); address != "" && linked(shown+text, word.Link) != shown+text && !strings.Contains(text, address) {
				text += "\n<" + address + ">"
			}
		}
	}
	return text
}

// code puts each word back in its column.
func (b *block) code() string {
	const widest = 400
	margin := boundsOf(piecesIn(b.rows)).Left
	pitch := median(b.rows[0].words(), func(w Word) float64 { return (w.Right - w.Left) / float64(utf8.RuneCountInString(w.Text)) })
	pitch = min(max(pitch, 0.4*b.rows[0].size), 0.75*b.rows[0].size)
	var code strings.Builder
	for i, r := range b.rows {
		if i > 0 {
			code.WriteByte('\n')
			if r.baseline-b.rows[i-1].baseline > 1.7*r.size {
				code.WriteByte('\n')
			}
		}
		edge := margin
		words := r.words()
		for k, word := range words {
			spaces := int(min(math.Round((word.Left-edge)/pitch), widest))
			if k > 0 && spaces < 1 && word.Left-edge > 0.3*word.Size {
				spaces = 1
			}
			code.WriteString(strings.Repeat(" ", max(spaces, 0)) + word.Text)
			edge = word.Right
		}
	}
	return code.String()
}
