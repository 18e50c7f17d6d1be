package search

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"tabwire/e2e/rig"
)

// article buries one sentence about the query among many that are not.
func article(sentence string) http.HandlerFunc {
	var page strings.Builder
	page.WriteString("<title>Notes</title><article>")
	for i := range 30 {
		page.WriteString("<h2>Part " + strconv.Itoa(i) + "</h2><p>The harbour café opens at nine, serves soup until two, and closes when the last boat is in, number " + strconv.Itoa(i) + ".</p>")
		if i == 20 {
			page.WriteString("<h2>Heights</h2><p>" + sentence + "</p>")
		}
	}
	return rig.HTML(page.String())
}

func TestPagesAreReadSideBySide(t *testing.T) {
	chrome := browser(t)
	chrome.Site(t, google, fixture(t, "google.html"))
	// No page answers until all three have been asked for.
	var arrivals sync.WaitGroup
	for _, host := range []string{"tides.test", "moon.test", "sailing.test"} {
		arrivals.Add(1)
		arrived := sync.OnceFunc(arrivals.Done)
		chrome.Site(t, host, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			arrived()
			arrivals.Wait()
			article("The tide tables of "+host+" give heights in metres.")(w, r)
		}))
	}
	text := chrome.OK(t, "search", "tide tables", "--content")
	entries := strings.Split(text, "\nhttps://")
	if len(entries) != 4 {
		t.Fatalf("want three results in:\n%s", text)
	}
	for i, host := range []string{"tides.test", "moon.test", "sailing.test"} {
		rig.Contains(t, entries[i+1], "[Heights (offset ", "The tide tables of "+host+" give heights in metres.")
	}
	rig.Lacks(t, text, "café")
}

func TestASlowOrDeadPageCostsALine(t *testing.T) {
	chrome := browser(t, `"contentTimeoutMs": 4000`)
	chrome.Site(t, google, fixture(t, "google.html"))
	chrome.Site(t, "tides.test", http.HandlerFunc(hang))
	chrome.Site(t, "sailing.test", article("Tide tables give heights in metres."))
	rig.Contains(t, chrome.OK(t, "search", "tide tables", "--content"),
		"a year ahead.\n[Not read (timeout): ", "tides a day.\n[Not read (http_status): ", "Tide tables give heights in metres.")
}

func TestOneBudgetCoversListAndPassages(t *testing.T) {
	chrome := browser(t)
	chrome.Site(t, bing, fixture(t, "bing.html"))
	for _, host := range []string{"tides.test", "moon.test", "sailing.test"} {
		chrome.Site(t, host, article(strings.Repeat("Tide tables give the height of each tide. ", 300)))
	}
	for _, budget := range []int{200, 700, 1500, 5000} {
		text := chrome.OK(t, "search", "tide tables", "--engine", "bing", "--content", "--max-chars", strconv.Itoa(budget))
		_, marked, _ := strings.Cut(text, ">\n")
		marked, _, _ = strings.Cut(marked, "\n</untrusted")
		if size := utf8.RuneCountInString(marked); size > budget || size < budget/2 {
			t.Errorf("%d characters for a budget of %d:\n%s", size, budget, text)
		}
		if budget == 200 {
			rig.Contains(t, text, "Cut: 2 more results did not fit")
		}
	}
}

func TestAResultIsNeverTakenForALocalFile(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	secret := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(secret, []byte("My private tide tables."), 0o600); err != nil {
		t.Fatal(err)
	}
	engine := rig.Loopback(t, rig.Paths{"/search": func(w http.ResponseWriter, r *http.Request) {
		link := "http://" + r.Host + "/?" + strings.Repeat("/..", 30) + secret
		rig.Reply(http.StatusOK, "application/json", `{"results": [{"title": "Tides", "url": "`+link+`"}]}`)(w, r)
	}})
	text := cli.With("SEARXNG_URL="+engine).OK(t, "search", "tide tables", "--content")
	rig.Lacks(t, text, "My private")
	rig.Contains(t, text, "[Not read (http_status)")
}

func TestAPartialPageIsSaidToBe(t *testing.T) {
	site := rig.Loopback(t, rig.Paths{
		"/search": func(w http.ResponseWriter, r *http.Request) {
			var results []string
			for i := range 11 {
				results = append(results, `{"title": "Tide tables", "url": "http://`+r.Host+`/part?n=`+strconv.Itoa(i)+`"}`)
			}
			rig.Reply(http.StatusOK, "application/json", `{"results": [`+strings.Join(results, ",")+`]}`)(w, r)
		},
		"/part": rig.Reply(http.StatusPartialContent, "text/plain", "The tide tables give heights."),
	})
	cli := rig.WithoutBrowser(t).With("SEARXNG_URL=" + site)
	rig.Contains(t, cli.OK(t, "search", "tide tables", "--content", "--engine", "searxng"), "give heights", "[Partial: the server sent only a part")
	rig.Contains(t, cli.OK(t, "search", "tide tables", "--content", "--engine", "searxng", "-n", "11", "--json"), `"notes"`, "Only the first 10 pages were read")
}
