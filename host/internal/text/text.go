// Package text makes text from the web fit to show to a terminal and to a model: printable, marked, short, on one line.
package text

import (
	"strings"
	"unicode"
)

// Printable drops the characters that a terminal would obey, and those that hide or reorder text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		bidiOverride := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		invisibleTag := r >= 0xe0000 && r <= 0xe007f
		if unicode.IsControl(r) && r != '\n' && r != '\t' || bidiOverride || invisibleTag {
			return -1
		}
		return r // a byte that is not UTF-8 arrives here, and leaves, as U+FFFD
	}, text)
}
