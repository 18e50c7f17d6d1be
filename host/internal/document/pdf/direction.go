package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"tabwire/host/internal/document/pdf/layout"
)

// turnVerticalWriting finds upright characters that follow each other down the page, as in Japanese books.
func turnVerticalWriting(glyphs []glyph) {
	const shortestRun = 4
	goesDown := func(a, b *glyph) bool {
		if min(a.char, b.char) < 0x3000 || b.setting.turn != level {
			return false
		}
		above, below, size := level.box(a.box), level.box(b.box), max(a.setting.Size, b.setting.Size)
		drop := (below.Top + below.Bottom - above.Top - above.Bottom) / 2
		return below.Left < above.Right+size/2 && above.Left < below.Right+size/2 && math.Abs(below.Left-above.Left) < 0.7*size && size/3 < drop && drop < 1.45*size
	}
	inRuns := 0
	for start, end := 0, 0; start < len(glyphs); start = end {
		for end = start + 1; end < len(glyphs) && goesDown(&glyphs[end-1], &glyphs[end]); {
			end++
		}
		if end-start < shortestRun && (end-start < 2 || inRuns == 0) {
			continue
		}
		inRuns++
		vertical := *glyphs[start].setting
		vertical.turn, vertical.isVertical = downwards, true
		for i := start; i < end; i++ {
			glyphs[i].setting = &vertical
		}
	}
}

// tightSpace is the narrowest space in a right-to-left line, in ems.
const tightSpace = 0.11

// orderByPlace puts each line that has right-to-left letters in order from left to right. PDFium reverses some of its words and not others.
func orderByPlace(glyphs []glyph) {
	isLeftwards := func(g glyph) bool { return layout.IsRightToLeft(g.char) }
	if !slices.ContainsFunc(glyphs, isLeftwards) {
		return
	}
	for start, end := 0, 0; start < len(glyphs); start = end {
		t := glyphs[start].setting.turn
		span := t.box(glyphs[start].box)
		for end = start + 1; end < len(glyphs) && glyphs[end].setting.turn == t; end++ {
			box := t.box(glyphs[end].box)
			if middle := (box.Top + box.Bottom) / 2; !isMark(glyphs[end].char) && math.Abs(middle-(span.Top+span.Bottom)/2) > 0.7*glyphs[end].setting.Size {
				break
			}
		}
		if line := glyphs[start:end]; slices.ContainsFunc(line, isLeftwards) {
			sortLine(line, t)
		}
	}
}

func isMark(r rune) bool { return unicode.Is(unicode.Mn, r) }

// PDFium reverses the letters of a ligature, which suits this order, unless the ligature has a code of its own.
var codedLigatures = []string{"لا", "لأ", "لإ", "لآ", "الله"}

func sortLine(line []glyph, t turn) {
	for start, end := 0, 0; start < len(line); start = end {
		var letters []rune
		for end = start; end < len(line) && line[end].box == line[start].box; end++ {
			letters = append(letters, line[end].char)
		}
		if slices.Contains(codedLigatures, string(letters)) {
			slices.Reverse(line[start:end])
		}
	}
	centre := func(g glyph) float64 { return (t.box(g.box).Left + t.box(g.box).Right) / 2 }
	// A mark goes with the letter that it stands on.
	for i, mark := range line {
		if isMark(mark.char) {
			if at := slices.IndexFunc(line, func(g glyph) bool {
				return !isMark(g.char) && t.box(g.box).Left <= centre(mark) && centre(mark) <= t.box(g.box).Right
			}); at >= 0 {
				line[i].box = line[at].box
			}
		}
	}
	slices.SortStableFunc(line, func(a, b glyph) int {
		if a.box == b.box && isMark(a.char) != isMark(b.char) {
			if isMark(a.char) {
				return -1
			}
			return 1
		}
		return cmp.Compare(centre(a), centre(b))
	})
	edge := math.Inf(-1)
	for i, g := range line {
		line[i].mixed = true
		line[i].spaced, edge = t.box(g.box).Left-edge > tightSpace*g.setting.Size, max(edge, t.box(g.box).Right)
	}
}

// asRead turns a word from the order of its places to that of reading. Numbers and Latin letters in it still run rightwards.
func asRead(word []glyph) {
	if !word[0].mixed {
		return
	}
	defer faceBrackets(word)
	if !slices.ContainsFunc(word, func(g glyph) bool { return layout.IsRightToLeft(g.char) }) {
		return
	}
	slices.Reverse(word)
	runsRight := func(i int) bool {
		return i < len(word) && (unicode.IsDigit(word[i].char) || unicode.IsLetter(word[i].char) && !layout.IsRightToLeft(word[i].char))
	}
	for start := 0; start < len(word); start++ {
		end := start
		for runsRight(end) || end > start && runsRight(end+1) && strings.ContainsRune(".,:/-٫٬", word[end].char) {
			end++
		}
		slices.Reverse(word[start:end])
		start = end
	}
}

// faceBrackets goes by a bracket's place in its word, since writers differ on whether it is named for its shape or its meaning.
func faceBrackets(word []glyph) {
	const opening, closing = "([{«", ")]}»"
	first := slices.IndexFunc(word, func(g glyph) bool { return unicode.IsLetter(g.char) })
	for i, g := range word {
		from, to := []rune(closing), []rune(opening)
		if i > first {
			from, to = to, from
		}
		isAtEnd := i < first || first >= 0 && !slices.ContainsFunc(word[i:], func(g glyph) bool { return unicode.IsLetter(g.char) || unicode.IsDigit(g.char) })
		if at := slices.Index(from, g.char); at >= 0 && isAtEnd {
			word[i].char = to[at]
		}
	}
}
