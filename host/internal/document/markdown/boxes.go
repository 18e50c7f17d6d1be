package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// boxRow keeps apart the children of an element that are set apart by style, with no space in the markup.
type boxRow struct {
	allBoxes bool // the parent is a flex or grid container
	previous inlinePart
	spaced   bool // white space has come since previous
}

type inlinePart struct {
	text    string // "" if there is none, or it is long
	isBox   bool
	mayPart bool // a style sheet may well make it a box
}

// separatorBefore is called for each child in turn.
func (r *boxRow) separatorBefore(n *html.Node) string {
	const longest = 80
	var part inlinePart
	switch tag := htmltree.Tag(n); {
	case n.Type == html.TextNode && !htmltree.IsText(n):
		r.spaced = true
		return ""
	case n.Type == html.TextNode:
		part.text = n.Data
	case !htmltree.IsBlock(n) && tag != "br":
		part.isBox = r.allBoxes || isBox(n)
		part.mayPart = tag == "span" || tag == "a" || tag == "time" || tag == "small" || strings.Contains(tag, "-")
		if part.isBox || part.mayPart {
			part.text, _ = htmltree.ShortText(n, longest)
		}
	}
	left, spaced := r.previous, r.spaced
	r.previous, r.spaced = part, false
	last, lastSize := utf8.DecodeLastRuneInString(left.text)
	first, firstSize := utf8.DecodeRuneInString(part.text)
	// Animated words have a box for each letter.
	leftIsLetter, rightIsLetter := len(left.text) == lastSize, len(part.text) == firstSize
	switch {
	case left.isBox && part.isBox && unicode.IsDigit(last) && unicode.IsDigit(first):
		// A space may be read as one that groups thousands.
		return "; "
	case spaced:
	case left.isBox || part.isBox:
		spelled := leftIsLetter && rightIsLetter && unicode.IsLetter(last) && unicode.IsLetter(first)
		dropCap := leftIsLetter && unicode.IsUpper(last) && !part.isBox && unicode.IsLetter(first)
		if !spelled && !dropCap && !strings.ContainsRune(".,;:!?)]%’”", first) && !strings.ContainsRune("([‘“$€£@#", last) {
			return " "
		}
	case left.mayPart && part.mayPart && !leftIsLetter && !rightIsLetter && runTogether(last, first):
		return " "
	}
	return ""
}

// runTogether reports whether two labels meet like separate words, as "Price" and "10" do, and not like parts of one.
func runTogether(last, first rune) bool {
	return (unicode.IsLower(last) || unicode.IsDigit(last)) && unicode.IsUpper(first) ||
		(unicode.IsLetter(last) || unicode.IsDigit(last)) && unicode.IsDigit(first)
}
