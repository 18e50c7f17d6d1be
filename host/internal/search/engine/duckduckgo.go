package engine

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// DuckDuckGo has three layouts. A fetch asks for the html one and a tab for the scripted one, which
// challenges a real browser less often; the lite one arrives by a redirect or a typed URL.
var DuckDuckGo = &Engine{
	Name:     "duckduckgo",
	MaxChars: 499,
	Ready:    "[data-testid=result], [data-testid*=no-results], [data-testid=anomaly-modal], #challenge-form, #links .result, .result-link",
	URL:      func(q Query) string { return duckDuckGoURL("https://html.duckduckgo.com/html/", q) },
	PageURL:  func(q Query) string { return duckDuckGoURL("https://duckduckgo.com/", q) },
	owns: func(u *url.URL) bool {
		return under(u.Hostname(), "duckduckgo.com") && cmp.Or(u.Query().Get("ia"), "web") == "web" &&
			slices.Contains([]string{"", "html", "lite"}, strings.Trim(u.Path, "/"))
	},
	unwrap: func(link *url.URL) string {
		if !under(link.Hostname(), "duckduckgo.com") {
			return ""
		}
		return link.Query().Get("uddg")
	},
	ownLink: func(u *url.URL) bool {
		return under(u.Hostname(), "duckduckgo.com") && (inSection(u, "y.js", "l") || u.Query().Has("q"))
	},
	parseHTML: parseDuckDuckGo,
}

func parseDuckDuckGo(doc *document) Page {
	// A refused client is sent to the home page.
	if doc.has("[class*=anomaly-modal], [data-testid=anomaly-modal]") || doc.url.Path == "/" && doc.url.RawQuery == "" {
		return Page{Outcome: Challenge}
	}
	page := Page{
		Outcome: emptyIf(doc.has(".no-results, .result--no-result, [data-testid*=no-results]")),
		Next:    duckDuckGoNext(doc),
	}
	doc.Find(".result--ad, .result-sponsored, [data-layout=ad], [data-testid=ad], .result--no-result").Remove()
	// Only a margin parts a date from the snippet that follows it.
	doc.Find("[data-result=snippet] span + span").BeforeHtml(" ")
	for _, card := range doc.Find(".result, article[data-testid=result]").EachIter() {
		if link := headingLinks(card, "h2").First(); link.Length() > 0 {
			page.Results = append(page.Results, linked(link, "h2", snippet(card, link, ".result__snippet, [data-result=snippet]")))
		}
	}
	// The lite layout spreads a result over several rows of a table.
	for _, link := range doc.Find("a.result-link").EachIter() {
		rows := link.Closest("tr").NextUntil("tr:has(a.result-link)")
		page.Results = append(page.Results, linked(link, "h2", textOf(rows.Find(".result-snippet"))))
	}
	return page
}

// duckDuckGoNext turns the pager's last form, which carries a token, into a URL.
func duckDuckGoNext(doc *document) string {
	form := doc.Find("form:has(input[name=s]):has(input[name=nextParams])").Last()
	if form.Length() == 0 {
		return ""
	}
	params := url.Values{}
	for _, field := range form.Find("input[name]").EachIter() {
		params.Set(field.AttrOr("name", ""), field.AttrOr("value", ""))
	}
	next := *doc.url
	next.RawQuery = params.Encode()
	return next.String()
}

func duckDuckGoURL(base string, q Query) string {
	return address(base, map[string]string{"q": withoutBangs(q.Text), "df": q.Recency.code(""), "kl": duckDuckGoMarket(q)})
}

// duckDuckGoMarket pairs a region with a language, as in "ch-fr", inferring whichever is missing.
func duckDuckGoMarket(q Query) string {
	if q.Language == "" && q.Region == "" {
		return ""
	}
	tag := language.Make(cmp.Or(q.Language, "und") + prefixed("-", q.Region))
	base, _ := tag.Base()
	region, _ := tag.Region()
	market := strings.ToLower(region.String()) + "-" + base.String()
	irregular := map[string]string{"gb-en": "uk-en", "jp-ja": "jp-jp", "kr-ko": "kr-kr", "tw-zh": "tw-tzh", "hk-zh": "hk-tzh"}
	return cmp.Or(irregular[market], market)
}
