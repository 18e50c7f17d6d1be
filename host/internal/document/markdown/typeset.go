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
		return strings.TrimSpace(negations.Replace(kaTeXSource(drawn)))
	}
	math := htmltree.NewElement("math")
	if formula.Data == "mjx-container" {
		addMathJax(formula, math)
	}
	return strings.TrimSpace(cmp.Or(htmltree.Attr(formula, "data-latex"), toTeX(math, 0)))
}

// KaTeX negates a sign by drawing a stroke over it, most often a glyph from the private use area.
var negations = strings.NewReplacer("\ue020=", "≠", "\ue020", `\not `, "∈/", "∉")

// hasKaTeXClass allows for the prefix that newer releases give some names.
func hasKaTeXClass(n *html.Node, name string) bool { return htmltree.HasClass(n, name, "katex-"+name) }

// kaTeXSource reads KaTeX's spans. Whatever is stacked, such as a fraction, is listed from the bottom up.
func kaTeXSource(n *html.Node) string {
	if n.Type == html.TextNode {
		text := strings.ReplaceAll(n.Data, "\u200b", "")
		if texOperators[text] {
			return `\` + text + " "
		}
		return texEscapes.Replace(text)
	}
	if htmltree.HasClass(n, "mfrac", "msupsub", "sqrt", "op-limits", "mtable") || hasKaTeXClass(n, "accent") || hasKaTeXClass(n, "overline") {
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
		if index := n.FirstChild; index != nil && hasKaTeXClass(index, "root") {
			return `\sqrt[` + kaTeXSource(index) + "]{" + kaTeXSource(n.LastChild) + "}"
		}
		return `\sqrt{` + strings.Join(kaTeXLevels(n), "") + "}"
	}
	levels := kaTeXLevels(n)
	descends := n.FirstChild != nil && htmltree.HasClass(n.FirstChild, "vlist-t2")
	switch scripts, limits := htmltree.HasClass(n, "msupsub"), htmltree.HasClass(n, "op-limits"); {
	case hasKaTeXClass(n, "overline"):
		return `\overline{` + strings.Join(levels, "") + "}"
	case hasKaTeXClass(n, "accent"):
		// An arrow or a wide accent is a picture, which does not say which it is.
		if len(levels) == 2 && texAccents[levels[1]] != "" {
			return texAccents[levels[1]] + "{" + levels[0] + "}"
		}
		return strings.Join(levels, "")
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
	case len(levels) == 2 && htmltree.Find(n, func(n *html.Node) bool { return hasKaTeXClass(n, "frac-line") }) == nil:
		return "{" + levels[1] + `\atop ` + levels[0] + "}"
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
		case err == nil && point == ' ', err == nil && point == '\u00a0':
			add(to, "mspace")
		case err == nil && (name == "c" || strings.HasPrefix(name, "stretchy") || htmltree.HasAttr(n, "data-c")):
			to.AppendChild(htmltree.NewText(norm.NFKC.String(string(rune(point)))))
		case mathMLNames[name] && (name != "munder" || htmltree.Tag(from.Parent) != "mjx-munderover"):
			element := add(to, name)
			addMathJax(n, element)
			putInMathMLOrder(element, htmltree.HasAttr(n, "data-mml-node"))
			if name == "mfrac" && n.FirstChild != nil && (htmltree.HasAttr(n.FirstChild, "atop") || n.Data == "g" && htmltree.Tag(n.LastChild) != "rect") {
				htmltree.Reset(element, name, "linethickness", "0")
			}
		default:
			addMathJax(n, to)
		}
	}
}

// putInMathMLOrder undoes the order of drawing: what is higher mostly comes first, and SVG adds the root sign last.
func putInMathMLOrder(element *html.Node, isSVG bool) {
	parts := slices.DeleteFunc(slices.Collect(element.ChildNodes()), func(n *html.Node) bool { return n.Type != html.ElementNode })
	switch {
	case len(parts) < 2:
	case isSVG && (element.Data == "msqrt" || element.Data == "mroot"):
		htmltree.Remove(parts[len(parts)-1])
	case element.Data == "msubsup":
		htmltree.Move(parts[1], element)
	case isSVG:
	case element.Data == "mover", element.Data == "munderover", element.Data == "mroot":
		htmltree.Move(parts[0], element)
	}
}
