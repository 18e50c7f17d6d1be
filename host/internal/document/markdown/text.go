package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// boxLabel returns the text of a short inline element that a style sheet may well set apart from its neighbours.
func boxLabel(n *html.Node) string {
	if tag := htmltree.Tag(n); tag != "span" && tag != "a" && tag != "time" && tag != "small" {
		return ""
	}
	label, _ := htmltree.ShortText(n, 80)
	return label
}

// runTogether reports whether two labels look like separate words, as "Price" and "10" do, and not like parts of one.
func runTogether(left, right string) bool {
	last, lastSize := utf8.DecodeLastRuneInString(left)
	first, firstSize := utf8.DecodeRuneInString(right)
	if len(left) == lastSize || len(right) == firstSize {
		return false
	}
	return (unicode.IsLower(last) || unicode.IsDigit(last)) && unicode.IsUpper(first) || unicode.IsLetter(last) && unicode.IsDigit(first)
}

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
