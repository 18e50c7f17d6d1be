package search

import (
	"cmp"
	"fmt"
	"strings"

	"tabwire/host/internal/text"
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
	lines := []string{fmt.Sprintf("%d. %s", position, text.ClipWords(result.Title, maxTitle)), result.URL}
	if result.Opaque {
		lines[1] += " (redirects to " + cmp.Or(result.Site, "the result") + ")"
	}
	if result.Snippet != "" && snippetLength > 0 {
		lines = append(lines, text.ClipWords(result.Snippet, snippetLength))
	}
	return strings.Join(lines, "\n")
}

// String gives one line of a debug log.
func (a Attempt) String() string {
	if a.Route == "" {
		return a.Engine + ": " + a.Detail
	}
	return fmt.Sprintf("%s by %s, %d ms: %s", a.Engine, a.Route, a.Millis, a.Detail)
}
