package engine

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/publicsuffix"

	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

// Google has needed JavaScript since January 2025.
var Google = &Engine{
	Name:   "google",
	Access: Scripted,
	Ready:  "#botstuff, #foot, #captcha-form",
	URL: func(q Query) string {
		return address("https://www.google.com/search", map[string]string{
			"q": q.Text, "tbs": q.Recency.code("qdr:"),
			"hl": q.Language, "lr": googleLanguage(q), "gl": strings.ToLower(q.Region),
		})
	},
	owns: func(u *url.URL) bool {
		// tbm and udm select images, news and the like; udm=14 is plain web results.
		params := u.Query()
		return isGoogleHost(u.Hostname()) && u.Path == "/search" && !params.Has("tbm") && cmp.Or(params.Get("udm"), "14") == "14"
	},
	unwrap: unwrapGoogle,
	ownLink: func(u *url.URL) bool {
		host := u.Hostname()
		return isGoogleHost(host) && (isSearchIn(u, "search") || inSection(u, "url", "goto", "aclk", "imgres", "sorry")) ||
			host == "consent.google.com" || under(host, "googleadservices.com") || under(host, "doubleclick.net")
	},
	parseHTML: parseGoogle,
}

const (
	googleAdverts = "#tads, #tadsb, #bottomads, [data-text-ad]"
	// "People also ask", and the knowledge panel.
	googleAsides = "[data-initq], [data-q], #rhs"
)

func parseGoogle(doc *document) Page {
	if wall.IsConsentHost(doc.url.Host) {
		return Page{Outcome: Consent}
	}
	if strings.HasPrefix(doc.url.Path, "/sorry") {
		return Page{Outcome: Challenge}
	}
	doc.Find(googleAdverts + ", " + googleAsides).Remove()

	// A result's link wraps its heading, whereas the heading of a site link wraps the link.
	heading := "h3"
	links := doc.Find("a[href]:has(h3)")
	if links.Length() == 0 {
		// The layout for narrow windows has no h3.
		heading = "[role=heading]"
		links = doc.Find("#rso a[href]:has([role=heading])")
	}
	page := Page{Outcome: googleOutcome(doc), Next: doc.nextPage("start", 0)}
	for i, card := range cards(links) {
		link := links.Eq(i)
		result := linked(link, heading, snippet(card, link, "[data-sncf]:has(em), [data-sncf='1']"))
		if target := doc.target(link); isGoogleRedirect(target) && unwrapGoogle(target) == "" {
			result.Opaque, result.Site = true, citedHost(card)
		}
		page.Results = append(page.Results, result)
		page.SiteLinks = append(page.SiteLinks, googleSiteLinks(doc, card, link)...)
	}
	return page
}

func googleSiteLinks(doc *document, card, title *goquery.Selection) []Result {
	hostOf := func(link *goquery.Selection) string {
		if target, err := url.Parse(unwrapGoogle(doc.target(link))); err == nil && target.Host != "" {
			return target.Host
		}
		return doc.target(link).Host
	}
	var found []Result
	for _, link := range card.Find("a[href]").NotSelection(title).EachIter() {
		if host := hostOf(link); host == hostOf(title) && !isGoogleHost(host) {
			found = append(found, linked(link, "h3", snippet(link.Closest("td"), link, "")))
		}
	}
	return found
}

// googleOutcome explains a page without results.
func googleOutcome(doc *document) Outcome {
	switch list := doc.Find("#search"); {
	case list.Length() > 0:
		// The notice that nothing matched stands beside an empty list and quotes the terms.
		return emptyIf(list.Find("a[href]").Length() == 0 && doc.Find("#topstuff, #botstuff, #search").Find("em, b, li").Length() > 0)
	case doc.has("form[action*='consent.google.']"):
		return Consent
	case doc.has("a[href*='emsg=SG_'], a[href*='/httpservice/retry']"), textOf(doc.Find("body")) == "":
		// The script challenge, which hides even its text until a timer runs out.
		return Challenge
	}
	return Changed
}

func isGoogleHost(host string) bool {
	suffix, icann := publicsuffix.PublicSuffix(host)
	return icann && strings.TrimPrefix(host, "www.") == "google."+suffix
}

func isGoogleRedirect(link *url.URL) bool {
	return isGoogleHost(link.Hostname()) && (link.Path == "/url" || link.Path == "/goto")
}

// unwrapGoogle finds nothing in the encrypted token that /goto links carry.
func unwrapGoogle(link *url.URL) string {
	if !isGoogleRedirect(link) {
		return ""
	}
	for _, param := range []string{"url", "q"} {
		if target := link.Query().Get(param); strings.HasPrefix(target, "/") || strings.Contains(target, ":") {
			return target
		}
	}
	return ""
}

var breadcrumbHost = lazy.Regexp(`^(?:https?://)?([\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,})\s*(?:[›/]|$)`)

// citedHost reads "https://example.com › docs". Forums and videos cite a count of comments or views instead.
func citedHost(card *goquery.Selection) string {
	if match := breadcrumbHost.FindStringSubmatch(text.PrintableLine(card.Find("cite").First().Text())); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// googleLanguage spells the language as the lr parameter does, which knows Chinese only by script.
func googleLanguage(q Query) string {
	switch {
	case q.Language != "zh":
		return prefixed("lang_", q.Language)
	case q.Region == "TW" || q.Region == "HK":
		return "lang_zh-TW"
	}
	return "lang_zh-CN"
}
