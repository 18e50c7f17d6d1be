package search

import (
	"net/http"
	"regexp"
	"testing"

	"tabwire/e2e/rig"
)

var millis, padding = regexp.MustCompile(`\| \d+ +\|`), regexp.MustCompile(` +`)

// wantRows looks for rows without their times, in a run that must have failed.
func wantRows(t *testing.T, out rig.Output, rows ...string) {
	t.Helper()
	rig.Contains(t, padding.ReplaceAllString(millis.ReplaceAllString(out.Stdout, "|"), " "), rows...)
	if out.Status != 1 {
		t.Errorf("status %d with failing rows: %s", out.Status, out.Stderr)
	}
}

func TestDoctorLive(t *testing.T) {
	chrome := browser(t)
	chrome.Site(t, google, fixture(t, "google.html"))
	chrome.Site(t, duckDuckGo, fixture(t, "duckduckgo-html.html"))
	chrome.Site(t, bing, rig.Reply(http.StatusTooManyRequests, "text/html", "Slow down"))
	chrome.Site(t, "search.brave.com", fixture(t, "google-changed.html"))
	chrome.Site(t, "news.ycombinator.com", rig.HTML(`<div class="fatitem"><span class="titleline"><a href="/">Tides</a></span>
		<a class="hnuser">moon</a><div class="toptext">Private words.</div></div>`))
	chrome.Site(t, "discuss.python.org", article("Private words."))

	out := chrome.Run(t, "doctor", "--live")
	wantRows(t, out, "browser everyday",
		"| google | ok | tab | 3 results\n",
		"| duckduckgo | ok | fetch | 3 results\n",
		"| bing | blocked | | refused with HTTP 429\n",
		"| brave | changed_layout |",
		"| yahoo | http_status | | HTTP 404\n",
		"| Hacker News | ok | tab |",
		"| Discourse | changed_layout | tab | the general reader took the page\n",
		"| Stack Exchange | http_status |")
	rig.Lacks(t, out.Stdout, "Private words")
}

func TestDoctorLiveWithoutABrowser(t *testing.T) {
	cli := rig.WithoutBrowser(t).With("SEARXNG_URL=" + rig.Loopback(t, fixture(t, "searxng.json")))
	wantRows(t, cli.Run(t, "doctor", "--live"),
		"| google | skipped | | needs a browser\n", "| searxng | ok | http | 3 results\n", "| bing | network |", "| X post | skipped |")
}
