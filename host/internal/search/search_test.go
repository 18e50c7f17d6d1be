package search

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

func urls(results []Result) string {
	var list []string
	for _, result := range results {
		list = append(list, strings.TrimPrefix(result.URL, "https://"))
	}
	return strings.Join(list, " ")
}

func TestRoutes(t *testing.T) {
	short := says(http.StatusOK, `<li class="b_algo"><h2><a href="https://one.test/">Tides</a></h2></li>`)
	blocked, full := says(http.StatusForbidden, ""), shows(t, "bing.html")
	for name, c := range map[string]struct {
		bing      site
		noBrowser bool
		asked     string
		results   int
	}{
		"a fetch is enough":          {full, false, "bing fetch", 3},
		"a tab after a block":        {byRoute(blocked, full), false, "bing fetch, bing tab", 3},
		"a tab after a short page":   {byRoute(short, full), false, "bing fetch, bing tab", 3},
		"the short page if no other": {byRoute(short, blocked), false, "bing fetch, bing tab", 1},
		"plain HTTP":                 {short, true, "bing http", 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, w := searcherOf(map[string]site{"bing": c.bing})
			s.Settings.ShortBelow, w.noBrowser = 0.55, c.noBrowser
			equal(t, name, len(mustSearch(t, s, Request{Engine: "bing"}).Results), c.results)
			equal(t, name, w.asked(), c.asked)
		})
	}
}

func TestOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, w := searcherOf(nil)
		s.Settings.Preferred, s.Settings.BraveKey, w.noBrowser = "yahoo", "s3cret", true
		answer, err := s.Search(t.Context(), Request{Query: "tides"})
		equal(t, "the key's header", w.requests[4].header["X-Subscription-Token"], "s3cret")
		equal(t, "asked", w.asked(), "yahoo http, duckduckgo http, bing http, brave http, brave http")
		equal(t, "the key is shown", strings.Contains(fmt.Sprint(answer, err), "s3cret"), false)
		equal(t, "Google is explained", strings.Contains(err.Error(), "google: skipped, as it needs a browser"), true)
	})
}

func TestSearXNGFallsBackToHTML(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, w := searcherOf(map[string]site{"searx": func(ctx context.Context, r request) (*fetch.Page, error) {
			if r.url.Query().Has("format") {
				return says(http.StatusForbidden, "")(ctx, r)
			}
			return shows(t, "searxng.html")(ctx, r)
		}})
		s.Settings.SearXNGURL, w.noBrowser = "https://me:s3cret@searx.test/", true
		answer := mustSearch(t, s, Request{})
		equal(t, "results", len(answer.Results), 3)
		equal(t, "the password is shown", strings.Contains(fmt.Sprint(answer), "s3cret"), false)
	})
}

func TestPaging(t *testing.T) {
	for name, c := range map[string]struct {
		request        Request
		results, pages int
	}{
		"no count":        {Request{}, DefaultCount, 1},
		"within one page": {Request{Count: 10}, 10, 1},
		"three pages":     {Request{Count: 25}, 25, 3},
		"half filtered":   {Request{Count: 12, Filter: Filter{Exclude: []string{"odd.test"}}}, 12, 3},
		"all filtered":    {Request{Count: 12, Filter: Filter{Include: []string{"other.test"}}}, 0, 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, w := searcherOf(map[string]site{"searx": endless})
			s.Settings.SearXNGURL, c.request.Engine = "https://searx.test", "searxng"
			equal(t, name+": results", len(mustSearch(t, s, c.request).Results), c.results)
			equal(t, name+": pages", len(w.requests), c.pages)
		})
	}
}

func TestPagingThatIsGivenUpSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := searcherOf(map[string]site{"searx": endless})
		s.Settings.SearXNGURL = "https://searx.test"
		answer := mustSearch(t, s, Request{Engine: "searxng", Count: 50, Filter: Filter{Exclude: []string{"odd.test"}}})
		equal(t, "results", len(answer.Results), 40)
		equal(t, "note", strings.Join(answer.Notes, ""), "Only the first 8 pages of searxng were read, so there may be more.")
	})
}

func TestAPageOfResultsThatBrokeOffIsNoAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := searcherOf(map[string]site{"bing": shows(t, "bing.html"), "google": func(ctx context.Context, r request) (*fetch.Page, error) {
			page, err := shows(t, "google.html")(ctx, r)
			page.Broken = true
			return page, err
		}})
		equal(t, "engine", mustSearch(t, s, Request{}).Engine, "bing")
	})
}

func TestAFailedSecondPageKeepsTheFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := searcherOf(map[string]site{"google": func(ctx context.Context, r request) (*fetch.Page, error) {
			if r.url.Query().Has("start") {
				return shows(t, "google-sorry.html")(ctx, r)
			}
			return shows(t, "google.html")(ctx, r)
		}})
		answer := mustSearch(t, s, Request{Count: 20})
		equal(t, "results, then site links", urls(answer.Results),
			"tides.test/tables?port=Le%20Havre moon.test/how-tides-work sailing.test/guides/tide-tables tides.test/ports")
		equal(t, "note", strings.Join(answer.Notes, ""), "google did not give page 2 (blocked), so there may be more.")
	})
}

func TestOpaqueLinks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		redirect := func(_ context.Context, r request) (*fetch.Page, error) {
			target := "https://www.google.com/sorry/index"
			if token := r.url.Query().Get("url"); token < "CAES2" {
				target = "https://real.test/" + token[4:5] + "?utm_source=google"
			}
			return &fetch.Page{Status: http.StatusFound, Header: http.Header{"Location": {target}}}, nil
		}
		s, _ := searcherOf(map[string]site{"google": byRoute(after(time.Millisecond, redirect), shows(t, "google-opaque.html"))})
		results := mustSearch(t, s, Request{}).Results
		equal(t, "revealed", urls(results[:2]), "real.test/0 real.test/1")
		equal(t, "left opaque", Entry(3, results[2], 0),
			"3. Reading a tide table\nhttps://www.google.com/goto?url=CAES2x9Qk-ZW5jcnlwdGVk (redirects to sailing.test)")

		filtered := mustSearch(t, s, Request{Filter: Filter{Exclude: []string{"sailing.test"}}})
		equal(t, "filtered by the cited host", urls(filtered.Results), "real.test/0 real.test/1")
	})
}

func TestWhatTheEngineIsSent(t *testing.T) {
	s, w := searcherOf(map[string]site{"google": shows(t, "google-empty.html")})
	mustSearch(t, s, Request{
		Query: " tide\ntables ", Context: "private", Recency: "Week", Language: "de_CH.UTF-8",
		Filter: Filter{Include: []string{"https://Tides.test/Docs/", "*.moon.test"}, Exclude: []string{"bücher.test"}},
	})
	equal(t, "parameters", fmt.Sprint(w.requests[0].url.Query()), "map[gl:[ch] hl:[de] lr:[lang_de] "+
		"q:[tide tables (site:tides.test/docs OR site:moon.test) -site:xn--bcher-kva.test] tbs:[qdr:w]]")
}

func TestAnIgnoredParameterIsNoted(t *testing.T) {
	s, _ := searcherOf(map[string]site{"yahoo": shows(t, "yahoo.html")})
	notes := mustSearch(t, s, Request{Engine: "yahoo", Recency: "year"}).Notes
	equal(t, "note", strings.Join(notes, ""), "yahoo cannot apply the recency asked for.")
}

func TestBadRequestsAskNoEngine(t *testing.T) {
	for want, r := range map[string]Request{
		"query is empty":      {Query: " \n"},
		"the limit is 1000":   {Query: strings.Repeat("é", 1001)},
		"ask for 1 to 50":     {Query: "q", Count: 51},
		"use one of google":   {Query: "q", Engine: "altavista"},
		"set GOOGLE_CSE_API":  {Query: "q", Engine: "google-api"},
		"not a recency":       {Query: "q", Recency: "decade"},
		"not a language code": {Query: "q", Language: "German"},
		"not a country code":  {Query: "q", Region: "Europe"},
		"is not a domain":     {Query: "q", Filter: Filter{Include: []string{`a.test"`}}},
	} {
		s, w := searcherOf(nil)
		if _, err := s.Search(t.Context(), r); !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), want) || w.asked() != "" {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
}

func TestOpenLoadsTheAddressAsGiven(t *testing.T) {
	const address = "https://www.google.de/search?q=tide+tables&start=10"
	s, w := searcherOf(map[string]site{"google": shows(t, "google.html")})
	answer, err := s.Open(t.Context(), address)
	if err != nil || len(answer.Results) != 3 || len(w.requests) != 1 || w.requests[0].url.String() != address {
		t.Errorf("%+v, %v after %v", answer, err, w.requests)
	}
}

func TestALoginTravelsInAHeaderToItsOwnOriginOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		moved := func(ctx context.Context, r request) (*fetch.Page, error) {
			r.url = &url.URL{Scheme: "https", Host: "elsewhere.test", Path: r.url.Path, RawQuery: r.url.RawQuery}
			return endless(ctx, r)
		}
		s, w := searcherOf(map[string]site{"searx": moved, "elsewhere": endless, "custom": says(http.StatusUnauthorized, "")})
		s.Settings.SearXNGURL, s.Settings.Template = "https://me:s3cret%21@searx.test/", "https://me:s3cret!@custom.test/find/%s"
		s.Settings.TabFirst = true
		answer := mustSearch(t, s, Request{Engine: "searxng", Count: 15})
		refused, err := s.Search(t.Context(), Request{Query: "tides", Engine: "custom"})
		equal(t, "the password is shown", strings.Contains(fmt.Sprint(answer, refused, err), "s3cret"), false)
		equal(t, "the advice", strings.Contains(fmt.Sprint(err), "check the user and password"), true)
		var sent []string
		for _, r := range w.requests {
			sent = append(sent, r.url.User.String()+r.header["Authorization"])
		}
		equal(t, "sent", strings.Join(sent, "|"), "Basic bWU6czNjcmV0IQ==||Basic bWU6czNjcmV0IQ==")
		equal(t, "asked", w.asked(), "searx fetch, elsewhere fetch, custom fetch")
	})
}
