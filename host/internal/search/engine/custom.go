package engine

import (
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/PuerkitoBio/goquery"

	"tabwire/host/internal/config"
)

var customEntry = Entry{
	Name:  "custom",
	Needs: "set search.template in the config file to an http(s) URL with {searchTerms} in it",
	Build: func(settings config.Search) *Engine {
		filled, hasPlace := fillTemplate(settings.Template, "terms")
		if sample, err := url.Parse(filled); !hasPlace || err != nil || !isWeb(sample) {
			return nil
		}
		return Custom(settings.Template)
	},
}

// fillTemplate puts the terms in place of {searchTerms}, as OpenSearch writes it, or of %s, as
// Chrome's settings do. It reports whether the template has either.
func fillTemplate(template, terms string) (string, bool) {
	// %20 means a space in a path as well as in a query.
	escaped := strings.ReplaceAll(url.QueryEscape(terms), "+", "%20")
	filled := strings.NewReplacer("{searchTerms}", escaped, "%s", escaped).Replace(template)
	return filled, filled != template
}

// Custom returns the engine behind a URL template, of whose markup nothing is known.
func Custom(template string) *Engine {
	template, login := splitLogin(template)
	return &Engine{
		Name: "custom",
		URL: func(q Query) string {
			filled, _ := fillTemplate(template, q.Text)
			return filled
		},
		Ignores: func(q Query) []string {
			var ignored []string
			for _, part := range [][2]string{{"recency", string(q.Recency)}, {"language", q.Language}, {"region", q.Region}} {
				if part[1] != "" {
					ignored = append(ignored, part[0])
				}
			}
			return ignored
		},
		login:     login,
		parseHTML: parseCustom,
		parseJSON: parseSearXNGJSON,
	}
}

// Shorter link text is a label such as "Help", not a title.
const minTitleLength = 8

// parseCustom takes linked headings for results or, failing that, links that leave the site.
func parseCustom(doc *document) Page {
	const heading = "h2, h3, h4"
	page := Page{}
	if next := doc.Find("a[rel~=next], link[rel~=next]").First(); next.Length() > 0 && doc.target(next).Host == doc.url.Host {
		page.Next = doc.target(next).String()
	}
	doc.Find("nav, aside, body > header, body > footer, [role=navigation], [role=banner], [role=contentinfo], a[rel~=sponsored]").Remove()
	links := headingLinks(doc.Selection, heading)
	if links.Length() == 0 {
		links = doc.outsideLinks(doc.Selection).FilterFunction(func(_ int, link *goquery.Selection) bool {
			return utf8.RuneCountInString(textOf(link)) >= minTitleLength
		})
	}
	// A challenge page has a few such links too.
	if doc.shape().ShowsWidget() {
		return Page{Outcome: Challenge}
	}
	for i, card := range cards(links) {
		page.Results = append(page.Results, linked(links.Eq(i), heading, snippet(card, links.Eq(i), "p:not(:has(a))")))
	}
	return page
}
