package epub

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/archive"
	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/lazy"
)

const maxTags = 300_000

var (
	// An HTML parser takes XHTML's <title/> or <a/> for a start tag, which then holds the rest of the chapter.
	emptyElement = lazy.Regexp(`<([A-Za-z][\w:-]*)(\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*)?/>`)
	verbatim     = lazy.Regexp(`(?s)<!\[CDATA\[.*?\]\]>`)
	external     = lazy.Regexp(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	pictures     = htmltree.NewSet(".png .jpg .jpeg .gif .webp")
)

// readChapter gives the title, which may be empty, to a chapter that has no heading.
func readChapter(parts *archive.Archive, name, title string) (string, error) {
	if pictures[path.Ext(name)] {
		return document.Picture(title), nil
	}
	source, err := parts.Text(name)
	if err != nil {
		return "", err
	}
	if strings.Count(source, "<") > maxTags {
		return "", document.TooLarge("300,000 tags in one chapter")
	}
	root, err := htmltree.Parse(asHTML(source))
	if err != nil {
		return "", document.Damaged(err)
	}
	for _, n := range slices.Collect(root.Descendants()) {
		detach(n, name)
	}
	markdown.Normalize(root)
	markdown.NamePictures(root)
	if title != "" && htmltree.Find(root, htmltree.IsHeading) == nil {
		heading := htmltree.NewElement("h1")
		heading.AppendChild(htmltree.NewText(title))
		root.InsertBefore(heading, root.FirstChild)
	}
	converted, _, err := markdown.Render(root, nil)
	return converted, err
}

func asHTML(xhtml string) string {
	xhtml = verbatim.ReplaceAllStringFunc(xhtml, func(section string) string {
		return html.EscapeString(section[len("<![CDATA[") : len(section)-len("]]>")])
	})
	return strings.ReplaceAll(emptyElement.ReplaceAllString(xhtml, "<$1$2></$1>"), "</br>", "")
}

// detach rewrites what points into the archive, where no address leads. Only a link to a footnote in the chapter stays one.
func detach(n *html.Node, chapter string) {
	switch htmltree.Tag(n) {
	case "a":
		href := htmltree.Attr(n, "href")
		file, fragment, _ := strings.Cut(href, "#")
		isNote := strings.Contains(htmltree.Attr(n, "epub:type")+htmltree.Attr(n, "role")+htmltree.Attr(n, "class"), "note") ||
			htmltree.Tag(n.Parent) == "sup" || htmltree.Tag(n.FirstChild) == "sup"
		switch {
		case external.MatchString(href):
		case strings.Contains(htmltree.Attr(n, "epub:type"), "backlink") || htmltree.HasClass(n, "headerlink"):
			htmltree.Remove(n)
		case isNote && fragment != "" && (file == "" || archive.Resolve(chapter, file) == chapter):
			htmltree.Reset(n, "a", "href", "#"+fragment, "role", "doc-noteref", "id", htmltree.Attr(n, "id"), "class", htmltree.Attr(n, "class"))
		default:
			htmltree.Reset(n, "span", "id", htmltree.Attr(n, "id"))
		}
	case "div":
		if strings.HasSuffix(htmltree.Attr(n, "epub:type"), "note") {
			htmltree.Reset(n, "aside", "id", htmltree.Attr(n, "id"))
		}
	case "svg":
		if htmltree.FindTag(n, "text") == nil {
			description := htmltree.Text(n)
			n.FirstChild, n.LastChild, n.Namespace = nil, nil, ""
			htmltree.Reset(n, "img", "alt", description)
		}
	case "audio", "video":
		n.Parent.InsertBefore(htmltree.NewText(" (Recording, left out) "), n)
	}
}
