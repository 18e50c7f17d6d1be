package markdown

import (
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

var unshown = htmltree.NewSet(`head title script style link meta base template svg canvas iframe frame object embed audio
	video map select datalist textarea noembed noframes rp progress meter`)

// Normalize removes what a browser would not show below root. Each code block becomes <pre lang> and each formula
// <math display>, both holding plain text.
func Normalize(root *html.Node) {
	restate(root)
	sizes := map[*html.Node]int{}
	total := measureConcealed(root, sizes)
	normalizer{sizes: sizes, total: total, panels: toggledPanels(root)}.children(root)
}

type normalizer struct {
	sizes  map[*html.Node]int // bytes of text in each concealed element
	total  int
	panels htmltree.Set // ids
}

func (z normalizer) children(parent *html.Node) {
	for n := range htmltree.Children(parent) {
		switch {
		case n.Type == html.TextNode:
		case n.Type == html.DocumentNode:
			z.children(n)
		case n.Type != html.ElementNode:
			parent.RemoveChild(n)
		case normalizeMath(n):
		case n.Data == "template" && htmltree.HasAttr(n, "shadowrootmode"):
			htmltree.Reset(n, "div")
			z.children(n)
		case !z.isHidden(n) && normalizeFigure(n):
		case unshown[n.Data] || z.isHidden(n) || isDecoration(n):
			parent.RemoveChild(n)
		case normalizeCode(n):
		default:
			z.children(n)
		}
	}
}

func measureConcealed(n *html.Node, sizes map[*html.Node]int) int {
	if n.Type == html.TextNode {
		return len(strings.TrimSpace(n.Data))
	}
	if unshown[htmltree.Tag(n)] {
		return 0
	}
	size := 0
	for text := range htmltree.FoldedTexts(n) {
		size += len(strings.TrimSpace(text))
	}
	for child := range n.ChildNodes() {
		size += measureConcealed(child, sizes)
	}
	if n.Type == html.ElementNode && (isConcealed(n) || htmltree.Attr(n, "aria-hidden") == "true") {
		sizes[n] = size
	}
	return size
}

func (z normalizer) isHidden(n *html.Node) bool {
	const (
		iconSize = 40
		pageSize = 500
	)
	size, concealed := z.sizes[n]
	switch {
	case !concealed, n.Data == "html", n.Data == "body":
		return false
	case size > pageSize && size*2 > z.total:
		// The page itself, waiting for a script to reveal it, or behind a dialog.
		return false
	case isFoldedContent(n), z.panels[htmltree.Attr(n, "id")] && isPanel(n), isAnswer(n):
		return false
	case !isConcealed(n):
		// aria-hidden hides nothing from the eye. It marks icons, and the copies that carousels make.
		return n.Data != "img" && size < iconSize || htmltree.ClassContains(n, "slide", "clone", "modal", "menu", "drawer")
	}
	return true
}

func isConcealed(n *html.Node) bool {
	if n.Data == "noscript" || n.Data == "dialog" && !htmltree.HasAttr(n, "open") || htmltree.HasAttr(n, "hidden") {
		return true
	}
	if style := htmltree.Attr(n, "style"); style != "" {
		style = strings.ToLower(strings.ReplaceAll(style, " ", ""))
		if strings.HasPrefix(style, "display:none") || strings.Contains(style, ";display:none") || strings.Contains(style, "visibility:hidden") {
			return true
		}
	}
	// Utility classes hide an element unless another shows it on wider screens.
	return htmltree.HasClass(n, "hidden", "tw-hidden", "d-none", "is-hidden") &&
		!htmltree.ClassContains(n, ":block", ":flex", ":inline", ":grid", ":table", ":contents", "-block", "-flex", "-inline", "-table")
}

// isFoldedContent reports whether n is one click away, as tabs and accordions are.
func isFoldedContent(n *html.Node) bool {
	role := htmltree.Attr(n, "role")
	return role == "tabpanel" || role == "region" || htmltree.Attr(n, "hidden") == "until-found" ||
		htmltree.ClassContains(n, "accordion", "tab-pane", "tabpanel", "tab-content", "faq", "spoiler")
}

// toggledPanels returns the ids of the elements that a tab or a button unfolds in place.
func toggledPanels(root *html.Node) htmltree.Set {
	panels := htmltree.Set{}
	for n := range root.Descendants() {
		if (htmltree.HasAttr(n, "aria-expanded") || htmltree.Attr(n, "role") == "tab") && !htmltree.HasAttr(n, "aria-haspopup") {
			for id := range strings.FieldsSeq(htmltree.Attr(n, "aria-controls")) {
				panels[id] = true
			}
		}
	}
	return panels
}

var popupRoles = htmltree.NewSet("menu listbox dialog alertdialog tooltip")

func isPanel(n *html.Node) bool { return n.Data != "dialog" && !popupRoles[htmltree.Attr(n, "role")] }

// isAnswer reports whether n is folded under the term or the question just before it.
func isAnswer(n *html.Node) bool {
	before := n.PrevSibling
	for before != nil && before.Type != html.ElementNode {
		before = before.PrevSibling
	}
	if before == nil || n.Data == "noscript" || !isPanel(n) {
		return false
	}
	if n.Data == "dd" {
		return before.Data == "dt"
	}
	question, _ := htmltree.ShortText(before, 200)
	return (htmltree.IsHeading(before) || before.Data == "button" || htmltree.HasAttr(before, "aria-expanded")) &&
		(strings.HasSuffix(question, "?") || strings.HasSuffix(question, "？")) && htmltree.FindTag(n, "input", "button") == nil
}

// isDecoration reports whether n is an icon or a control that belongs to a heading or a code block.
func isDecoration(n *html.Node) bool {
	switch {
	case n.Data == "clipboard-copy":
		return true
	case n.Data == "button" && isCopyLabel(htmltree.Attr(n, "aria-label")+htmltree.Attr(n, "title")):
		return true
	case n.Data == "button":
		label, _ := htmltree.ShortText(n, 20)
		if isCopyLabel(label) {
			return true
		}
	}
	if !htmltree.ClassContains(n, "copy-", "-copy", "copybtn", "copybutton", "clipboard", "editsection", "material-icons", "material-symbols", "language-name") {
		return false
	}
	label, short := htmltree.ShortText(n, 30)
	// "Copy" is also a word for prose, as in body-copy.
	return short && htmltree.FindTag(n, "pre", "code", "img") == nil &&
		(label == "" || isCopyLabel(label) || !htmltree.ClassContains(n, "copy", "clipboard"))
}

func isCopyLabel(label string) bool {
	label = strings.ToLower(label)
	return strings.HasPrefix(label, "copy") && !strings.HasPrefix(label, "copyright") || strings.HasPrefix(label, "copied")
}
