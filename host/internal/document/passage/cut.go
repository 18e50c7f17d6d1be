package passage

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Window is the part of a document from Start to End. The document was cut if End is less than Total.
type Window struct {
	// Text is verbatim, except that a code fence cut in two is closed and reopened, and a table repeats its header.
	Text              string
	Start, End, Total int
}

// Cut returns as much of md from offset on as fits in maxChars, or all of it for 0. It ends between blocks unless
// a block is itself too large. Cutting again at End continues with nothing lost.
func Cut(md string, offset, maxChars int) Window {
	doc := document{md, parse(md)}
	total := utf8.RuneCountInString(md)
	offset = min(max(offset, 0), total)
	start := advance(md, 0, offset)
	text, end := doc.window(start, len(md), maxChars)
	return Window{Text: text, Start: offset, End: offset + utf8.RuneCountInString(md[start:end]), Total: total}
}

// Split returns the texts of the successive windows that cover md.
func Split(md string, maxChars int) []string {
	doc := document{md, parse(md)}
	var parts []string
	for start := 0; start < len(md); {
		text, end := doc.window(start, len(md), maxChars)
		parts = append(parts, text)
		start = end
	}
	return parts
}

type document struct {
	md     string
	blocks []block
}

// window returns the text from start that fits the budget and where it ends, at stop or before.
func (d document) window(start, stop, budget int) (text string, end int) {
	if start >= stop {
		return "", stop
	}
	opener := d.openerAt(start, budget)
	end = stop
	room := budget - utf8.RuneCountInString(opener)
	if budget > 0 && stop-start > room && advance(d.md, start, room) < stop {
		end = d.boundary(start, room, budget)
	}
	return opener + d.md[start:end] + d.closerAt(end, budget), end
}

// boundary chooses where a window with room for so many characters ends.
func (d document) boundary(start, room, budget int) int {
	limit := advance(d.md, start, room)
	i := d.indexAt(limit)
	overflowing := d.blocks[i]

	// A heading stays with what it introduces, which may be a deeper heading.
	for i > 0 && d.blocks[i-1].introduces(d.blocks[i]) && d.blocks[i-1].start > start {
		i--
	}
	between := d.blocks[i].start
	fitsAlone := advance(d.md, overflowing.start, budget) >= overflowing.end
	if between > start && (fitsAlone || between-start > (limit-start)/2) {
		return between
	}

	if overflowing.repairable(budget) && overflowing.closer != "" {
		limit = advance(d.md, start, room-len("\n")-len(overflowing.closer))
	}
	from := max(start, overflowing.start)
	if overflowing.repairable(budget) {
		from = max(from, overflowing.bodyStart)
		// Leave the last line for the next window, which would otherwise begin with an empty fence.
		if limit >= overflowing.bodyEnd && from < overflowing.bodyEnd {
			_, size := utf8.DecodeLastRuneInString(d.md[:overflowing.bodyEnd])
			limit = overflowing.bodyEnd - size
		}
	}
	switch {
	case limit > from:
		return from + breakPoint(d.md[from:limit])
	case overflowing.start > start:
		return overflowing.start
	default:
		return advance(d.md, start, max(room/4, 1))
	}
}

// breakPoint returns the end of the last line in text; failing that, of a late sentence or word; failing that, of text.
func breakPoint(text string) int {
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		return i + 1
	}
	for _, separator := range []string{". ", "。", " "} {
		if i := strings.LastIndex(text, separator); i > len(text)/2 {
			return i + len(separator)
		}
	}
	return len(text)
}

func (d document) openerAt(at, budget int) string {
	b := d.blocks[d.indexAt(at)]
	// An offset chosen by the caller may fall on the closing line, which would then open a fence.
	if b.repairable(budget) && at >= b.bodyStart && (at < b.bodyEnd || at == b.bodyEnd && !isBlank(d.md[at:b.end])) {
		return b.opener
	}
	return ""
}

func (d document) closerAt(at, budget int) string {
	if at == len(d.md) {
		return ""
	}
	b := d.blocks[d.indexAt(at)]
	if b.closer == "" || !b.repairable(budget) || at < b.bodyStart || at >= b.bodyEnd {
		return ""
	}
	if d.md[at-1] != '\n' {
		return "\n" + b.closer
	}
	return b.closer
}

func (b block) introduces(next block) bool {
	return b.level > 0 && (next.level == 0 || next.level > b.level)
}

// repairable reports whether b has an opener and closer that leave half of the budget for content.
func (b block) repairable(budget int) bool {
	return b.opener != "" && (budget <= 0 || advance(b.opener, 0, budget/2-len(b.closer)-1) == len(b.opener))
}

// indexAt returns the index of the block that holds a position.
func (d document) indexAt(at int) int {
	return sort.Search(len(d.blocks), func(i int) bool { return d.blocks[i].end > at })
}

// advance returns the position so many characters after another, or the end of text.
func advance(text string, at, chars int) int {
	for i := range text[at:] {
		if chars <= 0 {
			return at + i
		}
		chars--
	}
	return len(text)
}
