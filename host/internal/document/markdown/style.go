package markdown

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// Style is known from an element's style attribute, into which a tab writes what it computed, and from utility classes.

// styleOf returns the value that n's style attribute gives a property, in lower case.
func styleOf(n *html.Node, property string) string {
	style, found := htmltree.Attr(n, "style"), ""
	if style == "" {
		return ""
	}
	for declaration := range strings.SplitSeq(style, ";") {
		if name, value, _ := strings.Cut(declaration, ":"); strings.EqualFold(strings.TrimSpace(name), property) {
			value, _, _ = strings.Cut(value, "!")
			found = strings.ToLower(strings.TrimSpace(value))
		}
	}
	return found
}

func isStruck(n *html.Node) bool {
	return strings.Contains(styleOf(n, "text-decoration")+styleOf(n, "text-decoration-line"), "line-through") ||
		htmltree.HasClass(n, "line-through", "text-decoration-line-through", "strikethrough", "strike")
}

var scriptTags = map[string]string{"super": "sup", "sub": "sub"}

// scriptByStyle returns "sup" or "sub" if n is raised or lowered and touches the text before it, as an exponent does.
func scriptByStyle(n *html.Node) string {
	tag := scriptTags[styleOf(n, "vertical-align")]
	if tag == "" || htmltree.FindTag(n, "sup", "sub") != nil {
		return ""
	}
	base := n.PrevSibling
	for base != nil && base.LastChild != nil {
		base = base.LastChild
	}
	if base == nil || !htmltree.IsText(base) || strings.TrimRightFunc(base.Data, unicode.IsSpace) != base.Data {
		return ""
	}
	return tag
}

// spacing is how much of the white space in a text is shown.
type spacing int

const (
	collapsed spacing = iota
	linesKept
	allKept
)

func spacingOf(n *html.Node, inherited spacing) spacing {
	switch value := styleOf(n, "white-space"); {
	case value == "normal", value == "nowrap":
		return collapsed
	case value == "pre-line", htmltree.HasClass(n, "whitespace-pre-line"):
		return linesKept
	case value == "pre", value == "pre-wrap", value == "break-spaces",
		htmltree.HasClass(n, "whitespace-pre", "whitespace-pre-wrap", "whitespace-break-spaces"):
		return allKept
	}
	return inherited
}

// isStyledCode reports whether n is a code block by style alone: several lines, with kept spaces, in a fixed-width font.
func isStyledCode(n *html.Node) bool {
	if n.Data != "div" && n.Data != "p" {
		return false
	}
	styled := func(n *html.Node) bool {
		return spacingOf(n, collapsed) == allKept && (strings.Contains(styleOf(n, "font-family"), "mono") || htmltree.HasClass(n, "font-mono"))
	}
	lines, styledLines := 0, 0
	for child := range n.ChildNodes() {
		if htmltree.IsText(child) || child.Type == html.ElementNode {
			lines++
		}
		if (htmltree.Tag(child) == "div" || isLine(child)) && styled(child) {
			styledLines++
		}
	}
	if !styled(n) && (lines < 2 || styledLines < lines) {
		return false
	}
	if htmltree.FindTag(n, "pre", "table", "h1", "h2", "h3", "ul", "img") != nil {
		return false
	}
	return lines > 1 && htmltree.Find(n, htmltree.IsBlock) != nil || styledLines > 1 || strings.Contains(strings.TrimSpace(htmltree.RawText(n)), "\n")
}

// hasOwnLines reports whether style makes a block of an inline element.
func hasOwnLines(n *html.Node) bool {
	display := styleOf(n, "display")
	return display == "block" || display == "flex" || display == "grid"
}

// isBox reports whether n stands apart from its neighbours on a line.
func isBox(n *html.Node) bool {
	return n.Type == html.ElementNode && styleOf(n, "display") == "table-cell"
}

// laysOutBoxes reports whether each child of n is a box.
func laysOutBoxes(n *html.Node) bool {
	display := styleOf(n, "display")
	return strings.HasSuffix(display, "flex") || strings.HasSuffix(display, "grid") || htmltree.HasClass(n, "flex", "inline-flex", "d-flex", "grid")
}

// spacedText adds a text whose line breaks, and perhaps indentation, the page shows.
func spacedText(n, to *html.Node, in scope) {
	for i, line := range strings.Split(n.Data, "\n") {
		if i > 0 {
			lineBreak(to, in)
		}
		words := strings.TrimLeft(line, " \t")
		opensLine := i > 0 || htmltree.Tag(to.LastChild) == "br" || htmltree.Tag(to.LastChild) == gapTag
		if indent := line[:len(line)-len(words)]; in.spacing == allKept && opensLine && indent != "" && words != "" && !in.inLine {
			// Markdown drops plain spaces at the start of a line, or takes them for code.
			add(to, literalTag, "text", strings.NewReplacer(" ", "\u00a0", "\t", "\u00a0\u00a0\u00a0\u00a0").Replace(indent))
			line = words
		}
		part := htmltree.NewText(line)
		part.Attr = n.Attr
		plainText(part, to, in)
	}
}

func plainText(n, to *html.Node, in scope) {
	n.Data = cleanProse(n.Data)
	if in.struck && htmltree.IsText(n) {
		to = add(to, "del")
	}
	to.AppendChild(n)
}
