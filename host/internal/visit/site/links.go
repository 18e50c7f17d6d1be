package site

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

const (
	maxLabel   = 200
	maxContext = 400
)

// link is one mention of an address.
type link struct {
	url *url.URL
	// text is what the link says, hint what it tells a screen reader or a tooltip, and context the words around it.
	text, hint, context string
	// icon has the class names of the link and of what is in it.
	icon   string
	isCode bool
	// isListed means that the site offers the address to programs, in a sitemap or in llms.txt.
	isListed bool
	// isMarked means that the markup asks not to follow it, or gives it another method than GET.
	isMarked bool
	// asksFirst means that a person who presses it is asked whether they are sure.
	asksFirst bool
}

var (
	codeTags    = htmltree.NewSet("code tt kbd samp var")
	contextTags = htmltree.NewSet("p li dt dd tr")
	markdown    = goldmark.New(goldmark.WithExtensions(extension.Linkify, extension.Table))
	// Libraries turn a link into a form by an attribute such as data-turbo-method or hx-delete.
	methodAttribute  = lazy.Regexp(`(^|[-:])(method|verb)$`)
	writingAttribute = lazy.Regexp(`[-:](post|put|patch|delete|csrf|nonce)(-url)?$`)
)

func isHTML(page *fetch.Page) bool {
	declared := page.MediaType()
	return declared == "text/html" || declared == "application/xhtml+xml" || declared == "" && page.Sniff().Is("text/html")
}

// linksOf returns the links of a page of HTML or Markdown, those in its navigation included.
func linksOf(page *fetch.Page) []link {
	base, err := url.Parse(page.URL)
	if err != nil {
		return nil
	}
	var source strings.Builder
	switch declared, suffix := page.MediaType(), suffixOf(base.Path); {
	case isHTML(page):
		source.WriteString(page.Text())
	case declared == "text/markdown" || suffix == "md" || strings.HasSuffix(base.Path, "/llms.txt"):
		_ = markdown.Convert([]byte(page.Text()), &source) // a Builder takes everything
	}
	tree, err := htmltree.Parse(source.String())
	if err != nil {
		return nil
	}
	if element := htmltree.FindTag(tree, "base"); element != nil {
		base = cmp.Or(resolve(base, htmltree.Attr(element, "href")), base)
	}
	var links []link
	for node := range tree.Descendants() {
		if target := resolve(base, targetOf(node)); target != nil {
			links = append(links, describe(node, target))
		}
	}
	return links
}

func targetOf(node *html.Node) string {
	switch htmltree.Tag(node) {
	case "a", "area":
		return htmltree.Attr(node, "href")
	case "frame", "iframe":
		return htmltree.Attr(node, "src")
	case "link":
		if rel := htmltree.Attr(node, "rel"); rel == "next" || rel == "index" || rel == "contents" {
			return htmltree.Attr(node, "href")
		}
	}
	return ""
}

var asBrowsersRead = strings.NewReplacer("\n", "", "\r", "", "\t", "", `\`, "/")

func resolve(base *url.URL, reference string) *url.URL {
	reference = strings.TrimSpace(reference)
	if reference == "" || len(reference) > maxAddress || reference[0] == '#' && !isRoute(reference[1:]) {
		return nil
	}
	reference = asBrowsersRead.Replace(reference)
	target, err := base.Parse(reference)
	if err != nil {
		target, _ = base.Parse(strings.ReplaceAll(reference, "%", "%25")) // nil if a stray % was not the cause
	}
	return target
}

func describe(node *html.Node, target *url.URL) link {
	found := link{url: target, text: text.Clip(htmltree.Text(node), maxLabel), isCode: codeTags[htmltree.Tag(node.Parent)]}
	found.icon = htmltree.Attr(node, "class")
	for inner := range node.Descendants() {
		if found.text == "" && len(found.icon) < maxLabel {
			found.icon += " " + htmltree.Attr(inner, "class") + " " + htmltree.Attr(inner, "src")
		}
		found.isCode = found.isCode || codeTags[htmltree.Tag(inner)]
		found.hint = cmp.Or(found.hint, htmltree.Attr(inner, "alt"), htmltree.Attr(inner, "aria-label"), htmltree.Attr(inner, "title"))
	}
	found.hint = text.Clip(text.OneLine(cmp.Or(htmltree.Attr(node, "aria-label"), htmltree.Attr(node, "title"), found.hint)), maxLabel)
	for _, attribute := range node.Attr {
		name, value := attribute.Key, strings.ToLower(attribute.Val)
		switch {
		case name == "href" || name == "class" || name == "title":
		case strings.Contains(name, "confirm") || name == "onclick" && strings.Contains(value, "confirm"):
			found.asksFirst = true
		case name == "rel" && strings.Contains(value, "nofollow"), name == "onclick" && strings.Contains(value, "submit"),
			name == "data-remote" && value != "false", methodAttribute.MatchString(name) && value != "get", writingAttribute.MatchString(name):
			found.isMarked = true
		}
	}
	found.context = contextOf(node)
	return found
}

// contextOf returns the sentence, row or entry that holds a link. A book's index puts an entry's subject one level up.
func contextOf(node *html.Node) string {
	for around := range node.Ancestors() {
		if !contextTags[htmltree.Tag(around)] {
			continue
		}
		context, isShort := htmltree.ShortText(around, maxContext)
		if !isShort {
			return ""
		}
		return strings.TrimSpace(subjectOf(around.Parent) + " " + context)
	}
	return ""
}

// subjectOf returns the words of the entry under which a list is nested.
func subjectOf(list *html.Node) string {
	var subject *html.Node
	switch entry := list.Parent; htmltree.Tag(entry) {
	case "dd":
		for subject = entry.PrevSibling; subject != nil && subject.Type != html.ElementNode; {
			subject = subject.PrevSibling
		}
	case "li":
		for subject = entry.FirstChild; subject != nil && subject.Type == html.TextNode && strings.TrimSpace(subject.Data) == ""; {
			subject = subject.NextSibling
		}
	}
	if subject == nil || subject == list {
		return ""
	}
	if words, isShort := htmltree.ShortText(subject, maxLabel); isShort {
		return words
	}
	return ""
}
