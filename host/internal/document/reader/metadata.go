package reader

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/itlightning/dateparse"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

// metadata is what a page says about itself.
type metadata struct {
	title, author, published, site string

	tabTitle, description string
	url, base             *url.URL
	types                 htmltree.Set // schema.org and Open Graph types, in lower case
}

func (m metadata) declares(types ...string) bool {
	return slices.ContainsFunc(types, func(name string) bool { return m.types[name] })
}

var schemaType = lazy.Regexp(`"@type"\s*:\s*\[?\s*"(\w+)"`)

func readMetadata(doc *html.Node, pageURL *url.URL) metadata {
	meta := metadata{url: pageURL, types: htmltree.Set{}}
	// go-readability knows the many ways to declare a title or an author. It is shown the declarations alone.
	declarations := htmltree.NewElement("head")
	named := map[string][]string{}
	for n := range doc.Descendants() {
		switch htmltree.Tag(n) {
		case "":
			continue
		case "title":
			if n.Namespace == "" && meta.tabTitle == "" {
				meta.tabTitle = htmltree.Text(n)
			}
		case "base":
			if href := strings.TrimSpace(htmltree.Attr(n, "href")); href != "" && meta.base == nil {
				meta.base = resolve(pageURL, href)
			}
		case "meta":
			key := strings.ToLower(cmp.Or(htmltree.Attr(n, "property"), htmltree.Attr(n, "name"), htmltree.Attr(n, "itemprop")))
			named[key] = append(named[key], htmltree.Attr(n, "content"))
			declarations.AppendChild(htmltree.Clone(n))
		case "script":
			if data := htmltree.RawText(n); htmltree.Attr(n, "type") == "application/ld+json" && json.Valid([]byte(data)) {
				declarations.AppendChild(htmltree.Clone(n))
				for _, match := range schemaType.FindAllStringSubmatch(data, -1) {
					meta.types[strings.ToLower(match[1])] = true
				}
			}
		}
		if itemType := htmltree.Attr(n, "itemtype"); itemType != "" {
			meta.types[strings.ToLower(itemType[strings.LastIndexByte(itemType, '/')+1:])] = true
		}
	}
	first := func(key string) string { return text.OneLine(cmp.Or(named[key]...)) }
	meta.base = cmp.Or(meta.base, pageURL)
	meta.types["og:"+strings.ToLower(first("og:type"))] = true

	root := htmltree.NewElement("html")
	root.AppendChild(declarations)
	parser := readability.NewParser()
	declared, _ := parser.ParseAndMutate(root, pageURL) // fails only past a size limit, and none is set
	meta.title = cmp.Or(first("citation_title"), text.OneLine(declared.Title()))
	meta.description = cmp.Or(first("citation_abstract"), first("og:description"), first("description"))
	meta.site = cmp.Or(text.OneLine(declared.SiteName()), first("application-name"))
	meta.author = personName(cmp.Or(citedAuthors(named["citation_author"]), declared.Byline()))
	if published, err := declared.PublishedTime(); err == nil {
		meta.published = published.Format(time.DateOnly)
	} else {
		meta.published = day(cmp.Or(first("citation_publication_date"), first("citation_date"), first("datepublished"), first("date"), first("dc.date")))
	}
	return meta
}

func resolve(base *url.URL, reference string) *url.URL {
	parsed, err := url.Parse(reference)
	switch {
	case err != nil:
		return nil
	case base != nil:
		return base.ResolveReference(parsed)
	case parsed.IsAbs():
		return parsed
	}
	return nil
}

// day returns a date as 2006-01-02, or "" if text is not one.
func day(text string) string {
	date, err := dateparse.ParseAny(strings.TrimSpace(text))
	if err != nil || date.Year() < 1000 {
		return ""
	}
	return date.Format(time.DateOnly)
}

// citedAuthors lists names that may be written as "Family, Given".
func citedAuthors(names []string) string {
	for i, name := range names {
		if family, given, inverted := strings.Cut(name, ", "); inverted {
			names[i] = given + " " + family
		}
	}
	return strings.Join(names, ", ")
}

func personName(byline string) string {
	const longest = 300
	name := text.OneLine(byline)
	if len(name) > 3 && strings.EqualFold(name[:3], "by ") {
		name = name[3:]
	}
	if strings.Contains(name, "://") {
		return ""
	}
	return text.ClipWords(name, longest)
}

// nearTitle is how many elements after the title heading may still hold its byline.
const nearTitle = 80

// findNearTitle returns the first thing that read finds in the elements that follow the title heading.
func (p *page) findNearTitle(read func(*box) string) string {
	if p.heading == nil {
		return ""
	}
	for _, b := range p.boxes[p.heading.index:min(len(p.boxes), p.heading.index+nearTitle)] {
		if found := read(b); found != "" {
			return found
		}
	}
	return ""
}

func (p *page) byline() string {
	isAuthor := func(n *html.Node) bool {
		return htmltree.Attr(n, "rel") == "author" || htmltree.Attr(n, "itemprop") == "author" ||
			htmltree.HasClass(n, "author", "author-name", "byline", "byline-name", "p-author")
	}
	return p.findNearTitle(func(b *box) string {
		if b.words == 0 || b.words > 8 || !isAuthor(b.node) || htmltree.Find(b.node, isAuthor) != nil ||
			b.signsQuotation() || b.within((*box).holdsValues) {
			return ""
		}
		return personName(htmltree.Text(cmp.Or(htmltree.FindTag(b.node, "a"), b.node)))
	})
}

func (p *page) date() string {
	return p.findNearTitle(func(b *box) string {
		if b.tag() != "time" {
			return ""
		}
		return day(cmp.Or(htmltree.Attr(b.node, "datetime"), htmltree.Text(b.node)))
	})
}
