package markdown

import (
	"strings"
	"unicode"
)

// cleanCode removes control characters, which could drive a terminal, and the signs that the converter keeps for itself.
func cleanCode(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\ufdd0' || r == codeNewline {
			return -1
		}
		return r
	}, text)
}

// cleanProse also removes invisible characters and the glyphs of icon fonts, and makes all spaces plain.
func cleanProse(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Co, r), r == '\ufdd0', r == '\u00ad', r == '\u200b', r == '\ufeff':
			return -1
		}
		return r
	}, text)
}
