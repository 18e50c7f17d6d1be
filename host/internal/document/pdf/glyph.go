package pdf

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf16"
)

// glyph is one character as it is drawn.
type glyph struct {
	char rune
	// index is its place in PDFium's text page.
	index   int
	box     rectangle
	setting *setting
	// spaced means that a space comes before it.
	spaced bool
	// mixed means that its line has right-to-left letters.
	mixed bool
}

type textPage struct {
	handle handle
	// fonts is by address, which PDFium may use again once the page is closed.
	fonts map[handle]font
	// headings has the level of each piece of marked content that is tagged as a heading.
	headings map[int]int
}

// lineEndHyphen is what PDFium makes of a hyphen at the end of a line.
const lineEndHyphen = 2

// glyphsOf reuses the room of the page before.
func (d *document) glyphsOf(t *textPage) []glyph {
	var (
		unicodeAt, objectAt, boxAt = d.function("FPDFText_GetUnicode"), d.function("FPDFText_GetTextObject"), d.function("FPDFText_GetLooseCharBox")

		glyphs  = d.glyphs[:0]
		object  handle
		current *setting
		spaced  bool
	)
	for i := range d.integer("FPDFText_CountChars", t.handle) {
		char := rune(d.invoke(unicodeAt, t.handle, handle(i)))
		if char == ' ' || char == '\r' || char == '\n' || char == '\t' || char >= 0xa0 && unicode.IsSpace(char) {
			// On a page of narrow columns PDFium may end a line after every letter.
			spaced = spaced || char != '\r' && char != '\n'
			continue
		}
		if last := len(glyphs) - 1; last >= 0 && utf16.IsSurrogate(char) && utf16.IsSurrogate(glyphs[last].char) {
			glyphs[last].char = utf16.DecodeRune(glyphs[last].char, char)
			continue
		}
		if char == lineEndHyphen && d.integer("FPDFText_IsHyphen", t.handle, handle(i)) == 1 {
			char = '-'
		}
		if next := handle(uint32(d.invoke(objectAt, t.handle, handle(i)))); next != object && next != 0 {
			if s := d.settingOf(t, next, i); current == nil || s != *current {
				current = &s
			}
			object = next
		}
		if current != nil {
			d.invoke(boxAt, t.handle, handle(i), d.out)
			glyphs, spaced = append(glyphs, glyph{char: char, index: i, box: d.outRectangle(), setting: current, spaced: spaced}), false
		}
	}
	d.glyphs = glyphs
	sizeDrawnFonts(glyphs)
	glyphs = joinAccents(glyphs)
	turnVerticalWriting(glyphs)
	orderByPlace(glyphs)
	return glyphs
}

// sizeDrawnFonts judges a font by the width of its letters where its stated size means nothing.
func sizeDrawnFonts(glyphs []glyph) {
	widths := map[handle][]float64{}
	for _, g := range glyphs {
		if g.setting.isDrawn {
			box := g.setting.turn.box(g.box)
			widths[g.setting.font] = append(widths[g.setting.font], box.Right-box.Left)
		}
	}
	sizes := map[handle]float64{}
	for font, all := range widths {
		slices.Sort(all)
		sizes[font] = math.Round(2 * all[len(all)*6/10])
	}
	for _, g := range glyphs {
		if size := sizes[g.setting.font]; g.setting.isDrawn && size > 3*g.setting.Size {
			g.setting.Size = size
		}
		g.setting.Size = max(g.setting.Size, 1)
	}
}
