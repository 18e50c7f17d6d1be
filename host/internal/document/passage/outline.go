package passage

import (
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/lazy"
)

// Heading is one line of an outline.
type Heading struct {
	Level  int
	Text   string // without link targets
	Offset int
}

// Outline lists the headings of a document in order. A line of code that looks like one is left out.
func Outline(md string) []Heading {
	var headings []Heading
	offset := 0
	for _, b := range parse(md) {
		if text := plainTitle(b.title); text != "" {
			headings = append(headings, Heading{Level: b.level, Text: text, Offset: offset})
		}
		offset += utf8.RuneCountInString(md[b.start:b.end])
	}
	return headings
}

var (
	link   = lazy.Regexp(`!?\[((?:\\.|[^\[\]\\])*)\]\((?:\\.|[^()\\]|\([^()]*\))*\)`)
	escape = lazy.Regexp(`\\([[:punct:]])`)
)

func plainTitle(title string) string {
	return strings.TrimSpace(plain(title))
}

// plain reduces links to their text and undoes backslash escapes.
func plain(md string) string {
	if strings.Contains(md, "](") {
		md = link.ReplaceAllString(md, "$1")
	}
	if strings.Contains(md, `\`) {
		md = escape.ReplaceAllString(md, "$1")
	}
	return md
}
