// Package htmltree parses HTML of any depth and has the small tree operations that markdown and reader share.
package htmltree

import (
	"iter"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"tabwire/host/internal/text"
)

// Set is a set of names or words.
type Set map[string]bool

// NewSet returns the set of the space-separated words.
func NewSet(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Tag returns the name of an element, or "" for any other node and for nil.
func Tag(n *html.Node) string {
	if n == nil || n.Type != html.ElementNode {
		return ""
	}
	return n.Data
}

// Attr returns the value of an attribute, or "".
func Attr(n *html.Node, key string) string {
	return dom.GetAttributeOr(n, key, "")
}

// HasAttr reports whether the attribute is present, even if empty.
func HasAttr(n *html.Node, key string) bool {
	_, found := dom.GetAttribute(n, key)
	return found
}

// HasClass reports whether n has one of the classes.
func HasClass(n *html.Node, classes ...string) bool {
	for class := range strings.FieldsSeq(Attr(n, "class")) {
		if slices.Contains(classes, class) {
			return true
		}
	}
	return false
}

// ClassContains reports whether n's class attribute contains one of the lower-case parts, in any case.
func ClassContains(n *html.Node, parts ...string) bool {
	class := strings.ToLower(Attr(n, "class"))
	return class != "" && slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(class, part) })
}

var blocks = NewSet(`address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
	figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav noscript ol p pre search
	section summary table tbody td tfoot th thead tr ul`)

// IsBlock reports whether n starts a new line by default.
func IsBlock(n *html.Node) bool { return blocks[Tag(n)] }

// IsHeading reports whether n is one of h1 to h6.
func IsHeading(n *html.Node) bool { return dom.NameIsHeading(Tag(n)) }

// IsText reports whether n is a text node with more than white space.
func IsText(n *html.Node) bool {
	return n.Type == html.TextNode && strings.TrimSpace(n.Data) != ""
}

// Children yields n's children. The one yielded may be moved, removed or replaced.
func Children(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for child := n.FirstChild; child != nil; {
			next := child.NextSibling
			if !yield(child) {
				return
			}
			child = next
		}
	}
}

// Find returns the first node below n that matches, or nil.
func Find(n *html.Node, match func(*html.Node) bool) *html.Node {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if match(child) {
			return child
		}
		if found := Find(child, match); found != nil {
			return found
		}
	}
	return nil
}

// FindTag returns the first element below n with one of the names, or nil.
func FindTag(n *html.Node, names ...string) *html.Node {
	return Find(n, func(n *html.Node) bool { return slices.Contains(names, Tag(n)) })
}

// RawText returns the text in n as it is written.
func RawText(n *html.Node) string { return dom.CollectText(n) }

// Text returns the text in n on one line.
func Text(n *html.Node) string {
	var words strings.Builder
	for below := range n.Descendants() {
		if below.Type == html.TextNode {
			words.WriteString(below.Data)
		} else if Tag(below) == "br" || IsBlock(below) {
			words.WriteByte(' ')
		}
	}
	return text.OneLine(words.String())
}

// ShortText is Text for an element that may be a label. It gives up, quickly, on one with more than limit bytes.
func ShortText(n *html.Node, limit int) (string, bool) {
	size, nodes := 0, 0
	for below := range n.Descendants() {
		if below.Type == html.TextNode {
			size += len(strings.TrimSpace(below.Data))
		}
		if nodes++; size > limit || nodes > limit+32 {
			return "", false
		}
	}
	return Text(n), true
}

// NewElement returns an element with the attributes given as key, value, key, value.
func NewElement(name string, attrs ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode}
	Reset(n, name, attrs...)
	return n
}

// NewText returns a text node.
func NewText(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// Reset gives an element another name and other attributes, and leaves it its place and children.
func Reset(n *html.Node, name string, attrs ...string) {
	n.Data, n.DataAtom, n.Namespace, n.Attr = name, atom.Lookup([]byte(name)), "", nil
	for pair := range slices.Chunk(attrs, 2) {
		n.Attr = append(n.Attr, html.Attribute{Key: pair[0], Val: pair[1]})
	}
}

// Remove takes n out of its tree, if it is in one.
func Remove(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}

// Move makes n the last child of parent.
func Move(n, parent *html.Node) {
	Remove(n)
	parent.AppendChild(n)
}

// Clone returns a deep copy of n, outside any tree.
func Clone(n *html.Node) *html.Node {
	clone := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
	for child := range n.ChildNodes() {
		clone.AppendChild(Clone(child))
	}
	return clone
}
