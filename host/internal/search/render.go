package search

import (
	"cmp"
	"fmt"
	"strings"
)

// Snippet lengths, in characters. A lean result with its title and URL comes to about 50 tokens.
const (
	LeanSnippet = 100
	FullSnippet = 500
)

const maxTitle = 120

// Entry renders the result at a position, counted from 1, with its snippet cut to a length.
// Its text is the web's, for the caller to mark as such.
func Entry(position int, result Result, snippetLength int) string {
	lines := []string{fmt.Sprintf("%d. %s", position, Shorten(result.Title, maxTitle)), result.URL}
	if result.Opaque {
		lines[1] += " (redirects to " + cmp.Or(result.Site, "the result") + ")"
	}
	if result.Snippet != "" && snippetLength > 0 {
		lines = append(lines, Shorten(result.Snippet, snippetLength))
	}
	return strings.Join(lines, "\n")
}

// Shorten cuts text to a length in characters, between words if it can, and marks the cut.
func Shorten(text string, length int) string {
	characters := []rune(text)
	if len(characters) <= length {
		return text
	}
	cut := string(characters[:length])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)*2/3 {
		cut = cut[:space]
	} else {
		cut = string(characters[:length-1])
	}
	return strings.TrimRight(cut, " ,;:.") + "…"
}

// String gives one line of a debug log.
func (a Attempt) String() string {
	if a.Route == "" {
		return a.Engine + ": " + a.Detail
	}
	return fmt.Sprintf("%s by %s, %d ms: %s", a.Engine, a.Route, a.Millis, a.Detail)
}
