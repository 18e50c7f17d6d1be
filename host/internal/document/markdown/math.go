package markdown

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// normalizeMath turns n into <math display> holding TeX, if it is a formula in any of the typesetters' forms.
func normalizeMath(n *html.Node) bool {
	tex, display := formulaOf(n)
	if tex == "" {
		return false
	}
	if inner, found := strings.CutPrefix(tex, `{\displaystyle `); found {
		tex = strings.TrimSpace(strings.TrimSuffix(inner, "}"))
	}
	if n.Data == "script" {
		removeTypeset(n)
	}
	setText(n, tex)
	// A cell or an item that is all formula still has its place among the others.
	if isCell(n) || n.Data == "li" || htmltree.IsHeading(n) {
		wrapChildren(n, "math")
		n = n.FirstChild
	}
	htmltree.Reset(n, "math")
	if display {
		htmltree.Reset(n, "math", "display", "block")
	}
	return true
}

func formulaOf(n *html.Node) (tex string, display bool) {
	switch {
	case n.Data == "math":
		return mathMLSource(n), htmltree.Attr(n, "display") == "block"
	case n.Data == "script" && strings.HasPrefix(htmltree.Attr(n, "type"), "math/tex"):
		return strings.TrimSpace(htmltree.RawText(n)), strings.Contains(htmltree.Attr(n, "type"), "display")
	case n.Data == "img" && htmltree.HasClass(n, "latex", "math", "tex", "mwe-math-fallback-image-inline"):
		return strings.Trim(htmltree.Attr(n, "alt"), "$ "), false
	case n.Data == "mjx-container" || htmltree.HasClass(n, "katex", "katex-display", "mwe-math-element", "MathJax", "MathJax_CHTML", "MathJax_SVG"):
		if math := htmltree.FindTag(n, "math"); math != nil {
			tex, display = formulaOf(math)
			return tex, display || htmltree.HasClass(n, "katex-display") || htmltree.Attr(n, "display") == "true"
		}
		return typesetSource(n), htmltree.HasClass(n, "katex-display") || htmltree.Attr(n, "display") == "true"
	case n.Data == "math-renderer" || htmltree.HasClass(n, "math", "arithmatex", "math-container"):
		if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
			return undelimited(strings.TrimSpace(only.Data))
		}
	}
	return "", false
}

// undelimited reads TeX that a typesetter has yet to run over.
func undelimited(text string) (tex string, display bool) {
	for _, pair := range texDelimiters {
		if inner, opened := strings.CutPrefix(text, pair[0]); opened && strings.HasSuffix(inner, pair[1]) {
			return strings.TrimSpace(strings.TrimSuffix(inner, pair[1])), pair[0] == `\[` || pair[0] == "$$"
		}
	}
	if strings.HasPrefix(text, `\begin{`) {
		return text, true
	}
	return "", false
}

// removeTypeset removes the preview and the rendering that MathJax 2 puts before a formula's script.
func removeTypeset(script *html.Node) {
	for rendered := false; script.PrevSibling != nil; {
		previous := script.PrevSibling
		isRendering := !rendered && htmltree.Tag(previous) == "math" && strings.HasPrefix(htmltree.Attr(script, "id"), "MathJax")
		if !isRendering && !htmltree.ClassContains(previous, "mathjax", "mjxc-display") {
			return
		}
		rendered = rendered || isRendering
		htmltree.Remove(previous)
	}
}

func mathMLSource(math *html.Node) string {
	source := htmltree.Find(math, func(n *html.Node) bool {
		return htmltree.Tag(n) == "annotation" && strings.Contains(strings.ToLower(htmltree.Attr(n, "encoding")), "x-tex")
	})
	if source != nil {
		return strings.TrimSpace(htmltree.RawText(source))
	}
	return strings.TrimSpace(cmp.Or(htmltree.Attr(math, "alttext"), htmltree.Attr(math, "data-latex"), toTeX(math, 0)))
}

var (
	texEscapes   = strings.NewReplacer("{", `\{`, "}", `\}`, "%", `\%`, "#", `\#`, "&", `\&`, "$", `\$`, "_", `\_`, `\`, `\backslash `, "−", "-", "\u2061", "", "\u2062", "", "\u2063", "")
	texOperators = htmltree.NewSet("sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln exp lim max min sup inf det gcd")
	texAccents   = map[string]string{"^": `\hat`, "ˆ": `\hat`, "¯": `\overline`, "‾": `\overline`, "–": `\overline`, "ˉ": `\overline`, "→": `\vec`, "\u20d7": `\vec`, "~": `\tilde`, "˜": `\tilde`, "˙": `\dot`, "¨": `\ddot`}
)

// toTeX translates presentation MathML. Symbols stay Unicode, which KaTeX and MathJax both read.
func toTeX(n *html.Node, depth int) string {
	const deepest = 40
	switch tag := htmltree.Tag(n); {
	case n.Type == html.TextNode:
		return texEscapes.Replace(strings.TrimSpace(n.Data))
	case tag == "", tag == "annotation", tag == "annotation-xml", tag == "mphantom":
		return ""
	case depth > deepest:
		return texEscapes.Replace(htmltree.Text(n))
	}
	var parts []string
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode || htmltree.IsText(child) {
			parts = append(parts, toTeX(child, depth+1))
		}
	}
	all := strings.Join(parts, "")
	switch count := len(parts); {
	case texOperators[all] && (n.Data == "mi" || n.Data == "mo"):
		return `\` + all + " "
	case n.Data == "mtext":
		return `\text{` + all + "}"
	case n.Data == "mspace":
		return `\ `
	case n.Data == "msqrt":
		return `\sqrt{` + all + "}"
	case n.Data == "mroot" && count == 2:
		return `\sqrt[` + parts[1] + "]{" + parts[0] + "}"
	case n.Data == "mfrac" && count == 2 && htmltree.Attr(n, "linethickness") == "0":
		return "{" + parts[0] + `\atop ` + parts[1] + "}"
	case n.Data == "mfrac" && count == 2:
		return `\frac{` + parts[0] + "}{" + parts[1] + "}"
	case n.Data == "mover" && count == 2 && texAccents[parts[1]] != "":
		return texAccents[parts[1]] + "{" + parts[0] + "}"
	case (n.Data == "msup" || n.Data == "mover") && count == 2:
		return texBase(parts[0]) + "^" + texGroup(parts[1])
	case (n.Data == "msub" || n.Data == "munder") && count == 2:
		return texBase(parts[0]) + "_" + texGroup(parts[1])
	case (n.Data == "msubsup" || n.Data == "munderover") && count == 3:
		return texBase(parts[0]) + "_" + texGroup(parts[1]) + "^" + texGroup(parts[2])
	case n.Data == "mmultiscripts" && count > 0:
		return multiscripts(n, parts)
	case n.Data == "mfenced":
		return texEscapes.Replace(dom.GetAttributeOr(n, "open", "(")) + strings.Join(parts, ",") + texEscapes.Replace(dom.GetAttributeOr(n, "close", ")"))
	case n.Data == "mtable":
		return `\begin{matrix}` + strings.Join(parts, ` \\ `) + `\end{matrix}`
	case n.Data == "mtr":
		return strings.Join(parts, " & ")
	}
	return all
}

// multiscripts writes a base with pairs of a lower and an upper script. Those after <mprescripts> stand before it.
func multiscripts(n *html.Node, parts []string) string {
	var before, after strings.Builder
	side, i, place := &after, -1, 0
	for child := range n.ChildNodes() {
		if child.Type != html.ElementNode && !htmltree.IsText(child) {
			continue
		}
		switch i++; {
		case i == 0:
		case child.Data == "mprescripts":
			side, place = &before, 0
		default:
			if place%2 == 0 {
				side.WriteString("{}")
			}
			if parts[i] != "" {
				side.WriteString([]string{"_", "^"}[place%2] + texGroup(parts[i]))
			}
			place++
		}
	}
	return before.String() + parts[0] + after.String()
}

func texBase(tex string) string {
	if strings.HasPrefix(tex, `\`) && texOperators[strings.TrimSpace(tex[1:])] {
		return strings.TrimSpace(tex)
	}
	return texGroup(tex)
}

func texGroup(tex string) string {
	if utf8.RuneCountInString(tex) == 1 {
		return tex
	}
	return "{" + tex + "}"
}

var (
	superscripts = strings.NewReplacer(strings.Fields("0 ⁰ 1 ¹ 2 ² 3 ³ 4 ⁴ 5 ⁵ 6 ⁶ 7 ⁷ 8 ⁸ 9 ⁹ + ⁺ - ⁻ − ⁻")...)
	subscripts   = strings.NewReplacer(strings.Fields("0 ₀ 1 ₁ 2 ₂ 3 ₃ 4 ₄ 5 ₅ 6 ₆ 7 ₇ 8 ₈ 9 ₉ + ₊ - ₋ − ₋")...)
	scriptSigns  = map[string]string{"sup": "^", "sub": "_"}
	plainScripts = htmltree.NewSet("st nd rd th er re e ® ™ © TM * ** † ‡ $ € £")
)

// Scripted writes the text of a <sup> or <sub> so that it does not run into its base: 10³, x^n, a_{i+1}.
func Scripted(tag, text string) string {
	digits := superscripts
	if tag == "sub" {
		digits = subscripts
	}
	switch {
	case strings.Trim(text, "0123456789+-−") == "":
		return digits.Replace(text)
	case plainScripts[text] && (text != "e" || tag == "sup"), strings.ContainsAny(text[:1], "[:"):
		return text
	}
	return scriptSigns[tag] + texGroup(text)
}

// writeScripts puts each short <sup> and <sub> below n in writing, for code, which has no markup: 2³² is not 232.
func writeScripts(n *html.Node) {
	for child := range n.ChildNodes() {
		if tag := htmltree.Tag(child); tag != "sup" && tag != "sub" || !writeScript(child) {
			writeScripts(child)
		}
	}
}

// writeScript reports whether n was plain and short enough to be put in writing.
func writeScript(n *html.Node) bool {
	const longest = 24
	words, short := htmltree.ShortText(n, longest)
	if !short || words == "" || htmltree.FindTag(n, "a", "img", "math", "sup", "sub") != nil {
		return false
	}
	raw := htmltree.RawText(n)
	setText(n, Scripted(n.Data, words)+raw[len(strings.TrimRightFunc(raw, unicode.IsSpace)):])
	return true
}
