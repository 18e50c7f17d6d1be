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

func mentions(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("%q is not in %v", want, got)
	}
}

func TestGooglesEndedAPIIsNamedAndPassedOver(t *testing.T) {
	const noAccess, badKey = `{"error":{"message":"This project does not have the access"}}`, `{"error":{"message":"API key not valid"}}`
	for _, c := range []struct {
		year, status int
		body, want   string
	}{
		{2026, 403, noAccess, "closed to new projects, and ends on 1 January 2027"},
		{2026, 400, badKey, "check the key"},
		{2027, 400, badKey, "due to end on 1 January 2027"},
		{2027, 404, "<h1>Not found</h1>", "due to end on 1 January 2027"},
		{2027, 200, "<h1>Goodbye</h1>", "due to end on 1 January 2027"},
	} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Date(c.year, time.June, 1, 0, 0, 0, 0, time.UTC)))
			s, w := searcherOf(map[string]site{"googleapis": says(c.status, c.body), "bing": shows(t, "bing.html")})
			s.Settings.GoogleKey, s.Settings.GoogleEngineID, s.Settings.Order = "s3cret", "id", []string{"google-api", "bing"}
			s.Settings.FailureThreshold = 9
			answer := mustSearch(t, s, Request{})
			equal(t, "engine", answer.Engine, "bing")
			mentions(t, answer.Notes, c.want)

			_, err := s.Search(t.Context(), Request{Query: "tides", Engine: "google-api"})
			mentions(t, err, c.want)
			w.sites["bing"] = says(http.StatusForbidden, "")
			_, err = s.Search(t.Context(), Request{Query: "tides"})
			mentions(t, err, c.want)
		})
	}
}

func TestBingGetsATabForRecencyAndLaterPages(t *testing.T) {
	for _, c := range []struct {
		request     Request
		noBrowser   bool
		asked, note string
	}{
		{Request{Recency: "week"}, false, "bing tab", ""},
		{Request{Count: 5}, false, "bing fetch, bing tab", ""},
		{Request{Recency: "week"}, true, "bing http", "needs a browser to apply a recency"},
		{Request{Count: 5}, true, "bing http", "needs a browser to give page 2"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, w := searcherOf(map[string]site{"bing": shows(t, "bing.html")})
			w.noBrowser, c.request.Engine = c.noBrowser, "bing"
			notes := mustSearch(t, s, c.request).Notes
			equal(t, "asked", w.asked(), c.asked)
			equal(t, "has notes", len(notes) > 0, c.note != "")
			mentions(t, notes, c.note)
		})
	}
}

func TestALimitedSearXNGAnswersPlainHTTP(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		suspects := false
		s, w := searcherOf(map[string]site{"searx": func(ctx context.Context, r request) (*fetch.Page, error) {
			switch {
			case suspects:
				r.url = &url.URL{Scheme: "https", Host: r.url.Host, Path: "/"}
				return says(http.StatusOK, "<h1>SearXNG</h1>"+strings.Repeat("<p>About this instance.", 200))(ctx, r)
			case r.header["Accept-Language"] == "" || r.header["Authorization"] == "" || r.url.Query().Has("format"):
				return says(http.StatusTooManyRequests, "")(ctx, r)
			}
			return shows(t, "searxng.html")(ctx, r)
		}})
		s.Settings.SearXNGURL, w.noBrowser = "https://me:s3cret@searx.test", true
		equal(t, "results", len(mustSearch(t, s, Request{Engine: "searxng"}).Results), 3)
		suspects = true
		_, err := s.Search(t.Context(), Request{Query: "tides", Engine: "searxng"})
		equal(t, "sent to the home page", fault.CodeOf(err), fault.Blocked)
	})
}

func TestAQueryPastAnEnginesLimitIsNotSent(t *testing.T) {
	for _, c := range []struct{ engine, query, limit string }{
		{"brave-api", strings.Repeat("tide ", 51), "50 words"},
		{"brave-api", "tide " + strings.Repeat("é", 396), "400 characters"},
		{"duckduckgo", strings.Repeat("tide ", 101), "499 characters"},
	} {
		s, w := searcherOf(map[string]site{"yahoo": shows(t, "yahoo.html")})
		s.Settings.BraveKey, s.Settings.Order = "s3cret", []string{c.engine, "yahoo"}
		_, err := s.Search(t.Context(), Request{Query: c.query, Engine: c.engine})
		mentions(t, err, c.limit)
		mentions(t, mustSearch(t, s, Request{Query: c.query}).Attempts, c.limit)
		equal(t, "asked", w.asked(), "yahoo fetch")
	}
}

func TestBravesAPIGetsOnlyLocalesThatItKnows(t *testing.T) {
	for locale, want := range map[string]string{
		"de-CH": "de CH []", "zh-TW": "zh-hant TW []", "no": "nb  []",
		"cs-CZ": "cs ALL [brave-api cannot apply the region asked for.]", "sw": "  [brave-api cannot apply the language asked for.]",
	} {
		s, w := searcherOf(map[string]site{"brave": shows(t, "brave-api.json")})
		s.Settings.BraveKey = "s3cret"
		notes := mustSearch(t, s, Request{Engine: "brave-api", Language: locale}).Notes
		sent := w.requests[0].url.Query()
		equal(t, locale, fmt.Sprintf("%s %s %v", sent.Get("search_lang"), sent.Get("country"), notes), want)
	}
}

func TestABangIsSearchedFor(t *testing.T) {
	for engine, fixture := range map[string]string{"duckduckgo": "duckduckgo-html.html", "brave": "brave.html"} {
		s, w := searcherOf(map[string]site{engine: shows(t, fixture)})
		s.Settings.PaceMs = 0
		mustSearch(t, s, Request{Engine: engine, Query: "!w tide tables a!b !important"})
		equal(t, engine, w.requests[0].url.Query().Get("q"), "'!w' tide tables a!b '!important'")
	}
}
