package engine

import (
	"net/url"
	"strings"

	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/lazy"
)

// Yahoo serves seven results a page.
var Yahoo = &Engine{
	Name:  "yahoo",
	Ready: "#web, .zrp, .consent-form",
	URL: func(q Query) string {
		params := map[string]string{"p": q.Text, "vl": prefixed("lang_", q.Language), "vc": strings.ToLower(q.Region)}
		if q.Recency != Year {
			params["btf"] = q.Recency.code("")
		}
		return address("https://search.yahoo.com/search", params)
	},
	Ignores: func(q Query) []string {
		if q.Recency == Year {
			return []string{"recency"}
		}
		return nil
	},
	owns: func(u *url.URL) bool {
		path, _, _ := strings.Cut(u.Path, ";")
		return yahooWebHost.MatchString(u.Hostname()) && path == "/search"
	},
	queryParam: "p",
	unwrap:     unwrapYahoo,
	ownLink:    func(u *url.URL) bool { return under(u.Hostname(), "search.yahoo.com") },
	parseHTML:  parseYahoo,
}

var (
	yahooWebHost = lazy.Regexp(`^([a-z]{2}\.)?search\.yahoo\.com$`)
	yahooTarget  = lazy.Regexp(`/RU=([^/]+)`)
)

func parseYahoo(doc *document) Page {
	if host := doc.url.Hostname(); wall.IsConsentHost(host) || host == "guce.yahoo.com" {
		return Page{Outcome: Consent}
	}
	doc.Find(".searchCenterTopAds, .searchCenterBottomAds, .searchRightTop, .ads").Remove()
	page := Page{Outcome: emptyIf(doc.has(".zrp")), Next: doc.nextPage("b", 1)}
	for _, card := range doc.Find(".algo").EachIter() {
		link := headingLinks(card, "h3").First()
		if link.Length() == 0 {
			continue
		}
		result := linked(link, "h3", snippet(card, link, ".compText"))
		// Before May 2025 the link held the breadcrumb too, and its label the title alone.
		if label := link.AttrOr("aria-label", ""); label != "" && link.Find("h3").Length() == 0 {
			result.Title = stripTags(label)
		}
		page.Results = append(page.Results, result)
	}
	return page
}

func unwrapYahoo(link *url.URL) string {
	if !under(link.Hostname(), "search.yahoo.com") {
		return ""
	}
	match := yahooTarget.FindStringSubmatch(link.EscapedPath())
	if match == nil {
		return link.Query().Get("RU")
	}
	target, err := url.PathUnescape(match[1])
	if err != nil {
		return ""
	}
	return target
}
