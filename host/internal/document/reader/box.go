package reader

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// page is a normalized body, measured. Choosing the content only marks boxes as dropped, so the whole page stays at hand.
type page struct {
	metadata
	body    *box
	boxes   []*box // in document order
	titled  bool   // the heading says no more than the title
	offered int32  // words of prose before the content was chosen
	sells   bool   // a price and a button to buy with follow the title
	heading *box   // the title, if the body shows it
}

// box is an element and the amount of text in it, not counting what is dropped.
type box struct {
	node       *html.Node
	parent     *box
	index, end int // page.boxes[index:end] is the box and all in it
	tally
	own     tally // text that lies in no child box
	role    role
	holds   role // the roles of the boxes in it
	kept    bool // a post, or a wrapper around one
	dropped bool
	bare    bool // only a wrapper around the content: its own text is dropped
}

type tally struct {
	words  int32
	linked int32 // words in links and buttons
	prose  int32 // words in running text and code
}

func (t *tally) add(other tally, sign int32) {
	t.words += sign * other.words
	t.linked += sign * other.linked
	t.prose += sign * other.prose
}

func share(part, whole int32) float64 { return float64(part) / float64(max(whole, 1)) }

func newPage(body *html.Node, meta metadata) *page {
	p := &page{metadata: meta}
	p.body = p.measure(body, nil, false)
	p.findTitle()
	p.markEntryTitles()
	return p
}

// proseLength is the number of unlinked words from which a block counts as running text.
const proseLength = 12

func (p *page) measure(n *html.Node, parent *box, inLink bool) *box {
	b := &box{node: n, parent: parent, index: len(p.boxes), role: roleOf(n)}
	p.boxes = append(p.boxes, b)
	inLink = inLink || n.Data == "a" && htmltree.HasAttr(n, "href") || n.Data == "button"
	for text := range htmltree.FoldedTexts(n) {
		b.own.words += countWords(text)
	}
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			b.own.words += countWords(child.Data)
		} else {
			inner := p.measure(child, b, inLink)
			b.add(inner.tally, 1)
			b.holds |= inner.holds | inner.role
		}
	}
	b.end = len(p.boxes)
	if inLink {
		b.own.linked = b.own.words
	}
	b.add(b.own, 1)
	if htmltree.IsBlock(n) && !htmltree.IsFolded(n) {
		if run := p.inlineTally(b); run.words-run.linked >= proseLength || n.Data == "pre" {
			b.own.prose = run.words - run.linked
			b.prose += b.own.prose
		}
	}
	return b
}

// inlineTally sums the text in b that lies in no block below it.
func (p *page) inlineTally(b *box) tally {
	sum := b.own
	for i := b.index + 1; i < b.end; i++ {
		if inner := p.boxes[i]; inner.dropped || htmltree.IsBlock(inner.node) {
			i = inner.end - 1
		} else {
			sum.add(inner.own, 1)
		}
	}
	return sum
}

// countWords counts two characters as a word in the scripts that are written without spaces.
func countWords(text string) int32 {
	var words, unspaced int32
	inWord := false
	for _, r := range text {
		switch {
		case r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			unspaced++
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			inWord = true
			words++
		}
	}
	return words + (unspaced+1)/2
}

func (b *box) tag() string { return b.node.Data }

func (b *box) contains(other *box) bool {
	return other != nil && b.index <= other.index && other.index < b.end
}

// within reports whether one of b's ancestors matches.
func (b *box) within(match func(*box) bool) bool {
	for above := b.parent; above != nil; above = above.parent {
		if match(above) {
			return true
		}
	}
	return false
}

func (b *box) isGone() bool {
	return b.dropped || b.within(func(above *box) bool { return above.dropped })
}

func (b *box) drop() {
	if b.dropped {
		return
	}
	b.dropped = true
	for above := b.parent; above != nil; above = above.parent {
		above.add(b.tally, -1)
		if above.dropped {
			return
		}
	}
}

// label returns the text of a short box in lower case, and "" for a long one.
func (b *box) label() string {
	text, _ := htmltree.ShortText(b.node, 120)
	return strings.ToLower(text)
}

// below yields the boxes in root that are not dropped. Dropping the one yielded skips its content.
func (p *page) below(root *box) iter.Seq[*box] {
	return func(yield func(*box) bool) {
		for i := root.index + 1; i < root.end; i++ {
			b := p.boxes[i]
			if !b.dropped && !yield(b) {
				return
			}
			if b.dropped {
				i = b.end - 1
			}
		}
	}
}

// outermost yields the boxes that match and are not dropped, without looking inside them.
func (p *page) outermost(match func(*box) bool) iter.Seq[*box] {
	return func(yield func(*box) bool) {
		for i := 1; i < len(p.boxes); i++ {
			b := p.boxes[i]
			if !b.dropped && !match(b) {
				continue
			}
			if !b.dropped && !yield(b) {
				return
			}
			i = b.end - 1
		}
	}
}

// children yields the boxes directly in parent that are not dropped.
func (p *page) children(parent *box) iter.Seq[*box] {
	return func(yield func(*box) bool) {
		for i := parent.index + 1; i < parent.end; i = p.boxes[i].end {
			if b := p.boxes[i]; !b.dropped && !yield(b) {
				return
			}
		}
	}
}

func (p *page) find(root *box, match func(*box) bool) *box {
	for b := range p.below(root) {
		if match(b) {
			return b
		}
	}
	return nil
}

func (p *page) removeDropped() {
	for _, b := range p.boxes {
		switch {
		case b.dropped && htmltree.IsBlock(b.node) && b.tag() != "li" && b.tag() != "tr":
			// An empty block still parts the texts on either side, and an empty cell keeps the columns in line.
			b.node.FirstChild, b.node.LastChild = nil, nil
			if b.tag() != "td" && b.tag() != "th" {
				htmltree.Reset(b.node, "div")
			}
		case b.dropped:
			htmltree.Remove(b.node)
		case b.bare:
			for child := range htmltree.Children(b.node) {
				if child.Type == html.TextNode {
					b.node.RemoveChild(child)
				}
			}
			htmltree.Reset(b.node, "div")
		}
	}
}
