package markdown

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/htmltree"
)

var pictureEndings = htmltree.NewSet(".svg .png .jpg .jpeg .gif .webp")

// normalizeFigure turns an embedded picture into <img>, a drawing into its words, and a frame into a link.
func normalizeFigure(n *html.Node) bool {
	switch n.Data {
	case "object", "embed":
		source := cmp.Or(htmltree.Attr(n, "data"), htmltree.Attr(n, "src"))
		file, _, _ := strings.Cut(source, "?")
		if source == "" || !strings.HasPrefix(htmltree.Attr(n, "type"), "image/") && !pictureEndings[strings.ToLower(path.Ext(file))] {
			return false
		}
		description := cmp.Or(htmltree.Attr(n, "aria-label"), htmltree.Attr(n, "title"), htmltree.Text(n))
		n.FirstChild, n.LastChild = nil, nil
		htmltree.Reset(n, "img", "src", source, "alt", description, "width", htmltree.Attr(n, "width"))
		return true
	case "iframe":
		return normalizeFrame(n)
	case "svg":
		words := diagramWords(n)
		if words == "" {
			return false
		}
		setText(n, "(Diagram: "+words+")")
		n.Namespace = ""
		htmltree.Reset(n, "figure")
		return true
	}
	return false
}

// diagramWords returns a drawing's description and labels. An icon or a logo has at most one label, and gives "".
func diagramWords(svg *html.Node) string {
	const sentence = 6 // words
	if htmltree.Attr(svg, "aria-hidden") == "true" {
		return ""
	}
	var described []string
	if label := htmltree.Attr(svg, "aria-label"); label != "" {
		described = append(described, label)
	}
	for n := range svg.ChildNodes() {
		if tag := htmltree.Tag(n); tag == "title" || tag == "desc" {
			if text := htmltree.Text(n); text != "" && text != htmltree.Attr(svg, "aria-label") {
				described = append(described, text)
			}
		}
	}
	labels := diagramLabels(svg, nil)
	isFigure := htmltree.Tag(svg.Parent) == "figure" || htmltree.Attr(svg, "role") == "img" && htmltree.IsBlock(svg.Parent)
	if len(labels) < 2 && (!isFigure || len(labels) == 0 && len(strings.Fields(strings.Join(described, " "))) < sentence) {
		return ""
	}
	return strings.Join(append(described, labels...), "; ")
}

func diagramLabels(parent *html.Node, labels []string) []string {
	for n := range parent.ChildNodes() {
		switch tag := strings.ToLower(htmltree.Tag(n)); {
		case tag == "" || tag == "defs" || tag == "symbol" || isConcealed(n):
		case tag == "text" || tag == "foreignobject":
			var lines []string
			for line := range n.ChildNodes() {
				lines = append(lines, strings.Fields(cmp.Or(htmltree.Text(line), htmltree.RawText(line)))...)
			}
			if len(lines) > 0 {
				labels = append(labels, strings.Join(lines, " "))
			}
			if len(lines) > 0 && parent.Data == "switch" {
				return labels // the rest are fallbacks for this one
			}
		default:
			labels = diagramLabels(n, labels)
		}
	}
	return labels
}

// NamePictures puts a mark in the place of each image below root, for a file whose images have no address.
func NamePictures(root *html.Node) {
	for n := range root.Descendants() {
		if htmltree.Tag(n) == "img" {
			setText(n, " "+document.Picture(htmltree.Attr(n, "alt"))+" ")
			htmltree.Reset(n, "span")
		}
	}
}

// normalizeFrame leaves a link where a page embeds another. A tab gives a frame's content instead.
func normalizeFrame(n *html.Node) bool {
	const smallest = 40 // pixels; trackers and buttons are smaller
	isTiny := func(side string) bool {
		pixels, err := strconv.Atoi(strings.TrimSuffix(cmp.Or(styleOf(n, side), htmltree.Attr(n, side)), "px"))
		return err == nil && pixels < smallest
	}
	source := strings.TrimSpace(cmp.Or(htmltree.Attr(n, "data-src"), htmltree.Attr(n, "src")))
	address, err := url.Parse(source)
	isUnseen := isTiny("width") || isTiny("height") || htmltree.Attr(n, "aria-hidden") == "true" || htmltree.Attr(n, "tabindex") == "-1"
	if err != nil || source == "" || address.Scheme != "" && !strings.HasPrefix(address.Scheme, "http") || isUnseen {
		return false
	}
	link := htmltree.NewElement("a", "href", source)
	setText(link, cmp.Or(strings.TrimSpace(htmltree.Attr(n, "title")), "untitled"))
	setText(n, "(Frame: ")
	n.AppendChild(link)
	n.AppendChild(htmltree.NewText(")"))
	htmltree.Reset(n, "figure")
	return true
}
