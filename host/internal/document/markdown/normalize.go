package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

var unshown = htmltree.NewSet(`head title script style link meta base template svg canvas iframe frame object embed audio
	video map select datalist textarea noembed noframes rp progress meter`)

// iconSize is the length of text, in bytes, below which an element may be an icon.
const iconSize = 40

// Normalize removes what a browser would not show below root. Each code block becomes <pre lang> and each formula
// <math display>, both holding plain text.
func Normalize(root *html.Node) {
	restate(root)
	sizes := map[*html.Node]int{}
	total := measureConcealed(root, sizes)
	values := map[*html.Node]bool{}
	for n, size := range sizes {
		if size > 0 && size < iconSize && n != root && !isConcealed(n) && isOnlyCopy(n) {
			values[n] = true
		}
	}
	normalizer{sizes: sizes, total: total, panels: toggledPanels(root), values: values}.children(root)
}

type normalizer struct {
	sizes  map[*html.Node]int // bytes of text in each concealed element
	total  int
	panels htmltree.Set        // ids
	values map[*html.Node]bool // judged while their neighbours are still there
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
		case unshown[n.Data] && !isConcealed(n) && normalizeFigure(n):
		case unshown[n.Data] || z.isHidden(n) || isDecoration(n):
			discard(n)
		case normalizeCode(n):
		default:
			z.children(n)
		}
	}
}

// discard removes n, but leaves a cell that takes up room, or those after it would move into its column.
func discard(n *html.Node) {
	if isCell(n) && !isUndisplayed(n) {
		n.FirstChild, n.LastChild = nil, nil
	} else {
		htmltree.Remove(n)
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
	const pageSize = 500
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
		return n.Data != "img" && size < iconSize && !z.values[n] || htmltree.ClassContains(n, "slide", "clone", "modal", "menu", "drawer")
	}
	return true
}

// isOnlyCopy reports whether a short text that is kept from screen readers is a value that would otherwise be lost: a
// number, a sign in a cell, or words that are repeated for them alone. All else is an icon, or is said beside it.
func isOnlyCopy(n *html.Node) bool {
	words := strings.TrimSpace(cleanProse(htmltree.Text(n)))
	if words == "" {
		return false
	}
	for !isCell(n) && !htmltree.HasAttr(n.Parent, "aria-label") {
		before, after := dom.PrevSiblingElement(n), dom.NextSiblingElement(n)
		if slices.ContainsFunc([]*html.Node{before, after}, func(twin *html.Node) bool {
			return twin != nil && !IsForScreenReaders(twin) && htmltree.Find(twin, htmltree.IsText) != nil
		}) {
			return false
		}
		around, _ := htmltree.ShortText(n.Parent, iconSize)
		switch {
		case isCell(n.Parent):
			return true
		case before != nil && IsForScreenReaders(before), after != nil && IsForScreenReaders(after):
			// The name of an icon's ligature is one word in lower case.
			return strings.ContainsFunc(words, func(r rune) bool {
				return unicode.IsDigit(r) || r == ' ' || unicode.IsLetter(r) && (r < 'a' || r > 'z')
			})
		case around != words || htmltree.IsBlock(n.Parent) || n.Parent.Parent == nil:
			return strings.ContainsFunc(words, unicode.IsDigit) && strings.Count(around, words) < 2
		}
		n = n.Parent
	}
	return isCell(n)
}

// IsForScreenReaders reports whether a utility class shows n to them alone.
func IsForScreenReaders(n *html.Node) bool {
	return htmltree.HasClass(n, "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screenreader-only", "show-for-sr")
}

func isConcealed(n *html.Node) bool { return isUndisplayed(n) || styleOf(n, "visibility") == "hidden" }

// isUndisplayed reports whether n is hidden and takes up no room.
func isUndisplayed(n *html.Node) bool {
	if n.Data == "noscript" || n.Data == "dialog" && !htmltree.HasAttr(n, "open") || htmltree.HasAttr(n, "hidden") {
		return true
	}
	if styleOf(n, "display") == "none" {
		return true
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
	before := dom.PrevSiblingElement(n)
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
	if !htmltree.ClassContains(n, "copy-", "-copy", "copybtn", "copybutton", "clipboard", "editsection", "material-icons", "material-symbols") && !namesLanguage(n) {
		return false
	}
	label, short := htmltree.ShortText(n, 30)
	// "Copy" is also a word for prose, as in body-copy.
	return short && htmltree.FindTag(n, "pre", "code", "img") == nil &&
		(label == "" || isCopyLabel(label) || !htmltree.ClassContains(n, "copy", "clipboard"))
}

// namesLanguage reports whether n is the label above a code block. Elsewhere such a name is that of a spoken language.
func namesLanguage(n *html.Node) bool {
	if !htmltree.ClassContains(n, "language-name") {
		return false
	}
	return slices.ContainsFunc([]*html.Node{n, n.Parent}, func(label *html.Node) bool {
		next := dom.NextSiblingElement(label)
		return next != nil && (next.Data == "pre" || htmltree.Tag(next.FirstChild) == "pre")
	}) || htmltree.Tag(n.Parent) == "pre"
}

func isCopyLabel(label string) bool {
	label = strings.ToLower(label)
	return strings.HasPrefix(label, "copy") && !strings.HasPrefix(label, "copyright") || strings.HasPrefix(label, "copied")
}
