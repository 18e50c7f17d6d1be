package markdown

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/text"
)

// Elements of our own in the simplified tree.
const (
	gapTag     = "p"          // empty: the border between two blocks
	literalTag = "md-literal" // finished inline Markdown, in the attribute "text"
	fenceTag   = "md-fence"   // a finished block, in the attribute "text"
	noteTag    = "md-note"    // the text of the footnote named by the attribute "label"
)

// maxIndent bounds the nesting of lists and quotes, since each level copies and indents all below it.
const maxIndent = 10

// simplifier moves a page's content into a shallow tree that has only the elements that Markdown can express.
type simplifier struct {
	base  *url.URL
	notes footnotes
	// level is that of the last heading.
	level int
	// linked counts the links so far to each address under each text.
	linked map[[2]string]int
}

// scope is what surrounds a node.
type scope struct {
	indent, termLevel          int
	inLine                     bool // in a heading or in inline markup, where a block cannot start
	inHeading, inCell, inLink  bool
	inStrong, inEm, inDeletion bool
	struck                     bool // in a deletion that spans blocks or lines, so each text is marked by itself
	spacing                    spacing
}

func simplify(root *html.Node, base *url.URL) *html.Node {
	s := &simplifier{base: base, notes: findFootnotes(root), linked: map[[2]string]int{}}
	out := htmltree.NewElement("div")
	s.children(root, out, scope{})
	return out
}

func (s *simplifier) children(from, to *html.Node, in scope) {
	in.spacing = spacingOf(from, in.spacing)
	row := boxRow{allBoxes: laysOutBoxes(from)}
	for n := range htmltree.Children(from) {
		if separator := row.separatorBefore(n); separator != "" {
			to.AppendChild(htmltree.NewText(separator))
		}
		from.RemoveChild(n)
		s.node(n, to, in)
	}
}

func (s *simplifier) node(n, to *html.Node, in scope) {
	switch {
	case n.Type == html.TextNode && in.spacing != collapsed:
		spacedText(n, to, in)
	case n.Type == html.TextNode:
		plainText(n, to, in)
	case !hasOwnLines(n) || htmltree.IsBlock(n):
		s.element(n, to, in)
	case in.inLine:
		to.AppendChild(htmltree.NewText(" "))
		s.element(n, to, in)
		to.AppendChild(htmltree.NewText(" "))
	default:
		gap(to)
		s.element(n, to, in)
		gap(to)
	}
}

func (s *simplifier) element(n, to *html.Node, in scope) {
	if s.footnote(n, to, in) {
		return
	}
	switch htmltree.Tag(n) {
	case "a":
		s.link(n, to, in)
	case "img":
		s.image(n, to, in)
	case "b", "strong":
		s.emphasis(n, to, "strong", &in.inStrong, &in)
	case "i", "em":
		s.emphasis(n, to, "em", &in.inEm, &in)
	case "del", "s", "strike":
		s.deletion(n, to, in)
	case "code", "kbd", "samp", "tt":
		s.inlineCode(n, to, in)
	case "pre":
		s.codeBlock(n, to, in)
	case "math":
		s.formula(n, to, in)
	case "sup", "sub":
		s.script(n, to, in)
	case "q":
		s.between(n, to, in, "“", "”")
	case "rt":
		s.between(n, to, in, "(", ")")
	case "button", "label":
		s.between(n, to, in, " ", " ")
	case "input":
		s.checkbox(n, to)
	case "br":
		lineBreak(to, in)
	default:
		s.block(n, to, in)
	}
}

func (s *simplifier) block(n, to *html.Node, in scope) {
	tag := htmltree.Tag(n)
	switch {
	case !htmltree.IsBlock(n) && !isListItem(n):
		s.children(n, to, in)
	case in.inLine:
		s.between(n, to, in, " ", " ")
	case htmltree.IsHeading(n) && !in.inCell && htmltree.FindTag(n, "pre", "table", "ul", "ol") == nil:
		// A heading in a definition, such as "Note", lies below its term.
		s.level = min(max(int(tag[1]-'0'), in.termLevel+1), 6)
		s.title(n, add(to, "h"+strconv.Itoa(s.level)), in)
	case tag == "dl" && in.indent == 0 && !in.inCell && isGlossary(n):
		s.glossary(n, to, in)
	case tag == "hr" && !in.inCell:
		add(to, tag)
	case (tag == "ul" || tag == "ol" || tag == "menu") && in.indent < maxIndent:
		s.list(n, to, in)
	case tag == "blockquote" && in.indent < maxIndent && !in.inCell:
		in.indent++
		s.children(n, add(to, tag), in)
	case tag == "table" && in.inCell:
		s.tableInCell(n, to, in)
	case tag == "table" && isDataTable(n):
		s.table(n, to, in)
	case (tag == "dt" || tag == "summary") && n.FirstChild == n.LastChild && n.FirstChild != nil && n.FirstChild.Type == html.TextNode:
		gap(to)
		s.emphasis(n, to, "strong", &in.inStrong, &in)
		gap(to)
	default:
		gap(to)
		s.children(n, to, in)
		gap(to)
	}
}

// emphasis wraps n's content in tag, unless that is already active or the content has blocks. active is a field of in.
func (s *simplifier) emphasis(n, to *html.Node, tag string, active *bool, in *scope) {
	if !*active && htmltree.Find(n, htmltree.IsBlock) == nil {
		to, in.inLine = add(to, tag), true
	}
	*active = true
	s.children(n, to, *in)
}

func (s *simplifier) deletion(n, to *html.Node, in scope) {
	breaks := func(n *html.Node) bool { return htmltree.IsBlock(n) || htmltree.Tag(n) == "br" || hasOwnLines(n) }
	if !in.inDeletion && htmltree.Find(n, breaks) != nil {
		in.inDeletion, in.struck = true, true
	}
	s.emphasis(n, to, "del", &in.inDeletion, &in)
}

func (s *simplifier) between(n, to *html.Node, in scope, before, after string) {
	to.AppendChild(htmltree.NewText(before))
	s.children(n, to, in)
	to.AppendChild(htmltree.NewText(after))
}

func (s *simplifier) inlineCode(n, to *html.Node, in scope) {
	if htmltree.FindTag(n, "pre", "kbd") != nil {
		s.children(n, to, in)
		return
	}
	writeScripts(n)
	if htmltree.FindTag(n, "del", "s", "strike") != nil {
		// A span of code cannot hold the marks of a deletion, so they go around its parts.
		for _, part := range slices.Collect(n.Descendants()) {
			if htmltree.IsText(part) {
				span := htmltree.NewElement("code")
				part.Parent.InsertBefore(span, part)
				htmltree.Move(part, span)
			} else if tag := htmltree.Tag(part); tag == "sup" || tag == "sub" || tag == "code" {
				htmltree.Reset(part, "span")
			}
		}
		s.children(n, to, in)
		return
	}
	raw, code := htmltree.RawText(n), text.OneLine(cleanCode(htmltree.Text(n)))
	if strings.TrimLeftFunc(raw, unicode.IsSpace) != raw {
		to.AppendChild(htmltree.NewText(" "))
	}
	if code != "" {
		target := to
		if link := htmltree.FindTag(n, "a"); link != nil && !in.inLink && htmltree.Text(link) == code {
			if address := Destination(htmltree.Attr(link, "href"), s.base); address != "" && !s.isRepeated(link, address) {
				target = add(to, "a", "href", address)
			}
		}
		literal(target, n, codeSpan(code))
	}
	if strings.TrimRightFunc(raw, unicode.IsSpace) != raw {
		to.AppendChild(htmltree.NewText(" "))
	}
}

func (s *simplifier) codeBlock(n, to *html.Node, in scope) {
	code := cleanCode(htmltree.RawText(n))
	switch {
	case strings.TrimSpace(code) == "":
	case in.inLine || in.inCell:
		for line := range strings.SplitSeq(code, "\n") {
			lineBreak(to, in)
			if strings.TrimSpace(line) != "" {
				literal(to, n, codeSpan(line))
			}
		}
		lineBreak(to, in)
	default:
		literal(to, n, Fenced(code, htmltree.Attr(n, "lang"))).Data = fenceTag
	}
}

func (s *simplifier) formula(n, to *html.Node, in scope) {
	// TeX ignores the space, which keeps a comparison from reading as an HTML tag.
	tex := text.OneLine(tagStart.ReplaceAllString(cleanCode(htmltree.RawText(n)), "< $1"))
	switch {
	case tex == "":
	case htmltree.HasAttr(n, "display") && !in.inLine && !in.inCell:
		if strings.HasPrefix(tex, "```") || strings.HasPrefix(tex, "~~~") {
			tex = "{}" + tex
		}
		literal(to, n, "$$\n"+tex+"\n$$").Data = fenceTag
	default:
		literal(to, n, "$"+tex+"$")
	}
}

func (s *simplifier) script(n, to *html.Node, in scope) {
	if writeScript(n) || !isExponent(n, to) {
		s.children(n, to, in)
		return
	}
	s.between(n, to, in, scriptSigns[n.Data]+"{", "}")
}

// isExponent tells a long or nested script, which touches its base, from small print and from a citation.
func isExponent(n, to *html.Node) bool {
	const longest = 80
	words, _ := htmltree.ShortText(n, longest)
	base := edgeRune(to.LastChild, utf8.DecodeLastRuneInString)
	return words != "" && (isWordRune(base) || base == ')') && htmltree.FindTag(n, "a", "img") == nil && htmltree.Find(n, htmltree.IsBlock) == nil
}

func (s *simplifier) checkbox(n, to *html.Node) {
	if !strings.EqualFold(htmltree.Attr(n, "type"), "checkbox") {
		return
	}
	if htmltree.HasAttr(n, "checked") {
		literal(to, n, "[x]")
	} else if to.Data == "li" || htmltree.HasAttr(n, "disabled") {
		literal(to, n, "[ ]")
	}
	to.AppendChild(htmltree.NewText(" "))
}

func add(to *html.Node, tag string, attrs ...string) *html.Node {
	n := htmltree.NewElement(tag, attrs...)
	to.AppendChild(n)
	return n
}

// literal adds finished Markdown that stands for source.
func literal(to, source *html.Node, text string) *html.Node {
	if htmltree.Find(source, isBookmarked) != nil {
		return add(to, literalTag, "text", text, "bookmark", "")
	}
	return add(to, literalTag, "text", text)
}

func gap(to *html.Node) {
	for last := to.LastChild; last != nil && last.Type == html.TextNode && !htmltree.IsText(last); last = to.LastChild {
		to.RemoveChild(last)
	}
	if to.LastChild != nil && htmltree.Tag(to.LastChild) != gapTag {
		add(to, gapTag)
	}
}

func lineBreak(to *html.Node, in scope) {
	if in.inHeading || in.inLink {
		to.AppendChild(htmltree.NewText(" "))
	} else {
		add(to, "br")
	}
}
