package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// finishText is the last pass over the tree: it settles inline markup, escapes the text and places the bookmark.
func finishText(root *html.Node) {
	settleMarkup(root)
	var run paragraph
	run.gather(root)
	run.flush()
	placeBookmark(root)
}

func isMarkup(n *html.Node) bool {
	tag := htmltree.Tag(n)
	return tag == "strong" || tag == "em" || tag == "del" || tag == "a"
}

// settleMarkup moves space out of the ends of links and emphasis, and unwraps those that Markdown would not recognise.
func settleMarkup(parent *html.Node) {
	for n := range htmltree.Children(parent) {
		settleMarkup(n)
		if isMarkup(n) {
			moveEdgesOut(n)
			if n.FirstChild == nil {
				parent.RemoveChild(n)
			}
		}
	}
	for n := parent.FirstChild; n != nil; {
		// Without its marks, struck text would read as if it still held.
		if htmltree.Tag(n) == "del" && !canDelimit(n) {
			parent.InsertBefore(htmltree.NewText(" "), n)
			parent.InsertBefore(htmltree.NewText(" "), n.NextSibling)
		}
		if !isMarkup(n) || n.Data == "a" || canDelimit(n) {
			n = n.NextSibling
			continue
		}
		first := n.FirstChild // what was inside has new neighbours, and is checked again
		for child := range htmltree.Children(n) {
			n.RemoveChild(child)
			parent.InsertBefore(child, n)
		}
		parent.RemoveChild(n)
		n = first
	}
	joinTexts(parent)
}

func moveEdgesOut(n *html.Node) {
	isEdge := func(n *html.Node) bool {
		return n != nil && (htmltree.Tag(n) == "br" || n.Type == html.TextNode && !htmltree.IsText(n))
	}
	for edge := n.FirstChild; isEdge(edge); edge = n.FirstChild {
		n.RemoveChild(edge)
		n.Parent.InsertBefore(edge, n)
	}
	for edge := n.LastChild; isEdge(edge); edge = n.LastChild {
		n.RemoveChild(edge)
		n.Parent.InsertBefore(edge, n.NextSibling)
	}
	if first := n.FirstChild; first != nil && first.Type == html.TextNode && first.Data[0] == ' ' {
		first.Data = strings.TrimLeft(first.Data, " ")
		n.Parent.InsertBefore(htmltree.NewText(" "), n)
	}
	if last := n.LastChild; last != nil && last.Type == html.TextNode && strings.HasSuffix(last.Data, " ") {
		last.Data = strings.TrimRight(last.Data, " ")
		n.Parent.InsertBefore(htmltree.NewText(" "), n.NextSibling)
	}
}

// canDelimit applies CommonMark's flanking rule: a mark with punctuation inside it needs no letter outside it.
// Marks that touch other emphasis, or that a line break parts, are too easily misread to be kept.
func canDelimit(n *html.Node) bool {
	if previous := n.PrevSibling; previous != nil && isMarkup(previous) && previous.Data != "a" || htmltree.FindTag(n, "br") != nil {
		return false
	}
	before, after := edgeRune(n.PrevSibling, utf8.DecodeLastRuneInString), edgeRune(n.NextSibling, utf8.DecodeRuneInString)
	first, last := edgeRune(n.FirstChild, utf8.DecodeRuneInString), edgeRune(n.LastChild, utf8.DecodeLastRuneInString)
	if n.Data == "del" && slices.Contains([]rune{before, after, first, last}, '~') {
		return false
	}
	if isMarkup(n.Parent) && n.Parent.Data != "a" && (isWordRune(before) || isWordRune(after)) {
		return false
	}
	return (isWordRune(first) || !isWordRune(before)) && (isWordRune(last) || !isWordRune(after))
}

// edgeRune returns the character at one end of n. All elements begin and end with punctuation.
func edgeRune(n *html.Node, decode func(string) (rune, int)) rune {
	switch {
	case n == nil:
		return ' '
	case n.Type != html.TextNode:
		return '.'
	}
	r, _ := decode(n.Data)
	return r
}

func isWordRune(r rune) bool {
	return !unicode.IsSpace(r) && !unicode.IsPunct(r) && !unicode.IsSymbol(r)
}

func joinTexts(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.TextNode || n.NextSibling == nil || n.NextSibling.Type != html.TextNode {
			continue
		}
		var text strings.Builder
		text.WriteString(n.Data)
		for next := n.NextSibling; next != nil && next.Type == html.TextNode; next = n.NextSibling {
			text.WriteString(next.Data)
			if isBookmarked(next) {
				n.Attr = bookmarkFlag
			}
			parent.RemoveChild(next)
		}
		n.Data = text.String()
	}
}

func placeBookmark(root *html.Node) {
	n := htmltree.Find(root, func(n *html.Node) bool {
		return isBookmarked(n) || (n.Data == literalTag || n.Data == fenceTag) && htmltree.HasAttr(n, "bookmark")
	})
	switch {
	case n == nil:
	case n.Type == html.TextNode:
		text := strings.TrimLeft(n.Data, " ")
		n.Data = n.Data[:len(n.Data)-len(text)] + bookmarkSign + text
	default:
		htmltree.Reset(n, n.Data, "text", bookmarkSign+htmltree.Attr(n, "text"))
	}
}
