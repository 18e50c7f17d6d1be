package engine

import (
	"net/url"
	"strings"
)

// Brave generates most of its class names, but marks each result with its type.
var Brave = &Engine{
	Name:  "brave",
	Ready: "[data-type=web], #bad-results-info-banner, [id*=captcha], [class*=captcha]",
	URL: func(q Query) string {
		return address("https://search.brave.com/search", map[string]string{
			"q": withoutBangs(q.Text), "tf": q.Recency.code("p"), "country": strings.ToLower(q.Region),
		})
	},
	Ignores: func(q Query) []string {
		if q.Language != "" {
			return []string{"language"}
		}
		return nil
	},
	owns:      func(u *url.URL) bool { return u.Hostname() == "search.brave.com" && u.Path == "/search" },
	ownLink:   func(u *url.URL) bool { return u.Hostname() == "search.brave.com" && inSection(u, "search", "a") },
	parseHTML: parseBrave,
}

func parseBrave(doc *document) Page {
	// The challenge has no body until its script runs. A results page's title is the search terms.
	if !doc.has("input[name=q], textarea[name=q], #results") && strings.Contains(strings.ToLower(doc.Find("title").Text()), "captcha") {
		return Page{Outcome: Challenge}
	}
	page := Page{Outcome: emptyIf(doc.has("#bad-results-info-banner")), Next: doc.nextPage("offset", 0)}
	for _, card := range doc.Find("[data-type=web]").EachIter() {
		if link := card.Find("a[href]").First(); link.Length() > 0 {
			description := snippet(card, link, ".snippet-description, .generic-snippet .content")
			page.Results = append(page.Results, linked(link, ".title, .snippet-title, h2, h3", description))
		}
	}
	return page
}
