package markdown

import (
	"slices"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// restate puts into plain HTML what a page says by style, by ARIA roles or by icons, before those are lost.
func restate(parent *html.Node) {
	for n := range htmltree.Children(parent) {
		restateARIAHeading(n)
		switch tag := htmltree.Tag(n); {
		case n.Type == html.DocumentNode:
		case tag == "", tag == "pre", tag == "math", tag == "svg":
			continue
		case tag == "td", tag == "th":
			nameControl(n)
			nameIcons(n)
		case tag == "table":
			restateListing(n)
		case htmltree.IsHeading(n):
			removePermalinks(n)
		case isARIATable(n):
			restateARIATable(n)
		case isStyledCode(n):
			wrapChildren(n, "pre")
		case isPictureOfNumber(n):
			label := iconLabel(n)
			htmltree.Reset(n, "span")
			setText(n, " "+label+" ")
		case tag == "span":
			if script := scriptByStyle(n); script != "" {
				wrapChildren(n, script)
			}
		}
		if isStruck(n) {
			strike(n)
		}
		restate(n)
	}
}

const permalinkKey = "data-permalink"

// Permalink returns the address of the link that Normalize took out of a heading, or "".
func Permalink(heading *html.Node) string { return htmltree.Attr(heading, permalinkKey) }

func removePermalinks(heading *html.Node) {
	for _, link := range slices.Collect(heading.Descendants()) {
		if htmltree.Tag(link) == "a" && leadsToItself(link) {
			heading.Attr = append(heading.Attr, html.Attribute{Key: permalinkKey, Val: htmltree.Attr(link, "href")})
			htmltree.Remove(link)
		}
	}
}

// strike marks the text of n as deleted. Rows and lists may hold only their own parts, so there it goes further in.
func strike(n *html.Node) {
	if !slices.Contains([]string{"table", "thead", "tbody", "tfoot", "tr", "ul", "ol", "dl"}, n.Data) {
		wrapChildren(n, "del")
		return
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			strike(child)
		}
	}
}

func wrapChildren(n *html.Node, tag string) {
	wrapper := htmltree.NewElement(tag)
	moveChildren(n, wrapper)
	n.AppendChild(wrapper)
}

func moveChildren(from, to *html.Node) {
	for child := range htmltree.Children(from) {
		htmltree.Move(child, to)
	}
}
