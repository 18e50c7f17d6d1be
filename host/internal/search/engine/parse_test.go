package engine

import (
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Every fixture of results shows these three, among adverts and asides.
var tides = []Result{
	{Title: "Tide tables & charts", URL: "https://tides.test/tables?port=Le%20Havre", Snippet: "Predicted tide heights and times for every port on the coast, a year ahead."},
	{Title: "How tides work", URL: "https://moon.test/how-tides-work", Snippet: "The Moon and the Sun raise two bulges, which is why most tables show two tides a day."},
	{Title: "Reading a tide table", URL: "https://sailing.test/guides/tide-tables", Snippet: "Heights are given above chart datum, so add them to the depth on the chart."},
}

var (
	searx  = SearXNG(&url.URL{Scheme: "https", Host: "searx.test"})
	custom = Custom("https://find.test/?terms={searchTerms}")
)

func fixture(t *testing.T, name string) string {
	t.Helper()
	body, err := os.ReadFile(filepath.Join("../../../../testdata/search", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func mustParse(t *testing.T, address string) *url.URL {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func answer(t *testing.T, e *Engine, terms, body string) Page {
	t.Helper()
	return e.Parse(Response{URL: mustParse(t, e.URL(Query{Text: terms})), Body: []byte(body), Terms: terms})
}

var layouts = []struct {
	engine     *Engine
	file, next string
}{
	{Google, "google.html", "start=10"},
	{Google, "google-buttons.html", ""},
	{Bing, "bing.html", "first=11"},
	{DuckDuckGo, "duckduckgo-html.html", "s=10&vqd=4-1"},
	{DuckDuckGo, "duckduckgo-lite.html", ""},
	{DuckDuckGo, "duckduckgo-script.html", ""},
	{Brave, "brave.html", "offset=1"},
	{Yahoo, "yahoo.html", "b=8"},
	{searx, "searxng.html", "pageno=2"},
	{searx, "searxng.json", "pageno=2"},
	{custom, "custom.html", "page=2"},
	{BraveAPI("key"), "brave-api.json", "offset=1"},
	{GoogleAPI("key", "id"), "google-api.json", "start=11"},
}

func TestEveryLayoutGivesTheOrganicResults(t *testing.T) {
	for _, layout := range layouts {
		t.Run(layout.file, func(t *testing.T) {
			page := answer(t, layout.engine, "tide tables", fixture(t, layout.file))
			if diff := cmp.Diff(tides, page.Results); diff != "" || page.Outcome != Ready {
				t.Errorf("outcome %d, results (-want +got):\n%s", page.Outcome, diff)
			}
			if !strings.Contains(page.Next, layout.next) || (page.Next == "") != (layout.next == "") {
				t.Errorf("next page is %q, want one with %q", page.Next, layout.next)
			}
		})
	}
}

func TestGoogleKeepsOpaqueLinksWithTheCitedHost(t *testing.T) {
	got := answer(t, Google, "tide tables", fixture(t, "google-opaque.html")).Results
	want := Result{tides[1].Title, "https://www.google.com/goto?url=CAES1x9Qk-ZW5jcnlwdGVk", tides[1].Snippet, true, "moon.test"}
	if len(got) != 3 || got[1] != want {
		t.Errorf("got %+v, want the second of three to be %+v", got, want)
	}
}

func TestGoogleKeepsSiteLinksApart(t *testing.T) {
	got := answer(t, Google, "tide tables", fixture(t, "google.html")).SiteLinks
	want := []Result{{Title: "Ports", URL: "https://tides.test/ports", Snippet: "Every port that we cover."}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPagesWithoutResultsAreToldApart(t *testing.T) {
	aboutCaptchas := strings.Repeat(`<p><a href="https://blog.test/">Too many requests? Solve the captcha</a>`, 8)
	for _, c := range []struct {
		name        string
		engine      *Engine
		terms, body string
		want        Outcome
	}{
		{"nothing matched, in German", Google, "xqzv", fixture(t, "google-empty.html"), Empty},
		{"unknown markup", Google, "tide tables", fixture(t, "google-changed.html"), Changed},
		{"captcha, in French", Google, "tide tables", fixture(t, "google-sorry.html"), Challenge},
		{"challenge under the usual title", Google, "tide tables", fixture(t, "google-verifying.html"), Challenge},
		{"script challenge", Google, "tide tables", `<title>Google Search</title><script>solve()</script>`, Challenge},
		{"consent form", Google, "tide tables", fixture(t, "google-consent.html"), Consent},
		{"nothing matched", Bing, "xqzv", `<ol id="b_results"><li class="b_no">Aucun résultat</li></ol>`, Empty},
		{"nothing matched a suspicious word", Bing, "captcha xqzv", `<title>captcha xqzv</title><li class="b_no">captcha xqzv</li>`, Empty},
		{"unknown markup that repeats the terms", Bing, "rate limit", `<title>rate limit - Search</title><p>rate limit</p>`, Changed},
		{"unknown markup about captchas", Bing, "http 429", aboutCaptchas, Changed},
		{"captcha while searching for one", Bing, "captcha", `<div id="turnstile-widget"></div>`, Challenge},
		{"nothing matched", DuckDuckGo, "xqzv", `<div class="result result--no-result"><h2><a href="https://x.test/">None</a></h2></div>`, Empty},
		{"duck puzzle", DuckDuckGo, "tides", `<div class="anomaly-modal__title">Enten</div>`, Challenge},
		{"nothing matched", Brave, "xqzv", `<div id="results"><div id="bad-results-info-banner"></div></div>`, Empty},
		{"captcha while searching for one", Brave, "captcha", `<title>PoW Captcha - Brave Search</title>`, Challenge},
		{"nothing matched", Yahoo, "xqzv", `<div class="dd zrp">We did not find results</div>`, Empty},
		{"nothing matched", searx, "xqzv", `{"results": [], "unresponsive_engines": []}`, Empty},
		{"no engine answered", searx, "tides", `{"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}`, Refused},
		{"other JSON", searx, "tides", `{"hits": []}`, Changed},
		{"nothing matched", GoogleAPI("k", "id"), "xqzv", `{"kind": "customsearch#search"}`, Empty},
		{"not JSON", BraveAPI("k"), "tides", `<h1>Bad gateway</h1>`, Changed},
	} {
		if page := answer(t, c.engine, c.terms, c.body); page.Outcome != c.want || len(page.Results) > 0 {
			t.Errorf("%s, %s: outcome %d with %d results, want %d with none", c.engine.Name, c.name, page.Outcome, len(page.Results), c.want)
		}
	}
}

func TestResultsAboutCaptchasAreResults(t *testing.T) {
	body := strings.ReplaceAll(fixture(t, "bing.html"), "How tides work", "Captcha: unusual traffic, rate limit, access denied")
	if page := answer(t, Bing, "errors", body); page.Outcome != Ready {
		t.Errorf("outcome %d, want results", page.Outcome)
	}
}

func TestRefusalsLoseTheKey(t *testing.T) {
	for e, body := range map[*Engine]string{
		GoogleAPI("s3cret", "id"): `{"error": {"message": "Key s3cret is not valid"}}`,
		BraveAPI("s3cret"):        `{"error": {"detail": "Key s3cret is not valid"}}`,
	} {
		if page := answer(t, e, "tides", body); page.Outcome != Refused || page.Reason != "Key [key] is not valid" {
			t.Errorf("%s: %+v", e.Name, page)
		}
		if address := e.URL(Query{Text: "tides"}); strings.Contains(address, "s3cret") {
			t.Errorf("the key is in %s", address)
		}
	}
}

func TestTextCannotSteerATerminal(t *testing.T) {
	body := `{"results": [{"title": "a\u001b[2J\nb\u202ec", "url": "https://x.test/a b?c=d e"}]}`
	want := []Result{{Title: "a[2J bc", URL: "https://x.test/a%20b?c=d%20e"}}
	if diff := cmp.Diff(want, answer(t, searx, "x", body).Results); diff != "" {
		t.Error(diff)
	}
}

func TestDamagedPagesGiveOnlyWellFormedResults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, layout := range layouts {
		whole := fixture(t, layout.file)
		for range 100 {
			from := random.IntN(len(whole))
			body := whole[:from] + whole[from+random.IntN(len(whole)-from):]
			page := answer(t, layout.engine, "tide tables", body)
			if (page.Outcome == Ready) != (len(page.Results) > 0) {
				t.Fatalf("outcome %d with %d results for:\n%s", page.Outcome, len(page.Results), body)
			}
			for _, result := range page.Results {
				if result.Title == "" || !isWeb(mustParse(t, result.URL)) {
					t.Fatalf("%+v from:\n%s", result, body)
				}
			}
		}
	}
}
