package wall

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

// maxPlaceholder is the most bytes of text that a placeholder has.
const maxPlaceholder = 120

var (
	waitingText  = lazy.Regexp("(?i)" + signs.WaitingText)
	templateSlot = lazy.Regexp(`^\{\{[^{}]+\}\}$`)
	headings     = htmltree.NewSet("h1 h2 h3 h4 h5 h6")
	// In these, "Loading" is the subject and no placeholder.
	literal    = htmltree.NewSet("h1 h2 h3 h4 h5 h6 a pre code kbd samp label")
	containers = htmltree.NewSet("div section ul ol dl table")
	// The id of one of these is made from its words, so it says what the page is about and not what the element does.
	anchors = htmltree.NewSet("h1 h2 h3 h4 h5 h6 a dt section")
)

// IsUnfilled reports whether a part of the page is a placeholder that its scripts may fill.
func (s Shape) IsUnfilled() bool { return s.scripted && s.unfilled }

// MayHideText reports whether style sheets or scripts have a say in which of the page's text is shown.
func (s Shape) MayHideText() bool { return s.styled || s.scripted }

// IsScripted reports whether scripts or frames could add to the page.
func (s Shape) IsScripted() bool { return s.scripted }

// HasAnchor reports whether a fragment names an element of the page. Some sites put a prefix before their ids.
func HasAnchor(page []byte, fragment string) bool {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		name, more := tokens.TagName()
		for isLink := string(name) == "a"; more; {
			var key, value []byte
			key, value, more = tokens.TagAttr()
			names := string(key) == "id" || isLink && string(key) == "name"
			if names && (string(value) == fragment || strings.HasSuffix(string(value), "content-"+fragment)) {
				return true
			}
		}
	}
	return false
}

// blankScanner looks in a page's content for a placeholder: words that ask to wait, a busy region, a table with a head
// and no rows, or a section with nothing in it but an empty box.
type blankScanner struct {
	found          bool
	literal, table region
	// lastTag is the tag that has just opened.
	lastTag           string
	hasHead, hasCells bool
	section           sectionState
}

// sectionState is what has come since the last heading.
type sectionState int

const (
	sectionFilled sectionState = iota
	sectionEmpty
	sectionInBox // only the start of a box that a script could find by its id, and that may hold a subsection
	sectionBoxed // only such a box, which has ended
)

func (b *blankScanner) startTag(tag string, attribute func(string) string, inContent bool) {
	b.lastTag = tag
	b.literal.start(tag, literal[tag])
	if !inContent {
		if tag != "script" {
			b.section = sectionFilled
		}
		return
	}
	b.found = b.found || attribute("aria-busy") == "true" || loadsItself(tag, attribute) || isLongList(tag, attribute)
	if tag == "table" && !b.table.open() {
		b.hasHead, b.hasCells = false, false
	}
	b.table.start(tag, tag == "table")
	b.hasHead, b.hasCells = b.hasHead || tag == "th", b.hasCells || tag == "td"
	switch {
	case headings[tag]:
		b.endSection()
	case b.section == sectionEmpty && containers[tag] && attribute("id") != "":
		b.section = sectionInBox
	case !containers[tag]:
		b.section = sectionFilled
	}
}

// isLongList reports whether an element is, or ends, a list of which the server may have sent only the start.
func isLongList(tag string, attribute func(string) string) bool {
	names := attribute("class")
	if !anchors[tag] {
		names += " " + attribute("id")
	}
	return attribute("role") == "feed" || attribute("aria-rowcount") != "" ||
		strings.Contains(names, "sentinel") || strings.Contains(names, "infinite-scroll")
}

// loadsItself reports whether an element names the address from which its content comes when the page loads.
func loadsItself(tag string, attribute func(string) string) bool {
	if strings.HasSuffix(tag, "-frame") || strings.HasSuffix(tag, "-fragment") {
		return attribute("src") != ""
	}
	trigger := attribute("hx-trigger")
	return strings.Contains(trigger, "load") || strings.Contains(trigger, "revealed")
}

func (b *blankScanner) endTag(tag string) {
	b.lastTag = ""
	b.literal.end(tag)
	if b.table.end(tag) && b.hasHead && !b.hasCells {
		b.found = true
	}
	if b.section == sectionInBox && containers[tag] {
		b.section = sectionBoxed
	}
	switch {
	case headings[tag]:
		b.section = sectionEmpty
	case tag == "main" || tag == "article" || tag == "section":
		b.endSection()
	}
}

func (b *blankScanner) endSection() {
	b.found = b.found || b.section == sectionBoxed
	b.section = sectionFilled
}

func (b *blankScanner) addText(text []byte) {
	if len(text) == 0 {
		return
	}
	b.section = sectionFilled
	if b.found || b.literal.open() || len(text) > maxPlaceholder {
		return
	}
	// Elsewhere a bare "Loading" may be a ship's state or a word in bold.
	isMeant := b.lastTag == "div" || b.lastTag == "p" || bytes.HasSuffix(text, []byte("…")) || bytes.HasSuffix(text, []byte("..."))
	b.found = isMeant && waitingText.Match(text) || templateSlot.Match(text)
}
