package office

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// look is the formatting that Markdown can show.
type look struct {
	bold, italic, struck, code bool
	script                     string // "sup", "sub" or ""
}

// span is a piece of a paragraph: text, or else a finished node.
type span struct {
	look
	text, link string
	node       *html.Node
}

func textOf(spans []span) string {
	var all strings.Builder
	for _, s := range spans {
		all.WriteString(s.text)
	}
	return all.String()
}

func isBlank(spans []span) bool {
	return !slices.ContainsFunc(spans, func(s span) bool { return s.node != nil || strings.TrimSpace(s.text) != "" })
}

// spans adds a paragraph's pieces, and joins those that look alike: editors split runs in the middle of words.
func (f *file) spans(to *html.Node, spans []span) {
	parent, link := to, ""
	for len(spans) > 0 {
		first, count := spans[0], 1
		for first.node == nil && count < len(spans) && spans[count].node == nil && spans[count].look == first.look && spans[count].link == first.link {
			count++
		}
		if first.link != link {
			if parent, link = to, first.link; link != "" {
				parent = f.add(to, "a", "href", link)
			}
		}
		if first.node != nil {
			f.attach(parent, first.node, 0)
		} else {
			f.say(f.wrap(parent, first.look), textOf(spans[:count]))
		}
		spans = spans[count:]
	}
}

func (f *file) wrap(to *html.Node, l look) *html.Node {
	if l.struck {
		to = f.add(to, "del")
	}
	if l.bold {
		to = f.add(to, "b")
	}
	if l.italic {
		to = f.add(to, "i")
	}
	if l.script != "" {
		to = f.add(to, l.script)
	}
	if l.code {
		to = f.add(to, "tt")
	}
	return to
}
