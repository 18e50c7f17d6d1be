// Package read tests visit_page through the command line, the host and real Chromium.
package read

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func prose(sentences int) string {
	return "<p>" + strings.Repeat("The harbour pilots meet each ship at the outer buoy, whatever the weather. ", sentences) + "</p>"
}

func article(title, body string) string {
	return fmt.Sprintf("<!doctype html><title>%s</title><main><h1>%[1]s</h1>%s%s</main>", title, body, prose(12))
}

func wantRoute(t *testing.T, page rig.Answer, route string) {
	t.Helper()
	if page.Route != route {
		t.Errorf("%s came by %s, want %s", page.URL, page.Route, route)
	}
}

func TestBothRoutesCarryTheProfilesCookies(t *testing.T) {
	chrome := rig.Shared(t)
	site := chrome.Site(t, "club.test", rig.Paths{
		"/join": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "number-seven", HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode})
			http.Redirect(w, r, "/lounge", http.StatusFound)
		},
		"/lounge": func(w http.ResponseWriter, r *http.Request) {
			rig.HTML(article("Lounge", "<p>Welcome, "+r.Header.Get("Cookie")+"</p>"))(w, r)
		},
	})
	if page := chrome.Read(t, site+"/join", "--render"); page.URL != site+"/lounge" || page.Title != "Lounge" {
		t.Errorf("landed on %s, titled %q", page.URL, page.Title)
	}
	for route, args := range map[string][]string{"fetch": {" <club.test/lounge> "}, "tab": {"club.test/lounge", "--render"}} {
		page := chrome.Read(t, args...)
		wantRoute(t, page, route)
		rig.Contains(t, page.Markdown, "member=number-seven")
		rig.Contains(t, page.Text, `origin="https://club.test"`, "# Lounge", "URL: https://club.test/lounge")
	}
	rig.Eventually(t, "our tabs are closed", func() bool { return len(chrome.WebTabs(t)) == 0 })
}

func TestAFrameOfMenusDoesNotPassAsThePage(t *testing.T) {
	chrome := rig.Shared(t)
	var fetches atomic.Int32
	shell := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Sec-Fetch-Dest") != "document" {
			fetches.Add(1)
		}
		rig.HTML(`<title>Orders</title><nav>`+strings.Repeat(`<a href="/x">Another department</a> `, 150)+`</nav>
			<div id="view"></div><footer>`+prose(30)+`</footer>
			<script>fetch("/data").then(r => r.text()).then(html => setTimeout(() => view.innerHTML = html, 600))</script>`)(w, r)
	}
	site := chrome.Site(t, "shell.test", rig.Paths{
		"/": shell, "/other": shell, "/data": rig.HTML(article("Order 4711", "<p>Shipped on Tuesday.</p>")),
		"/notes.txt": rig.Reply(200, "text/plain", "plain notes"),
	})
	for _, path := range []string{"/", "/other"} {
		page := chrome.Read(t, site+path)
		wantRoute(t, page, "tab")
		rig.Contains(t, page.Markdown, "Shipped on Tuesday.")
	}
	if fetches.Load() != 1 {
		t.Errorf("%d fetches: the host should be remembered after the first", fetches.Load())
	}
	rig.Contains(t, chrome.Read(t, site+"/notes.txt").Markdown, "plain notes")
}

func TestARefusedFetchGoesToATab(t *testing.T) {
	chrome := rig.Shared(t)
	page := chrome.Read(t, chrome.Site(t, "picky.test", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Sec-Fetch-Mode") == "navigate" {
			rig.HTML(article("For browsers", "<p>You came the usual way.</p>"))(w, r)
		} else {
			rig.Reply(403, "text/html", "<h1>Forbidden</h1>")(w, r)
		}
	})))
	wantRoute(t, page, "tab")
	rig.Contains(t, page.Markdown, "You came the usual way.")
}

func TestRedirectsByScriptAndRefreshAreFollowed(t *testing.T) {
	chrome := rig.Shared(t)
	site := rig.Loopback(t, rig.Paths{
		"/script":  rig.HTML(`<script>location.replace("/end")</script>`),
		"/late":    rig.HTML(`<p>One moment</p><script>setTimeout(() => location.href = "/end", 300)</script>`),
		"/refresh": rig.HTML(`<meta http-equiv="refresh" content="0; url=/end">`),
		"/end":     rig.HTML(article("The end", "")),
	})
	for _, path := range []string{"/refresh", "/script", "/late"} {
		if page := chrome.Read(t, site+path); page.URL != site+"/end" || page.Title != "The end" {
			t.Errorf("%s ended at %s, titled %q", path, page.URL, page.Title)
		}
	}
}

func TestWithoutABrowser(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	site := rig.Loopback(t, rig.Paths{
		"/":    rig.HTML(article("Plain", `<p>Served <a href="next">as it is</a>.</p>`)),
		"/app": rig.HTML(`<div id="root"></div><script src="/app.js"></script>`),
	})
	page := cli.Read(t, strings.TrimPrefix(site, "http://"))
	wantRoute(t, page, "http")
	rig.Contains(t, page.Markdown, "[as it is]("+site+"/next)")
	cli.Fails(t, "no_browser", "JavaScript", "read", site+"/app")
	cli.Fails(t, "no_browser", "needs a browser", "read", site, "--render")
}
