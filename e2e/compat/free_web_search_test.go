package compat

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"tabwire/bridge/wire"
	"tabwire/e2e/rig"
)

const yahoo = "search.yahoo.com"

func yahooWith(urls ...string) http.HandlerFunc {
	return engine(`<div id=web><ol>%s</ol></div>`, `<li><div class=algo><h3><a href="%s">%s</a></h3><div class=compText><p>%s</p></div></div></li>`, urls...)
}

func TestFreeWebSearch(t *testing.T) {
	a := newAgent(t)
	a.site(yahoo, yahooWith("https://a.test/", "https://b.test/", "https://c.test/", "https://d.test/", "https://e.test/", "https://supabase.com/rls"))
	a.site("a.test", article("React server components caching"))
	a.site("b.test", article("caching in React"))

	lean := a.call("free_web_search", `{"query": "Bun runtime documentation", "numResults": 5}`, "1. Result 1 for Bun runtime documentation\nhttps://a.test/\nAll about", "5. ")
	rig.Lacks(t, lean.Text, "6. ", "# Search", strings.Repeat("All about Bun runtime documentation. ", 4))
	a.call("free_web_search", `{"query": "React server components caching", "includeContent": true}`,
		"Sources:", "[1] https://a.test/\n", "about React server components caching takes", "[3] https://c.test/\nNot read: ")
	a.site("b.test", rig.Reply(http.StatusPartialContent, "text/plain", "Only the start."))
	a.call("free_web_search", `{"query": "React server components caching", "includeContent": true}`, "[2] https://b.test/\nNo passage", "[Partial: ")
	full := a.call("free_web_search", `{"query": "Supabase RLS docs", "domainFilter": ["supabase.com"], "detail": "full"}`,
		"# Search: Supabase RLS docs\nContext: engine=yahoo, mode=auto, browserFallback=no", "https://supabase.com/rls", strings.Repeat("All about Supabase RLS docs. ", 7))
	rig.Lacks(t, full.Text, "a.test")
	rig.Lacks(t, a.call("free_web_search", `{"query": "tides", "domainFilter": ["-a.te"]}`, "b.test").Text, "a.test")

	a.site(yahoo, rig.Reply(http.StatusTooManyRequests, "text/html", "Slow down"))
	a.site("www.bing.com", a.fixture("search", "bing.html"))
	a.call("free_web_search", `{"query": "tide tables", "detail": "full", "debug": true}`, "engine=bing", "## Attempt details\n- yahoo")
	a.fails("blocked", "429", "free_web_search", `{"query": "tide tables", "engine": "yahoo"}`)
}

func TestFreeFetchContent(t *testing.T) {
	a := newAgent(t)
	a.site("bun.sh", rig.Paths{"/docs": article("Bun")})
	rig.Lacks(t, a.call("free_fetch_content", `{"url": "https://bun.sh/docs"}`, "Bun\nhttps://bun.sh/docs\nPoint 1 about Bun").Text, "Point 5")
	a.call("free_fetch_content", `{"url": "https://bun.sh/docs", "detail": "full"}`, "# Bun\nURL: https://bun.sh/docs\nBrowser fallback: no\n\nPoint 1", "Point 30")
}

// whoAsks serves a page whose title says whether the everyday browser, another browser or plain HTTP asked for it.
func (a *agent) whoAsks() string {
	origin := rig.Loopback(a.T, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who := "another browser"
		if _, err := r.Cookie("everyday"); err == nil {
			who = "the everyday browser"
		} else if r.Header.Get("Sec-Fetch-Site") == "" {
			who = "plain HTTP"
		}
		article(who)(w, r)
	}))
	a.cli.OK(a.T, "browser", "batch", "open "+origin, "cookies set everyday yes", "close")
	return origin
}

func TestModeChoosesTheBrowserOfOneCall(t *testing.T) {
	a := newAgent(t)
	t.Cleanup(func() { a.cli.OK(t, "stop", "--browser", "headless") })
	origin := a.whoAsks()
	// Nobody answers "ask" at the command line. Each URL is the same, so no mode may be served from another's cache.
	for _, example := range [][2]string{
		{"auto", "the everyday browser"}, {"disabled", "plain HTTP"}, {"ask", "plain HTTP"}, {"headless", "another browser"}, {"auto", "the everyday browser"},
	} {
		a.call("free_fetch_content", `{"url": "`+origin+`", "mode": "`+example[0]+`"}`, "Point 1 about "+example[1])
	}

	a.site(yahoo, yahooWith("https://a.test/", "https://b.test/", "https://c.test/"))
	a.call("free_web_search", `{"query": "OpenAI Responses API reference", "engine": "yahoo", "mode": "headless", "detail": "full", "debug": true}`,
		"Context: engine=yahoo, mode=headless", "1. Result 1 for OpenAI Responses API reference", "## Attempt details\n- yahoo")
}

func TestModeAskPutsTheQuestionToTheClient(t *testing.T) {
	a := newAgent(t)
	origin := a.whoAsks()
	for want, answer := range map[string]error{"the everyday browser": nil, "plain HTTP": errors.New("no")} {
		client, err := a.chrome.ConnectAnswering(t.Name(), func(_ context.Context, request *wire.Request) (*wire.Response, error) {
			rig.Contains(t, request.GetConfirm().GetQuestion(), "free_fetch_content")
			return nil, answer
		})
		a.must(err)
		text, err := client.Tool("free_fetch_content", map[string]any{"url": origin, "mode": "ask"})
		client.Close()
		a.must(err)
		rig.Contains(t, text, "Point 1 about "+want)
	}
}
