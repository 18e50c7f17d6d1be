package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"tabwire/host/internal/document/pdf/layout"
)

// letterGap is the widest gap within a word, in ems.
const letterGap = 0.2

// writing is the words of a page, by direction.
type writing struct {
	words [4][]layout.Word
	// chars counts all the characters, and garbled those that the font gives no meaning.
	chars, garbled int
}

func (d *document) writingOf(t *textPage, links []link) *writing {
	w := &writing{}
	glyphs := d.glyphsOf(t)
	for len(glyphs) > 0 {
		s := glyphs[0].setting
		box := s.turn.box(glyphs[0].box)
		address := linkAt(links, glyphs[0].box)
		n := 1
		for last := box; n < len(glyphs) && !glyphs[n].spaced && isSetAlike(s, glyphs[n].setting); n++ {
			next := s.turn.box(glyphs[n].box)
			isLevel := min(math.Abs(next.Bottom-last.Bottom), math.Abs(next.Top-last.Top)) < 0.4*s.Size || next.Top < last.Bottom && last.Top < next.Bottom && s.isDrawn
			if !isLevel || max(next.Left-box.Right, box.Left-next.Right) > letterGap*s.Size || linkAt(links, glyphs[n].box) != address {
				break
			}
			box, last = box.Union(next), next
		}
		baseline, spaced := d.baselineOf(t, glyphs[:n], box), glyphs[0].spaced
		asRead(glyphs[:n])
		text, garbled := d.spell(t, glyphs[:n])
		if w.chars, w.garbled = w.chars+n, w.garbled+garbled; text != "" {
			w.words[s.turn] = append(w.words[s.turn], layout.Word{
				Text: text, Left: box.Left, Right: box.Right, Baseline: baseline,
				Style: s.Style, Spaced: spaced, Link: address,
			})
		}
		glyphs = glyphs[n:]
	}
	return w
}

func isSetAlike(a, b *setting) bool { return a == b || a.Style == b.Style && a.turn == b.turn }

func (d *document) baselineOf(t *textPage, word []glyph, box layout.Box) float64 {
	first := word[max(slices.IndexFunc(word, func(g glyph) bool { return g.char < 0x300 || !isMark(g.char) }), 0)]
	if first.setting.isVertical {
		return (box.Top+box.Bottom)/2 + 0.3*first.setting.Size
	}
	d.call("FPDFText_GetCharOrigin", t.handle, handle(first.index), d.out, d.out+8)
	_, y := first.setting.turn.upright(point{d.outDouble(0), d.outDouble(1)})
	return y
}

// texCodes are where TeX's bitmap fonts, which name no characters, keep their ligatures and dashes.
var texCodes = map[rune]string{
	0x0b: "ff", 0x0c: "fi", 0x0e: "ffi", 0x0f: "ffl", 0x1b: "ff", 0x1c: "fi", 0x1d: "fl", 0x1e: "ffi", 0x1f: "ffl",
	0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—",
}

func (d *document) spell(t *textPage, glyphs []glyph) (word string, garbled int) {
	var text strings.Builder
	for _, g := range glyphs {
		switch char := g.char; {
		case ' ' < char && char < 0x7f:
			text.WriteByte(byte(char))
		case g.setting.isDrawn && texCodes[char] != "":
			text.WriteString(texCodes[char])
		case char == 0xad:
			text.WriteByte('-')
		case unicode.IsControl(char) || char >= 0xfffd && char <= 0xffff:
			garbled++
		case 0xfb00 <= char && char <= 0xfefc || 0x2e80 <= char && char <= 0x2fdf: // presentation forms and radicals, which a search would miss
			text.WriteString(norm.NFKC.String(string(char)))
		default:
			if text.WriteRune(char); unicode.Is(unicode.Co, char) && len(glyphs) > 1 {
				garbled++
			}
		}
	}
	// Without a map PDFium gives the glyphs' numbers, which look like letters.
	if len(glyphs) > 2 && !glyphs[0].setting.isDrawn && d.integer("FPDFText_HasUnicodeMapError", t.handle, handle(glyphs[0].index)) == 1 {
		garbled = len(glyphs)
	}
	return text.String(), garbled
}
