package pdf

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var combining = map[rune]rune{
	'`': 0x300, '´': 0x301, 'ˆ': 0x302, '˜': 0x303, '¯': 0x304, '˘': 0x306, '˙': 0x307, '¨': 0x308, '˚': 0x30a, '˝': 0x30b, 'ˇ': 0x30c, '¸': 0x327, '˛': 0x328,
}

// joinAccents makes one letter of an accent and the letter that it is drawn over, as TeX's older fonts set them.
// PDFium sorts the parts of a line, so the two may be far apart in its order.
func joinAccents(glyphs []glyph) []glyph {
	const reach, joined = 120, -1
	for i, accent := range glyphs {
		if accent.char < '`' || accent.char > '˝' || 'a' <= accent.char && accent.char <= 'z' || combining[accent.char] == 0 {
			continue
		}
		box := accent.setting.turn.box(accent.box)
		x, y := (box.Left+box.Right)/2, box.Bottom-0.3*accent.setting.Size
		near := glyphs[max(i-reach, 0):min(i+reach, len(glyphs))]
		at := slices.IndexFunc(near, func(g glyph) bool {
			return combining[g.char] == 0 && unicode.IsLetter(g.char) && g.setting.turn.box(g.box).Contains(x, y)
		})
		if at < 0 {
			continue
		}
		letter := near[at].char
		if letter == 'ı' {
			letter = 'i'
		}
		if whole := norm.NFC.String(string([]rune{letter, combining[accent.char]})); utf8.RuneCountInString(whole) == 1 {
			near[at].char, _ = utf8.DecodeRuneInString(whole)
			glyphs[i].char = joined
			if i+1 < len(glyphs) {
				glyphs[i+1].spaced = accent.spaced
			}
		}
	}
	return slices.DeleteFunc(glyphs, func(g glyph) bool { return g.char == joined })
}
