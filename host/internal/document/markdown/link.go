package markdown

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/text"
)

var (
	unsafeSchemes  = htmltree.NewSet("javascript vbscript data blob about")
	permalinkSigns = htmltree.NewSet("# ¶ § 🔗 ⚓ ⚓︎ link permalink anchor")
	addressEscapes = strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60", "|", "%7C", `"`, "%22")
	parenEscapes   = strings.NewReplacer("(", "%28", ")", "%29")
	strippedSpace  = strings.NewReplacer("\n", "", "\t", "")
)

// Destination returns a URL that is safe between a link's parentheses, or "" if there is nowhere to go. The base may be nil.
func Destination(reference string, base *url.URL) string {
	reference = strippedSpace.Replace(strings.TrimSpace(cleanCode(reference)))
	if reference == "" || reference == "#" {
		return ""
	}
	parsed, err := url.Parse(reference)
	if err != nil {
		// Browsers accept a bare percent sign.
		parsed, err = url.Parse(strings.ReplaceAll(reference, "%", "%25"))
	}
	if err != nil || unsafeSchemes[parsed.Scheme] {
		return ""
	}
	if base != nil && !parsed.IsAbs() {
		reference = base.ResolveReference(parsed).String()
	}
	reference = addressEscapes.Replace(reference)
	if !balanced(reference, '(', ')') {
		reference = parenEscapes.Replace(reference)
	}
	return reference
}

func balanced(text string, opening, closing byte) bool {
	depth := 0
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch text[i] {
		case opening:
			depth++
		case closing:
			depth--
		}
	}
	return depth == 0
}

func (s *simplifier) link(n, to *html.Node, in scope) {
	href := htmltree.Attr(n, "href")
	address := Destination(href, s.base)
	if leadsToItself(n) {
		return
	}
	if address == "" || in.inLink || in.inHeading && strings.HasPrefix(href, "#") {
		s.children(n, to, in)
		return
	}
	if !in.inLine && htmltree.Find(n, htmltree.IsBlock) != nil {
		linkCard(n, href)
		s.children(n, to, in)
		return
	}
	if s.isRepeated(n, address) {
		s.children(n, to, in)
		return
	}
	in.inLink, in.inLine = true, true
	link := add(to, "a", "href", address)
	s.children(n, link, in)
	if htmltree.Find(link, isContent) == nil && !in.inHeading && !strings.HasPrefix(href, "#") && len(address) <= maxIconAddress {
		link.AppendChild(htmltree.NewText(cleanProse(cmp.Or(htmltree.Attr(n, "aria-label"), htmltree.Attr(n, "title")))))
	}
}

// maxIconAddress drops a link with no words whose address holds a whole document, as a "run this code" icon's does.
const maxIconAddress = 150

// maxRepeats is how often the same words link to the same place. A manual links a type's name thousands of times.
const maxRepeats = 3

func (s *simplifier) isRepeated(link *html.Node, address string) bool {
	label, short := htmltree.ShortText(link, 80)
	if !short || label == "" {
		return false
	}
	s.linked[[2]string{label, address}]++
	return s.linked[[2]string{label, address}] > maxRepeats
}

func leadsToItself(link *html.Node) bool {
	return strings.Contains(htmltree.Attr(link, "href"), "#") && isPermalink(link)
}

func isPermalink(link *html.Node) bool {
	text, short := htmltree.ShortText(link, 60)
	named := htmltree.HasClass(link, "headerlink", "hash-link", "anchor-link", "header-anchor", "anchorjs-link", "anchor")
	sign := permalinkSigns[strings.ToLower(text)]
	return short && (sign && (named || !isWordByte(text[0])) || named && strings.HasPrefix(text, "Permalink"))
}

// linkCard moves a link that surrounds blocks, which Markdown cannot express, onto their heading or first text.
func linkCard(card *html.Node, href string) {
	link := htmltree.NewElement("a", "href", href)
	if heading := htmltree.Find(card, htmltree.IsHeading); heading != nil && htmltree.Find(heading, htmltree.IsBlock) == nil {
		for child := range htmltree.Children(heading) {
			htmltree.Move(child, link)
		}
		heading.AppendChild(link)
	} else if first := cmp.Or(htmltree.Find(card, htmltree.IsText), htmltree.FindTag(card, "img")); first != nil {
		first.Parent.InsertBefore(link, first)
		htmltree.Move(first, link)
	}
}

var altEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "`", "\\`", "<", `\<`)

func (s *simplifier) image(n, to *html.Node, in scope) {
	const iconSize, glyphSize, pixelSize = 48, 24, 2
	alt := text.OneLine(cleanProse(htmltree.Attr(n, "alt")))
	if htmltree.ClassContains(n, "emoji", "smil") {
		to.AppendChild(htmltree.NewText(alt))
		return
	}
	width, err := strconv.Atoi(htmltree.Attr(n, "width"))
	if err == nil && width <= pixelSize || alt == "" && (in.inHeading || err == nil && width <= iconSize) {
		return
	}
	if err == nil && width <= glyphSize {
		to.AppendChild(htmltree.NewText(" " + alt + " "))
		return
	}
	// A lazy image keeps its real address aside, and a placeholder in src.
	for _, key := range []string{"data-src", "data-lazy-src", "data-original", "src", "srcset", "data-srcset"} {
		source := strings.TrimSpace(htmltree.Attr(n, key))
		if strings.HasSuffix(key, "srcset") {
			source, _, _ = strings.Cut(source, " ")
		}
		if address := Destination(strings.TrimSuffix(source, ","), s.base); address != "" {
			literal(to, n, "!["+altEscapes.Replace(alt)+"]("+address+")")
			return
		}
	}
	if alt != "" {
		to.AppendChild(htmltree.NewText(" " + alt + " "))
	}
}
