package search

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

const (
	google     = "www.google.com"
	duckDuckGo = "html.duckduckgo.com"
	bing       = "www.bing.com"

	// tideURLs are the results in every fixture.
	tideURLs = "https://tides.test/tables?port=Le%20Havre https://moon.test/how-tides-work https://sailing.test/guides/tide-tables"
)

func TestMain(m *testing.M) { rig.Main(m) }

// browser returns the shared browser with more settings for search. Its engines are neither paced
// nor rested nor overtaken unless the test says so, since tests share their health and the machine.
func browser(t *testing.T, more ...string) *rig.Chrome {
	t.Helper()
	chrome := rig.Shared(t)
	settings := append([]string{`"paceMs": 0, "hedgeMs": 0, "cooldownMs": 0, "shortBelow": 0`,
		`"fetchTimeoutMs": 0, "tabTimeoutMs": 0, "contentTimeoutMs": 0, "timeoutMs": 0`}, more...)
	configure(t, chrome.CLI, `{"search": {`+strings.Join(settings, ", ")+`}}`)
	return chrome
}

func configure(t *testing.T, cli *rig.CLI, settings string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(cli.Home, "config.json"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
}

func source(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(rig.Root("testdata", "search", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fixture(t *testing.T, name string) http.HandlerFunc { return rig.HTML(source(t, name)) }

func redirect(target string) http.HandlerFunc {
	return http.RedirectHandler(target, http.StatusFound).ServeHTTP
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// wantTides checks that a search gave the fixtures' results, from the engine and by the route.
func wantTides(t *testing.T, answer rig.Answer, engine, route string) {
	t.Helper()
	var urls []string
	for _, result := range answer.Results {
		urls = append(urls, result.URL)
	}
	if got := strings.Join(urls, " "); got != tideURLs || answer.Engine != engine || answer.Route != route {
		t.Errorf("got %q from %s by %s %+v, want the three results from %s by %s", got, answer.Engine, answer.Route, answer.Error, engine, route)
	}
}
