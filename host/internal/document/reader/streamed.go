package reader

import (
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// placeStreamedParts does what React's inline scripts would. A streaming server sends each late part of a page in a
// hidden <div id="S:1"> at the end, to replace the <template id="B:1"> or "P:1" that holds its place.
func placeStreamedParts(body *html.Node) {
	places := map[string]*html.Node{}
	var parts []*html.Node
	for n := range body.Descendants() {
		kind, number, _ := strings.Cut(htmltree.Attr(n, "id"), ":")
		switch {
		case htmltree.Tag(n) == "template" && (kind == "B" || kind == "P"):
			places[number] = n
		case kind == "S" && htmltree.HasAttr(n, "hidden"):
			parts = append(parts, n)
		}
	}
	for _, part := range parts {
		place := places[strings.TrimPrefix(htmltree.Attr(part, "id"), "S:")]
		if place == nil || !canHold(place, part) {
			continue
		}
		for child := range htmltree.Children(part) {
			part.RemoveChild(child)
			place.Parent.InsertBefore(child, place)
		}
	}
}

// canHold refuses a place inside the part itself, and one so deep that chained parts would outgrow the parser's limit.
func canHold(place, part *html.Node) bool {
	const deepest = 100
	depth := 0
	for above := range place.Ancestors() {
		if depth++; above == part || depth > deepest {
			return false
		}
	}
	return true
}
