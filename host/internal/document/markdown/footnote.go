package markdown

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

// footnotes gives the label of each link to a footnote, and of each footnote.
type footnotes struct {
	references, notes map[*html.Node]string
}

var noteLabel = lazy.Regexp(`^(?:\d{1,4}|[a-zA-Z]{1,2}|(?:[nN]ote|nb|n) ?\d{1,3}|[*†‡]{1,3})$`)

func findFootnotes(root *html.Node) footnotes {
	found := footnotes{references: map[*html.Node]string{}, notes: map[*html.Node]string{}}
	var links []*html.Node
	targets := map[string]*html.Node{}
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		if id := htmltree.Attr(n, "id"); id != "" {
			targets[strings.TrimPrefix(id, "user-content-")] = n
		}
		if n.Data == "a" && isNoteReference(n) {
			links = append(links, n)
		}
	}
	taken, referenceIDs := htmltree.Set{}, htmltree.Set{}
	for _, link := range links {
		text, _ := htmltree.ShortText(link, 16)
		label := strings.Trim(text, "[]() ")
		note := noteAt(targets[fragmentOf(link)])
		if note == nil || !noteLabel.MatchString(label) || referenceIDs[fragmentOf(link)] {
			continue
		}
		if found.notes[note] == "" {
			label = strings.ReplaceAll(label, " ", "-")
			for next := len(taken) + 1; taken[strings.ToLower(label)] || !isWordByte(label[0]); next++ {
				label = "n" + strconv.Itoa(next)
			}
			found.notes[note], taken[strings.ToLower(label)] = label, true
		}
		found.references[link] = found.notes[note]
		for _, n := range []*html.Node{link, link.Parent} {
			if id := htmltree.Attr(n, "id"); id != "" && (n == link || n.Data == "sup") {
				referenceIDs[strings.TrimPrefix(id, "user-content-")] = true
			}
		}
	}
	for note := range found.notes {
		removeBacklinks(note, referenceIDs, found.notes)
	}
	return found
}

func fragmentOf(link *html.Node) string {
	_, fragment, _ := strings.Cut(htmltree.Attr(link, "href"), "#")
	return strings.TrimPrefix(fragment, "user-content-")
}

func isNoteReference(link *html.Node) bool {
	return fragmentOf(link) != "" && !isBacklink(link) && (htmltree.Tag(link.Parent) == "sup" || htmltree.Tag(link.FirstChild) == "sup" ||
		htmltree.Attr(link, "role") == "doc-noteref" || htmltree.HasAttr(link, "data-footnote-ref") || htmltree.ClassContains(link, "footnote", "noteref"))
}

func isBacklink(n *html.Node) bool {
	return htmltree.ClassContains(n, "backlink", "backref", "footnote-back", "reversefootnote") || htmltree.Attr(n, "role") == "doc-backlink"
}

// noteAt returns the footnote that a link's target is, or begins.
func noteAt(target *html.Node) *html.Node {
	for range 3 {
		switch htmltree.Tag(target) {
		case "li", "p", "aside", "dd":
			return target
		case "div":
			if htmltree.ClassContains(target, "note") {
				return target
			}
			return nil
		case "a", "span", "sup":
			if previous := target.PrevSibling; previous != nil && (previous.Type != html.TextNode || htmltree.IsText(previous)) {
				return nil
			}
			target = target.Parent
		}
	}
	return nil
}

func removeBacklinks(parent *html.Node, referenceIDs htmltree.Set, notes map[*html.Node]string) {
	for n := range htmltree.Children(parent) {
		switch {
		case n.Type != html.ElementNode || notes[n] != "":
		case isBacklink(n), n.Data == "a" && referenceIDs[fragmentOf(n)], isNoteLabel(n):
			parent.RemoveChild(n)
		default:
			removeBacklinks(n, referenceIDs, notes)
		}
	}
}

// isNoteLabel reports whether n is the number with which a footnote opens.
func isNoteLabel(n *html.Node) bool {
	if !htmltree.HasClass(n, "label", "footnote-definition-label") {
		return false
	}
	label, short := htmltree.ShortText(n, 16)
	return short && noteLabel.MatchString(strings.Trim(label, "[](). "))
}

// footnote adds n if it is a footnote or a link to one.
func (s *simplifier) footnote(n, to *html.Node, in scope) bool {
	if label := s.notes.references[n]; label != "" && !in.inLink {
		literal(to, n, "[^"+label+"]")
		return true
	}
	if label := s.notes.notes[n]; label != "" && !in.inLine && !in.inCell && in.indent < maxIndent {
		in.indent++
		s.children(n, add(to, noteTag, "label", label), in)
		return true
	}
	return false
}
