package markdown

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// normalizeCode turns n into <pre lang> with plain text, if it is a code block in any of the highlighters' forms.
func normalizeCode(n *html.Node) bool {
	var parts []*html.Node
	switch {
	case n.Data == "pre" && htmltree.FindTag(n, "table") != nil:
		if parts = codeCells(htmltree.FindTag(n, "table")); parts == nil {
			parts = []*html.Node{n}
		}
	case n.Data == "pre", n.Data == "xmp", n.Data == "listing", n.Data == "code" && isCodeBlock(n),
		n.Data == "div" && htmltree.HasClass(n, "cm-content", "CodeMirror-code", "view-lines"):
		parts = []*html.Node{n}
	case n.Data == "table":
		parts = codeCells(n)
	}
	if parts == nil {
		return false
	}
	var code codeText
	for _, part := range parts {
		writeScripts(part)
		code.line(part, true)
	}
	language := languageOf(parts[0])
	setText(n, trimBlankLines(string(code.text)))
	htmltree.Reset(n, "pre", "lang", language)
	return true
}

// isCodeBlock reports whether a <code> outside <pre> is laid out as a block.
func isCodeBlock(code *html.Node) bool {
	if htmltree.Find(code, func(n *html.Node) bool { return htmltree.Tag(n) == "pre" || isLine(n) }) != nil {
		return true
	}
	for sibling := code.PrevSibling; sibling != nil; sibling = sibling.PrevSibling {
		if htmltree.IsText(sibling) || htmltree.Tag(sibling) == "code" {
			return false
		}
	}
	if next := code.NextSibling; next != nil && htmltree.IsText(next) {
		return false
	}
	if htmltree.FindTag(code, "br") != nil {
		return true
	}
	styled := htmltree.Tag(code.Parent) == "div" || strings.Contains(htmltree.Attr(code, "style"), "pre") ||
		htmltree.ClassContains(code, "block", "language-", "hljs", "whitespace-pre")
	return styled && strings.Contains(strings.TrimSpace(htmltree.RawText(code)), "\n")
}

// codeCells returns the code of a table that only sets line numbers beside it, or nil.
func codeCells(table *html.Node) []*html.Node {
	var code []*html.Node
	for _, row := range rowsOf(table) {
		cells := cellsOf(row)
		if len(cells) != 2 {
			return nil
		}
		bare := htmltree.Tag(cells[0].FirstChild) == "pre" && strings.HasPrefix(strings.TrimSpace(htmltree.RawText(cells[0])), "1\n")
		if !isGutter(cells[0]) && (!bare || !onlyNumbers(cells[0])) {
			return nil
		}
		code = append(code, cells[1])
	}
	return code
}

func isGutter(n *html.Node) bool {
	named := htmltree.ClassContains(n, "lineno", "line-num", "linenum", "line_num", "gutter", "blob-num", "ln-num") ||
		htmltree.HasClass(n, "ln", "lnt", "lntd", "gl") || htmltree.HasAttr(n, "data-line-number") ||
		strings.Contains(strings.ReplaceAll(htmltree.Attr(n, "style"), " ", ""), "user-select:none")
	// Some highlighters put the same names on whole lines, and a line of code may be a number.
	return named && !isLine(n) && n.Data != "code" && n.Data != "ol" && onlyNumbers(n)
}

func onlyNumbers(n *html.Node) bool {
	return htmltree.Find(n, func(n *html.Node) bool {
		return n.Type == html.TextNode && strings.Trim(n.Data, "0123456789.:| \t\r\n\u00a0") != ""
	}) == nil
}

// isLine reports whether a highlighter's style sheet puts n on a line of its own.
func isLine(n *html.Node) bool {
	if n.Type != html.ElementNode || len(n.Attr) == 0 {
		return false
	}
	style := strings.ReplaceAll(htmltree.Attr(n, "style"), " ", "")
	return htmltree.HasClass(n, "line", "code-line", "codeline", "token-line", "cm-line", "ec-line", "view-line", "highlight-line", "giallo-l") ||
		htmltree.HasAttr(n, "data-line") || strings.Contains(style, "display:block") || strings.Contains(style, "display:flex")
}

// codeText gathers code as a browser lays it out.
type codeText struct {
	text  []byte
	ended bool // an element ended the line, so a newline that follows at once is the same one
}

func (c *codeText) write(text string) {
	if c.ended {
		text = strings.TrimPrefix(text, "\n")
	}
	c.text, c.ended = append(c.text, text...), false
}

func (c *codeText) midLine() bool { return len(c.text) > 0 && !bytes.HasSuffix(c.text, []byte("\n")) }

func (c *codeText) line(n *html.Node, evenIfEmpty bool) {
	if c.midLine() {
		c.text = append(c.text, '\n')
	}
	start := len(c.text)
	c.ended = false
	c.children(n)
	if c.midLine() || evenIfEmpty && len(c.text) == start {
		c.text, c.ended = append(c.text, '\n'), true
	}
}

func (c *codeText) children(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			c.write(strings.ReplaceAll(n.Data, "\u00a0", " "))
		case n.Type != html.ElementNode:
		case n.Data == "br":
			c.write("\n")
		case n.Data == "button", unshown[n.Data], isGutter(n), isDecoration(n), isConcealed(n):
		case isLine(n), n.Data == "li":
			c.line(n, true)
		case htmltree.IsBlock(n) && n.Data != "td":
			c.line(n, false)
		default:
			c.children(n)
		}
	}
}

func trimBlankLines(code string) string {
	code = strings.TrimRight(code, " \t\r\n")
	indent := len(code) - len(strings.TrimLeft(code, " \t\r\n"))
	return code[strings.LastIndexByte(code[:indent], '\n')+1:]
}

// Fenced returns a code block whose fence is longer than any in the code.
func Fenced(code, language string) string {
	fence := strings.Repeat("`", max(3, longestBackticks(code)+1))
	return fence + language + "\n" + code + "\n" + fence
}

func codeSpan(code string) string {
	ticks := strings.Repeat("`", longestBackticks(code)+1)
	if strings.HasPrefix(code, "`") || strings.HasSuffix(code, "`") {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

func longestBackticks(code string) int {
	longest, run := 0, 0
	for i := range len(code) {
		if code[i] != '`' {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	return longest
}
