package markdown

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

const (
	// leastDefinition is the mean length, in bytes, from which a list's entries are sections and not values.
	leastDefinition = 60
	maxTerm         = 600
)

// signature is a name with its parameters, as in "open(path, mode)", "class Path(*parts)" or "fn len(&self) -> usize".
var signature = lazy.Regexp(`^[^()]*[\w>\]]\(.*\)`)

// isGlossary reports whether a <dl> explains its terms, as a manual's does. Other lists only label values.
func isGlossary(list *html.Node) bool {
	terms, size := 0, 0
	for n := range entriesOf(list) {
		switch htmltree.Tag(n) {
		case "dt":
			if _, short := htmltree.ShortText(n, maxTerm); !short || htmltree.Find(n, htmltree.IsHeading) != nil {
				return false
			}
			if htmltree.Tag(dom.PrevSiblingElement(n)) != "dt" {
				terms++
			}
			// An API's entry may have a one-line description.
			if htmltree.HasAttr(n, "id") && htmltree.ClassContains(n, "sig") {
				size += leastDefinition
			}
		case "dd":
			if definition, short := htmltree.ShortText(n, 8*leastDefinition); short {
				size += len(definition)
			} else {
				size += 8 * leastDefinition
			}
		}
	}
	return terms > 0 && size >= terms*leastDefinition
}

// entriesOf yields a list's terms and definitions, which a <div> may group.
func entriesOf(list *html.Node) func(yield func(*html.Node) bool) {
	return func(yield func(*html.Node) bool) {
		for child := range list.ChildNodes() {
			if htmltree.Tag(child) != "div" {
				if !yield(child) {
					return
				}
				continue
			}
			for inner := range child.ChildNodes() {
				if !yield(inner) {
					return
				}
			}
		}
	}
}

// glossary makes each term a heading, so that it enters the outline and stays with its definition.
func (s *simplifier) glossary(list, to *html.Node, in scope) {
	outer := s.level
	level := min(max(outer, 1)+1, 6)
	in.termLevel = level
	var entries []*html.Node
	for n := range entriesOf(list) {
		entries = append(entries, n)
	}
	var heading *html.Node
	for _, n := range entries {
		if n.Type == html.TextNode && !htmltree.IsText(n) {
			continue
		}
		n.Parent.RemoveChild(n)
		if htmltree.Tag(n) != "dt" {
			heading, s.level = nil, level
			s.node(n, to, in)
			continue
		}
		// Terms in a row, such as -n and --dry-run, share their definition.
		if heading == nil {
			heading = add(to, "h"+strconv.Itoa(level))
		} else {
			if last := heading.LastChild; last != nil && last.Type == html.TextNode {
				last.Data = strings.TrimRightFunc(last.Data, unicode.IsSpace)
			}
			heading.AppendChild(htmltree.NewText(", "))
		}
		s.title(n, heading, in)
	}
	s.level = outer
}

// title fills a heading. A signature becomes one span of code, without the links on its types.
func (s *simplifier) title(n, heading *html.Node, in scope) {
	in.inLine, in.inHeading, in.inStrong = true, true, true
	if isSignature(n) {
		for _, link := range findLinks(n) {
			if isPermalink(link) || isSourceLink(link) {
				link.Parent.RemoveChild(link)
			}
		}
		if code := text.OneLine(cleanCode(htmltree.Text(n))); code != "" {
			literal(heading, n, codeSpan(code))
		}
		return
	}
	s.children(n, heading, in)
}

func isSignature(n *html.Node) bool {
	if htmltree.HasClass(n, "sig") || htmltree.ClassContains(n, "signature", "code-header") {
		return true
	}
	words, short := htmltree.ShortText(n, maxTerm)
	// Prose puts a space before a bracket.
	return short && n.Data == "dt" && signature.MatchString(words)
}

func isSourceLink(link *html.Node) bool {
	label, _ := htmltree.ShortText(link, 10)
	return label == "[source]" || label == "[src]"
}

func findLinks(n *html.Node) (links []*html.Node) {
	for inner := range n.Descendants() {
		if htmltree.Tag(inner) == "a" {
			links = append(links, inner)
		}
	}
	return links
}
