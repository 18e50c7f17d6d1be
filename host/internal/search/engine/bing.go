package engine

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// Bing answers plain requests, though not always honestly.
var Bing = &Engine{
	Name:   "bing",
	Ready:  "#b_results, .captcha",
	Decoys: true,
	URL: func(q Query) string {
		params := map[string]string{"q": q.Text, "filters": bingPeriod(q.Recency, time.Now()), "setlang": q.Language}
		// Bing takes a market or a country, not both.
		if q.Language != "" && q.Region != "" {
			params["mkt"] = q.Language + "-" + q.Region
		} else {
			params["cc"] = q.Region
		}
		return address("https://www.bing.com/search", params)
	},
	NeedsScripts: func(u *url.URL) bool {
		return u.Query().Has("filters") || cmp.Or(u.Query().Get("first"), "1") != "1"
	},
	owns:   func(u *url.URL) bool { return under(u.Hostname(), "bing.com") && u.Path == "/search" },
	unwrap: unwrapBing,
	ownLink: func(u *url.URL) bool {
		return under(u.Hostname(), "bing.com") && (isSearchIn(u, "search", "images", "videos") || inSection(u, "ck", "aclick", "aclk", "alink"))
	},
	parseHTML: parseBing,
}

func parseBing(doc *document) Page {
	doc.Find(".b_ad, .algoSlug_icon").Remove()
	page := Page{Outcome: emptyIf(doc.has(".b_no")), Next: doc.nextPage("first", 1)}
	// Answer boxes hold .b_algo too, but not as items of the list.
	for _, card := range doc.Find("li.b_algo").EachIter() {
		link := headingLinks(card, "h2").First()
		if link.Length() > 0 {
			page.Results = append(page.Results, linked(link, "h2", snippet(card, link, ".b_caption p, p[class*=b_lineclamp]")))
		}
	}
	return page
}

func unwrapBing(link *url.URL) string {
	if !under(link.Hostname(), "bing.com") || link.Path != "/ck/a" {
		return ""
	}
	params := link.Query()
	encoded, ok := strings.CutPrefix(params.Get("u"), "a1")
	if !ok {
		return cmp.Or(params.Get("url"), params.Get("redirectUrl"))
	}
	// Either alphabet occurs, and an unescaped plus sign has become a space by now.
	encoded = strings.NewReplacer("+", "-", " ", "-", "/", "_", "=", "").Replace(encoded)
	target, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return ""
	}
	return string(target)
}

func bingPeriod(recency Recency, now time.Time) string {
	if recency == Year {
		// There is no preset for a year, only a range in days since 1970.
		today := now.Unix() / (24 * 60 * 60)
		return fmt.Sprintf(`ex1:"ez5_%d_%d"`, today-365, today)
	}
	return map[Recency]string{Day: `ex1:"ez1"`, Week: `ex1:"ez2"`, Month: `ex1:"ez3"`}[recency]
}
