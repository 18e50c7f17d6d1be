//go:build corpus

package corpus

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// capture is an entry of a set's index.json.
type capture struct {
	File, Site, Kind, URL string
	Expect                struct {
		MinResults       int  `json:"min_results"`
		MaxResults       *int `json:"max_results"`
		First            []struct{ Title, URL string }
		Contains, Absent []string
	}
}

// engineHosts are where a search starts, whichever host served the capture in the end.
var engineHosts = map[string][]string{
	"google":     {"www.google.com"},
	"bing":       {"www.bing.com"},
	"duckduckgo": {"duckduckgo.com", "html.duckduckgo.com"},
	"brave":      {"search.brave.com"},
	"yahoo":      {"search.yahoo.com"},
	"searxng":    {"searxng.test"},
}

func TestCaptures(t *testing.T) {
	var captures []capture
	for _, set := range []string{"sites", "sites-new"} {
		var listed []capture
		readIndex(t, &listed, set, "index.json")
		for _, c := range listed {
			c.File = path.Join(set, c.File)
			captures = append(captures, c)
		}
	}
	chrome := rig.Shared(t)
	if err := os.WriteFile(filepath.Join(chrome.Home, "config.json"), []byte(`{"search": {"paceMs": 0, "tabTimeoutMs": 60000, "timeoutMs": 80000}, "read": {"timeoutMs": 80000}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, c := range captures {
		_, isEngine := engineHosts[c.Site]
		if c.Kind == "api" && !isEngine {
			continue
		}
		ran++
		t.Run(c.File, func(t *testing.T) {
			address := c.serve(t, chrome.Web)
			if isEngine {
				terms := cmp.Or(address.Query().Get("q"), address.Query().Get("p"), "anything")
				cli := chrome.With("SEARXNG_URL=https://" + engineHosts["searxng"][0])
				c.judge(t, cli.JSON(t, "search", terms, "--engine", c.Site, "-n", "10"), c.judgeResults)
			} else {
				c.judge(t, chrome.JSON(t, "read", c.URL, "--max-chars", "0"), c.judgePage)
			}
		})
	}
	if ran == 0 {
		t.Error("the index lists no pages")
	}
	t.Logf("%d captures run; the other %d are API replies, which no URL shows as a page", ran, len(captures)-ran)
}

// serve puts the capture at its own address, with its scripts off, and sends its engine's searches there.
func (c capture) serve(t *testing.T, web *rig.Web) *url.URL {
	body, err := readGzip(c.File)
	if err != nil {
		t.Fatal(err)
	}
	address, err := url.Parse(c.URL)
	if err != nil {
		t.Fatal(err)
	}
	if c.Site == "searxng" {
		// The capture is from any instance, and the search goes to the one that SEARXNG_URL names.
		address.Scheme, address.Host = "https", engineHosts["searxng"][0]
	}
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host == address.Host && strings.TrimSuffix(r.URL.Path, "/") == strings.TrimSuffix(address.Path, "/"):
			w.Header().Set("Content-Security-Policy", "script-src 'none'")
			rig.Reply(http.StatusOK, "text/html; charset=utf-8", string(body))(w, r)
		case slices.Contains(engineHosts[c.Site], r.Host) && (r.URL.Query().Has("q") || r.URL.Query().Has("p")):
			http.Redirect(w, r, address.String(), http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
	for _, host := range append([]string{address.Host}, engineHosts[c.Site]...) {
		web.Site(t, host, site)
	}
	return address
}

func (c capture) judge(t *testing.T, answer rig.Answer, content func(*testing.T, rig.Answer)) {
	switch isWall := c.Kind == "blocked" || c.Kind == "consent" || strings.Contains(c.File, "unrelated"); {
	case isWall && answer.Error.Code != "blocked":
		t.Errorf("got %+v %.200q, want the error blocked", answer.Error, answer.Text)
	case isWall:
	case !answer.OK:
		t.Errorf("failed: %+v", answer.Error)
	default:
		content(t, answer)
	}
}

func (c capture) judgeResults(t *testing.T, answer rig.Answer) {
	count := len(answer.Results)
	if count < min(c.Expect.MinResults, 10) || c.Expect.MaxResults != nil && count > *c.Expect.MaxResults {
		t.Errorf("%d results, against a label of %d", count, c.Expect.MinResults)
	}
	var titles, places, snippets []string
	for _, result := range answer.Results {
		titles, places = append(titles, result.Title), append(places, place(result.URL))
		if result.Snippet != "" {
			snippets = append(snippets, result.Snippet)
		}
	}
	for i, want := range c.Expect.First {
		if i >= count || !strings.Contains(plain(titles[i]), plain(want.Title)) || want.URL != "" && places[i] != place(want.URL) {
			t.Errorf("result %d is not %q at %s, in:\n%s", i+1, want.Title, want.URL, answer.Text)
		}
	}
	if len(snippets) < count*3/4 {
		t.Errorf("only %d of %d results have a snippet", len(snippets), count)
	}
	rig.Lacks(t, plain(strings.Join(slices.Concat(titles, places, snippets), " ")), allPlain(c.Expect.Absent)...)
}

// judgePage looks in the Markdown, for addresses, and in its rendering, for text that spans a link.
func (c capture) judgePage(t *testing.T, answer rig.Answer) {
	rendered, err := visibleText(answer.Text)
	if err != nil {
		t.Fatal(err)
	}
	text := plain(answer.Text + " " + rendered)
	rig.Contains(t, text, allPlain(c.Expect.Contains)...)
	rig.Lacks(t, text, allPlain(c.Expect.Absent)...)
}

// place leaves out the query, from which tracking is removed.
func place(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Host + strings.TrimSuffix(parsed.Path, "/")
}

var markup = strings.NewReplacer(`\`, "", "*", "", "_", "", "`", "")

func plain(text string) string {
	return strings.Join(strings.Fields(markup.Replace(text)), " ")
}

func allPlain(texts []string) []string {
	var all []string
	for _, text := range texts {
		all = append(all, plain(text))
	}
	return all
}
