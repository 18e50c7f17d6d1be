package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestDestination(t *testing.T) {
	for link, want := range map[string]string{
		"https://a.test/p?utm_source=x&id=1&gclid=2":    "https://a.test/p?id=1",
		"https://a.test/p?srsltid=x":                    "https://a.test/p",
		"https://a.test/p?b=%2F&a=1+2&utm":              "https://a.test/p?b=%2F&a=1+2&utm",
		"https://a.test/p#part:~:text=quoted":           "https://a.test/p#part",
		"https://a.test/100%25":                         "https://a.test/100%25",
		"https://bank.test@a.test/":                     "https://a.test/",
		"https://developers.google.com/search/docs":     "https://developers.google.com/search/docs",
		"https://finance.yahoo.com/quote/X":             "https://finance.yahoo.com/quote/X",
		"https://google.evil.test/search":               "https://google.evil.test/search",
		"https://www.google.co.uk/search?q=more":        "",
		"https://www.googleadservices.com/pagead/aclk?": "",
		"https://www.google.com/search/howsearchworks/": "https://www.google.com/search/howsearchworks/",
		"https://www.bing.com/images/create?FORM=A":     "https://www.bing.com/images/create?FORM=A",
		"https://www.bing.com/images/search?q=more":     "",
		"https://www.bing.com/ck/a?p=1":                 "",
		"https://search.brave.com/a/redirect?id=1":      "",
		"https://www.google.com/sorry/index":            "",
		"javascript:alert(1)":                           "",
		"https://a.test/" + strings.Repeat("x", 3000):   "",
	} {
		if got := Destination(mustParse(t, link)); got != want {
			t.Errorf("%.60s gives %q, want %q", link, got, want)
		}
	}
}

func TestMerge(t *testing.T) {
	got := Merge([]Result{
		{Title: "first", URL: "https://www.a.test/p/"},
		{Title: "other page", URL: "https://a.test/p?page=2"},
		{Title: "again", URL: "http://A.test/p#part", Snippet: "kept"},
		{Title: "route", URL: "https://a.test/p#/route"},
	})
	want := []Result{
		{Title: "first", URL: "https://www.a.test/p/", Snippet: "kept"},
		{Title: "other page", URL: "https://a.test/p?page=2"},
		{Title: "route", URL: "https://a.test/p#/route"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestQueryURLs(t *testing.T) {
	q := Query{Text: "c++ & go", Recency: Week, Language: "en", Region: "GB"}
	const terms = "q=c%2B%2B+%26+go"
	for e, want := range map[*Engine]string{
		Google:     "https://www.google.com/search?gl=gb&hl=en&lr=lang_en&" + terms + "&tbs=qdr%3Aw",
		Bing:       "https://www.bing.com/search?filters=ex1%3A%22ez2%22&mkt=en-GB&" + terms + "&setlang=en",
		DuckDuckGo: "https://html.duckduckgo.com/html/?df=w&kl=uk-en&" + terms,
		Brave:      "https://search.brave.com/search?country=gb&" + terms + "&tf=pw",
		Yahoo:      "https://search.yahoo.com/search?btf=w&p=c%2B%2B+%26+go&vc=gb&vl=lang_en",
		custom:     "https://find.test/?terms=c%2B%2B%20%26%20go",
		SearXNG(mustParse(t, "http://host.test:8080/searx/search?q=old")): "http://host.test:8080/searx/search?format=json&language=en-GB&" + terms + "&time_range=week",
		BraveAPI("k"):        "https://api.search.brave.com/res/v1/web/search?count=20&country=GB&freshness=pw&" + terms + "&search_lang=en",
		GoogleAPI("k", "id"): "https://www.googleapis.com/customsearch/v1?cx=id&dateRestrict=w1&gl=gb&lr=lang_en&" + terms,
	} {
		if got := e.URL(q); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if got := bingPeriod(Year, time.Date(2026, 7, 26, 12, 0, 0, 0, time.UTC)); got != `ex1:"ez5_20295_20660"` {
		t.Errorf("a year on Bing is %s", got)
	}
	if got := duckDuckGoMarket(Query{Language: "de"}) + " " + duckDuckGoMarket(Query{Region: "FR"}); got != "de-de fr-fr" {
		t.Errorf("inferred markets are %s", got)
	}
}

func TestOnlyWebResultsPagesHaveTerms(t *testing.T) {
	for address, want := range map[string]string{
		"https://www.google.de/search?q=a+b&start=10": "google: a b",
		"https://google.com/search?q=a&udm=14":        "google: a",
		"https://www.bing.com/search?q=a":             "bing: a",
		"https://duckduckgo.com/?q=a&ia=web":          "duckduckgo: a",
		"https://lite.duckduckgo.com/lite/?q=a":       "duckduckgo: a",
		"https://search.brave.com/search?q=a":         "brave: a",
		"https://uk.search.yahoo.com/search;_y=1?p=a": "yahoo: a",
		"https://searx.test/search?q=a":               "searxng: a",
		"https://www.google.com/search?q=a&tbm=isch":  "",
		"https://scholar.google.com/search?q=a":       "",
		"https://www.google.com.evil.test/search?q=a": "",
		"https://google.github.io/search?q=a":         "",
		"https://duckduckgo.com/?q=a&ia=images":       "",
		"https://images.search.yahoo.com/search?p=a":  "",
		"https://www.google.com/search":               "",
	} {
		got := ""
		for _, e := range []*Engine{Google, Bing, DuckDuckGo, Brave, Yahoo, searx, custom} {
			if terms := e.Terms(mustParse(t, address)); terms != "" {
				got += e.Name + ": " + terms
			}
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", address, got, want)
		}
	}
}
