package wall

import (
	"slices"
	"strings"
)

// names is an element's id and classes, in lower case. Every element is asked, and regular expressions are too slow for that.
type names string

// holds reports whether one of the parts is anywhere in the names.
func (n names) holds(parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(string(n), part) })
}

// has reports whether one of the words stands whole between the separators.
func (n names) has(separators string, words ...string) bool {
	for word := range strings.FieldsFuncSeq(string(n), func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

func (n names) isSpinner() bool {
	return n.holds(signs.SpinnerNameParts...) || n.has(" ", signs.SpinnerNames...)
}

func (n names) isFrame() bool {
	return n.holds("cookie", "consent") || n.has(" _-", "nav", "navbar", "menu", "footer", "sidebar")
}

func (n names) isBesideContent() bool {
	return n.holds("newsletter", "subscribe") || n.holds("footer", "sidebar") && sideName.MatchString(string(n))
}
