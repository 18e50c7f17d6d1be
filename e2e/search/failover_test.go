package search

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestFailover(t *testing.T) {
	for name, c := range map[string]struct {
		google       http.Handler
		hedge, cause string
	}{
		"challenge":      {rig.Paths{"/search": redirect("/sorry/index"), "/sorry/index": fixture(t, "google-sorry.html")}, "0", "blocked"},
		"429":            {rig.Reply(http.StatusTooManyRequests, "text/plain", ""), "0", "blocked"},
		"hang":           {http.HandlerFunc(hang), "2500", "slow"},
		"changed layout": {fixture(t, "google-changed.html"), "0", "changed_layout"},
	} {
		t.Run(name, func(t *testing.T) {
			chrome := browser(t, `"hedgeMs": `+c.hedge)
			chrome.Site(t, google, c.google)
			chrome.Site(t, duckDuckGo, fixture(t, "duckduckgo-html.html"))
			answer := chrome.JSON(t, "search", "tide tables", "--debug")
			wantTides(t, answer, "duckduckgo", "fetch")
			rig.Contains(t, answer.Text, "Passed over: google "+c.cause, "- google by tab", "- duckduckgo by fetch")
			rig.Eventually(t, "Google's tab is closed", func() bool { return len(chrome.WebTabs(t)) == 0 })
		})
	}
}

func TestFailoverPastUnrelatedResults(t *testing.T) {
	chrome := browser(t, `"order": ["bing", "yahoo"]`)
	chrome.Site(t, bing, fixture(t, "bing-unrelated.html"))
	chrome.Site(t, "search.yahoo.com", fixture(t, "yahoo.html"))
	wantTides(t, chrome.JSON(t, "search", "tide tables"), "yahoo", "fetch")
}

func TestATabFollowsABlockedFetch(t *testing.T) {
	chrome := browser(t)
	chrome.Site(t, duckDuckGo, rig.Reply(http.StatusAccepted, "text/html", `<form id="challenge-form">Select the ducks</form>`))
	chrome.Site(t, "duckduckgo.com", rig.Paths{
		"/":     rig.HTML(`<body><script>fetch("/list").then((r) => r.text()).then((list) => { document.body.innerHTML = list })</script>`),
		"/list": fixture(t, "duckduckgo-script.html"),
	})
	wantTides(t, chrome.JSON(t, "search", "tide tables", "--engine", "duckduckgo"), "duckduckgo", "tab")
}

func TestWhenAllFail(t *testing.T) {
	chrome := browser(t, `"order": ["google", "bing"]`)
	chrome.Site(t, google, fixture(t, "google-changed.html"))
	chrome.Site(t, bing, rig.Reply(http.StatusTooManyRequests, "text/html", "Slow down"))
	chrome.Fails(t, "blocked", "- google: a page in a layout that tabwire does not know\n- bing: refused with HTTP 429", "search", "tides")
}

func TestWithoutABrowser(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	cli.Fails(t, "network", "google: skipped, as it needs a browser", "search", "tides")

	busy := rig.Loopback(t, rig.Reply(http.StatusTooManyRequests, "text/plain", ""))
	custom := rig.Loopback(t, fixture(t, "custom.html"))
	configure(t, cli, `{"search": {"paceMs": 0, "searxngUrl": "`+busy+`", "template": "`+custom+`/?terms={searchTerms}"}}`)
	for range 2 {
		wantTides(t, cli.JSON(t, "search", "tide tables"), "custom", "http")
	}
	rig.Contains(t, cli.OK(t, "search", "tide tables", "--debug"), "searxng: skipped, as it failed lately")
	rig.Contains(t, cli.OK(t, "status"), "searxng", "HTTP 429")
}

func TestKeysStayOutOfOutputAndLogs(t *testing.T) {
	const key = "s3cret-key"
	cli := rig.WithoutBrowser(t).With("BRAVE_SEARCH_API_KEY="+key, "GOOGLE_CSE_API_KEY="+key, "GOOGLE_CSE_ID=id")
	out := cli.Run(t, "search", "tides", "--debug")
	rig.Contains(t, out.Stderr, "brave-api by http", "google-api by http")
	rig.Lacks(t, out.Stdout+out.Stderr+cli.OK(t, "status", "--json"), key)
	err := filepath.WalkDir(cli.Home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		saved, err := os.ReadFile(path)
		rig.Lacks(t, string(saved), key)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnInstanceBehindAPassword(t *testing.T) {
	results := fixture(t, "searxng.json")
	site := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "s3cret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="search"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		results(w, r)
	}))
	chrome := browser(t)
	as := func(login string) *rig.CLI {
		return chrome.With("SEARXNG_URL=" + strings.Replace(site, "//", "//"+login+"@", 1))
	}
	wantTides(t, as("me:s3cret").JSON(t, "search", "tide tables", "--engine", "searxng"), "searxng", "fetch")

	wrong := as("me:s3cret-not")
	out := wrong.Run(t, "search", "tide tables", "--engine", "searxng", "--debug")
	rig.Contains(t, out.Stderr, "HTTP 401", "check the user and password")
	rig.Lacks(t, out.Stdout+out.Stderr+wrong.OK(t, "status")+wrong.OK(t, "config"), "s3cret")
}

func TestWebSearchOutlivesGooglesAPI(t *testing.T) {
	ended := rig.Reply(http.StatusForbidden, "application/json", `{"error": {"message": "This project does not have the access"}}`)
	cli := rig.WithoutBrowser(t).With(rig.Impersonate(t, "www.googleapis.com", ended)...).
		With("WEB_SEARCH_PROVIDER=google", "GOOGLE_CSE_API_KEY=s3cret", "GOOGLE_CSE_ID=id")
	cli.OK(t, "config", "set", "search.hedgeMs", "0")
	cli.OK(t, "config", "set", "search.template", rig.Loopback(t, fixture(t, "custom.html"))+"/?terms={searchTerms}")
	rig.Contains(t, cli.OK(t, "call", "web_search", `{"query": "tide tables"}`), "https://tides.test/", "1 January 2027", "results are from custom")
}
