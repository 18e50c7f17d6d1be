package reader

import (
	"strconv"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// go-readability copies the tree up to four times and walks it once per level. Nothing this large or deep is a story.
const (
	storyMaxBoxes = 12000
	storyMaxDepth = 60
)

// story is go-readability's opinion of a page.
type story struct {
	root  *box    // the smallest box around all that it kept
	words []int32 // how many it kept in each box, by index
}

// findStory shows go-readability a copy of what is left of the page and traces the text that it keeps back to the
// boxes. Its own output is not used, as that loses headings, tables and ids.
func (p *page) findStory() *story {
	budget := storyMaxBoxes
	doc, root := &html.Node{Type: html.DocumentNode}, htmltree.NewElement("html")
	doc.AppendChild(root)
	root.AppendChild(p.outline(p.body, 0, &budget))
	if budget < 0 {
		return nil
	}
	parser := readability.NewParser()
	parser.KeepClasses, parser.DisableJSONLD, parser.CharThresholds = true, true, 250
	found, err := parser.ParseAndMutate(doc, nil)
	if err != nil || found.Node == nil {
		return nil
	}
	s := &story{words: make([]int32, len(p.boxes))}
	for n := range found.Node.Descendants() {
		if index, err := strconv.Atoi(htmltree.Attr(n, "box")); err == nil {
			s.words[index] += countWords(n.Data)
		}
	}
	for i := len(p.boxes) - 1; i > 0; i-- {
		s.words[p.boxes[i].parent.index] += s.words[i]
	}
	if s.words[0] == 0 {
		return nil
	}
	for _, b := range p.boxes {
		if s.words[b.index] == s.words[0] && htmltree.IsBlock(b.node) && b.tag() != "tbody" && b.tag() != "tr" {
			s.root = b
		}
	}
	return s
}

// outline copies b without its dropped parts. Each text carries the index of its box, which survives readability's copying.
func (p *page) outline(b *box, depth int, budget *int) *html.Node {
	outline := &html.Node{Type: html.ElementNode, Data: b.node.Data, DataAtom: b.node.DataAtom}
	if *budget--; depth > storyMaxDepth {
		*budget = -1
	}
	for _, attr := range b.node.Attr {
		if attr.Key == "class" || attr.Key == "id" || attr.Key == "href" {
			outline.Attr = append(outline.Attr, attr)
		}
	}
	next := b.index + 1
	for child := b.node.FirstChild; child != nil && *budget >= 0; child = child.NextSibling {
		if child.Type == html.TextNode {
			if !b.bare {
				text := htmltree.NewText(child.Data)
				text.Attr = []html.Attribute{{Key: "box", Val: strconv.Itoa(b.index)}}
				outline.AppendChild(text)
			}
			continue
		}
		inner := p.boxes[next]
		if next = inner.end; !inner.dropped {
			outline.AppendChild(p.outline(inner, depth+1, budget))
		}
	}
	return outline
}
