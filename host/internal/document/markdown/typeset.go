package markdown

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"tabwire/host/internal/document/htmltree"
)

// typesetSource recovers TeX from a formula that was drawn with no MathML beside it.
func typesetSource(formula *html.Node) string {
	if drawn := htmltree.Find(formula, func(n *html.Node) bool { return htmltree.HasClass(n, "katex-html") }); drawn != nil {
		return strings.TrimSpace(kaTeXSource(drawn))
	}
	math := htmltree.NewElement("math")
	if formula.Data == "mjx-container" {
		addMathJax(formula, math)
	}
	return strings.TrimSpace(cmp.Or(htmltree.Attr(formula, "data-latex"), toTeX(math, 0)))
}

// kaTeXSource reads KaTeX's spans. Whatever is stacked, such as a fraction, is listed from the bottom up.
func kaTeXSource(n *html.Node) string {
	if n.Type == html.TextNode {
		text := strings.ReplaceAll(n.Data, "\u200b", "")
		if texOperators[text] {
			return `\` + text + " "
		}
		return texEscapes.Replace(text)
	}
	if htmltree.HasClass(n, "mfrac", "msupsub", "sqrt", "op-limits", "mtable") {
		if tex := kaTeXStack(n); tex != "" {
			return tex
		}
	}
	var all strings.Builder
	for child := range n.ChildNodes() {
		all.WriteString(kaTeXSource(child))
	}
	return all.String()
}

func kaTeXStack(n *html.Node) string {
	if htmltree.HasClass(n, "mtable") {
		return kaTeXMatrix(n)
	}
	if htmltree.HasClass(n, "sqrt") {
		if index := n.FirstChild; index != nil && htmltree.HasClass(index, "root") {
			return `\sqrt[` + kaTeXSource(index) + "]{" + kaTeXSource(n.LastChild) + "}"
		}
		return `\sqrt{` + strings.Join(kaTeXLevels(n), "") + "}"
	}
	levels := kaTeXLevels(n)
	descends := n.FirstChild != nil && htmltree.HasClass(n.FirstChild, "vlist-t2")
	switch scripts, limits := htmltree.HasClass(n, "msupsub"), htmltree.HasClass(n, "op-limits"); {
	case scripts && len(levels) == 2:
		return "_" + texGroup(levels[0]) + "^" + texGroup(levels[1])
	case scripts && len(levels) == 1 && descends:
		return "_" + texGroup(levels[0])
	case scripts && len(levels) == 1:
		return "^" + texGroup(levels[0])
	case limits && len(levels) == 3:
		return texBase(levels[1]) + "_" + texGroup(levels[0]) + "^" + texGroup(levels[2])
	case limits && len(levels) == 2:
		return texBase(levels[1]) + "_" + texGroup(levels[0])
	case len(levels) == 2:
		return `\frac{` + levels[1] + "}{" + levels[0] + "}"
	}
	return strings.Join(levels, " ")
}

func kaTeXLevels(n *html.Node) []string {
	var levels []string
	if stack := htmltree.Find(n, func(n *html.Node) bool { return htmltree.HasClass(n, "vlist") }); stack != nil {
		for level := range stack.ChildNodes() {
			if tex := kaTeXSource(level); tex != "" {
				levels = append(levels, tex)
			}
		}
	}
	return levels
}

// kaTeXMatrix reads a table, which is drawn column by column, each from the top down.
func kaTeXMatrix(table *html.Node) string {
	var rows []string
	for column := range table.ChildNodes() {
		for i, cell := range kaTeXLevels(column) {
			if i < len(rows) {
				rows[i] += " & " + cell
			} else {
				rows = append(rows, cell)
			}
		}
	}
	return `\begin{matrix}` + strings.Join(rows, ` \\ `) + `\end{matrix}`
}

var mathMLNames = htmltree.NewSet("mi mn mo mtext mrow texatom mstyle mfrac msqrt mroot msup msub msubsup mover munder munderover mtable mtr mtd")

// addMathJax rebuilds the MathML that MathJax's elements are named after. They hold no text: each glyph names its code point.
func addMathJax(from, to *html.Node) {
	for n := range from.ChildNodes() {
		name := strings.ToLower(cmp.Or(htmltree.Attr(n, "data-mml-node"), strings.TrimPrefix(htmltree.Tag(n), "mjx-")))
		class, _, _ := strings.Cut(htmltree.Attr(n, "class"), " ")
		point, err := strconv.ParseInt(cmp.Or(htmltree.Attr(n, "data-c"), strings.TrimPrefix(class, "mjx-c")), 16, 32)
		switch {
		case n.Type == html.TextNode:
			to.AppendChild(htmltree.NewText(norm.NFKC.String(n.Data)))
		case name == "surd":
		case err == nil && (name == "c" || htmltree.HasAttr(n, "data-c")):
			to.AppendChild(htmltree.NewText(norm.NFKC.String(string(rune(point)))))
		case mathMLNames[name]:
			element := add(to, name)
			addMathJax(n, element)
			putInMathMLOrder(element, htmltree.HasAttr(n, "data-mml-node"))
		default:
			addMathJax(n, to)
		}
	}
}

// putInMathMLOrder undoes the order of drawing: MathJax's HTML goes from the top down, and its SVG adds the root sign last.
func putInMathMLOrder(element *html.Node, isSVG bool) {
	parts := slices.DeleteFunc(slices.Collect(element.ChildNodes()), func(n *html.Node) bool { return n.Type != html.ElementNode })
	switch {
	case len(parts) < 2:
	case isSVG && (element.Data == "msqrt" || element.Data == "mroot"):
		htmltree.Remove(parts[len(parts)-1])
	case isSVG:
	case element.Data == "msubsup":
		htmltree.Move(parts[1], element)
	case element.Data == "mover", element.Data == "munderover", element.Data == "mroot":
		htmltree.Move(parts[0], element)
	}
}
