package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

// paragraph gathers the text of one block. Most marks mean something only in pairs, so a lone one needs no escape.
type paragraph struct {
	texts                             []textRun
	stars, underscores, ticks, tildes int // runs of each that could open or close markup
	midLine, inLink                   bool
	oneLine                           bool // a heading or a cell, in which no other block can start
}

type textRun struct {
	node              *html.Node
	startsLine, label bool
}

func (p *paragraph) gather(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch tag := htmltree.Tag(n); {
		case n.Type == html.TextNode:
			if !p.midLine {
				n.Data = strings.TrimLeft(n.Data, " ")
			}
			p.texts = append(p.texts, textRun{n, !p.midLine && !p.oneLine, p.inLink})
			p.midLine = p.midLine || n.Data != ""
			p.count(n)
		case tag == "br":
			p.midLine = false
		case isBlock(n) && p.oneLine:
			p.midLine = false
			p.gather(n)
		case isBlock(n):
			p.flush()
			p.oneLine = htmltree.IsHeading(n) || tag == "td" || tag == "th"
			p.gather(n)
			p.flush()
		default:
			p.inline(n)
		}
	}
}

func (p *paragraph) inline(n *html.Node) {
	p.midLine = true
	switch n.Data {
	case "strong", "em":
		p.stars += 2
	case "del":
		p.tildes += 2
	case literalTag:
		own := htmltree.Attr(n, "text")
		p.ticks += strings.Count(own, "`")
		// Two code spans that touch would read as one with backticks inside.
		if next := n.NextSibling; htmltree.Tag(next) == literalTag && own[0] == '`' && htmltree.Attr(next, "text")[0] == '`' {
			n.Parent.InsertBefore(htmltree.NewText(" "), next)
		}
	}
	outer := p.inLink
	p.inLink = outer || n.Data == "a"
	p.gather(n)
	p.inLink = outer
}

func (p *paragraph) count(n *html.Node) {
	s := n.Data
	for start, end := range markRuns(s) {
		switch mark := s[start]; {
		case mark == '`':
			p.ticks++
		case !canFlank(s, start, end):
		case mark == '*':
			p.stars++
		case mark == '_':
			p.underscores++
		case mark == '~' && (end-start > 1 || start == 0 && n.PrevSibling != nil || start == 0 && !isBlock(n.Parent) || start > 0 && s[start-1] != ' '):
			p.tildes += 2 // it could close what a tilde before a number opened
		}
	}
}

func (p *paragraph) flush() {
	for _, t := range p.texts {
		t.node.Data = p.escape(t)
	}
	*p = paragraph{texts: p.texts[:0]}
}

// markRuns yields the bounds of each run of one mark, and of each single character that may need an escape.
func markRuns(s string) func(func(start, end int) bool) {
	return func(yield func(int, int) bool) {
		for end := 0; ; {
			skip := strings.IndexAny(s[end:], "*_`~\\[]<&!")
			if skip < 0 {
				return
			}
			start := end + skip
			for end = start + 1; end < len(s) && s[end] == s[start] && strings.IndexByte("*_`~", s[start]) >= 0; {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

func canFlank(s string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:start])
	after, _ := utf8.DecodeRuneInString(s[end:])
	inWord := s[start] == '_' && isWordRune(before) && isWordRune(after)
	return !inWord && (before != ' ' || after != ' ')
}

var (
	blockStart = lazy.Regexp("^(?:#{1,6}(?: |$)|>|[-+*](?: |$)|[|: ]*[-=_*][-=_*|: ]*$|```|~~~|\\[[^\\]]*\\]:|\\[[ xX]\\] |<[A-Za-z/])")
	listNumber = lazy.Regexp(`^\d{1,9}[.)](?: |$)`)
	entity     = lazy.Regexp(`^&(?:#[xX]?[0-9a-fA-F]{1,7}|[A-Za-z][A-Za-z0-9]{1,31});`)
	tagStart   = lazy.Regexp(`<([A-Za-z/!?])`)
	// The argument of a generic type, or a placeholder: Vec<T>, Map<K, V>, --out <file>.
	typeArgument = lazy.Regexp(`^<([A-Za-z]\w*)[\w, .'&?\[\]-]*[<>]`)
)

func (p *paragraph) escape(t textRun) string {
	s := t.node.Data
	var out strings.Builder
	done := 0
	escapeAt := func(i int) {
		if i >= done {
			out.WriteString(s[done:i])
			out.WriteByte('\\')
			out.WriteByte(s[i])
			done = i + 1
		}
	}
	if t.startsLine && s != "" {
		if s[0] >= '0' && s[0] <= '9' {
			if number := listNumber.FindString(s); number != "" {
				escapeAt(len(strings.TrimSuffix(number, " ")) - 1)
			}
		} else if !isWordByte(s[0]) && blockStart.MatchString(s) {
			for i := 0; i == 0 || i < len(s) && s[i] == s[0] && strings.IndexByte("*_`~", s[0]) >= 0; i++ {
				escapeAt(i)
			}
		}
	}
	formulas := texSpans(s)
	loose := t.label && !balanced(s, '[', ']')
	for start, end := range markRuns(s) {
		for len(formulas) > 0 && formulas[0][1] <= start {
			formulas = formulas[1:]
		}
		inTeX := len(formulas) > 0 && formulas[0][0] <= start && !t.label && strings.IndexByte(`\*_`, s[start]) >= 0
		bracket := s[start] == '[' || s[start] == ']'
		if loose && bracket || !inTeX && p.isSyntax(t, start, end) {
			for i := start; i < end; i++ {
				escapeAt(i)
			}
		}
		// Escaping the parenthesis leaves the brackets balanced.
		if s[start] == ']' && strings.HasPrefix(s[end:], "(") {
			escapeAt(end)
		}
	}
	if strings.HasPrefix(s, "(") && done == 0 && endsInBracket(t.node.PrevSibling) {
		escapeAt(0)
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}

// endsInBracket reports whether n is a footnote mark, which a parenthesis would turn into a link.
func endsInBracket(n *html.Node) bool {
	return htmltree.Tag(n) == literalTag && strings.HasSuffix(htmltree.Attr(n, "text"), "]")
}

var texDelimiters = [][2]string{{`\(`, `\)`}, {`\[`, `\]`}, {"$$", "$$"}, {"$", "$"}}

// texSpans finds TeX that is waiting for a typesetter.
func texSpans(s string) [][2]int {
	const longest = 1000
	if !strings.Contains(s, `\`) && !strings.Contains(s, "$$") {
		return nil
	}
	var spans [][2]int
	for i := 0; i < len(s); i++ {
		for _, pair := range texDelimiters {
			rest, opened := strings.CutPrefix(s[i:min(len(s), i+longest)], pair[0])
			if !opened {
				continue
			}
			tex, _, closed := strings.Cut(rest, pair[1])
			prices := pair[0] == "$" && strings.TrimSpace(tex) != tex
			// A backslash left bare before these would undo their own escapes.
			unsafe := strings.Contains(tex, "`") || strings.Contains(tex, `\<`) || strings.Contains(tex, `\&`)
			if closed && tex != "" && !prices && !unsafe {
				end := i + len(pair[0]) + len(tex) + len(pair[1])
				spans, i = append(spans, [2]int{i, end}), end-1
			}
			break
		}
	}
	return spans
}

// isSyntax reports whether a run of marks would be read as Markdown or HTML.
func (p *paragraph) isSyntax(t textRun, start, end int) bool {
	s := t.node.Data
	ahead := s[start:min(len(s), start+80)]
	switch s[start] {
	case '*':
		return p.stars > 1 && canFlank(s, start, end)
	case '_':
		return p.underscores > 1 && canFlank(s, start, end)
	case '~':
		return p.tildes > 1 && canFlank(s, start, end)
	case '`':
		return p.ticks > 1
	case '\\':
		return end == len(s) || s[end] < utf8.RuneSelf && !isWordByte(s[end]) && s[end] != ' '
	case '[':
		return strings.HasPrefix(ahead, "[^")
	case '!':
		return end == len(s) && (htmltree.Tag(t.node.NextSibling) == "a" || endsInBracket(t.node.NextSibling))
	case '&':
		return entity.MatchString(ahead)
	case '<':
		return isTag(ahead, start > 0 && isWordByte(s[start-1]))
	}
	return false
}

// isTag reports whether text starts like HTML. Names that are no element's, as in Vec<T>, are left readable.
func isTag(text string, afterWord bool) bool {
	if !tagStart.MatchString(text[:min(len(text), 2)]) {
		return false
	}
	match := typeArgument.FindStringSubmatch(text)
	if match == nil {
		return true
	}
	name := strings.ToLower(match[1])
	if afterWord && name != match[1] && !unshown[name] {
		return false
	}
	return unshown[name] || dom.NameIsBlockNode(name) || dom.NameIsInlineNode(name) || htmltree.IsBlock(htmltree.NewElement(name)) || name == "plaintext" || name == "xmp"
}

func isWordByte(b byte) bool { return b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' }
