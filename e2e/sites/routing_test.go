package sites

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

var article = "<title>Notes</title><article><h1>Notes</h1><p>" + strings.Repeat("The tide turns twice a day, and the harbour with it. ", 30) + "</p></article>"

func TestOtherHostsAndOtherPagesGoToTheReader(t *testing.T) {
	for _, address := range []string{
		"https://amazon.evil.test/dp/B000000001",
		"https://www.amazon.com.evil.test/dp/B000000001",
		"https://notx.com/faro/status/1",
		"https://scholar.google.com.evil.test/scholar?q=a",
		"https://help.x.com/rules",
		"https://x.com/tos",
		"https://www.amazon.com/gp/help/customer",
		"https://www.reddit.com/r/brot/wiki/index",
		"https://github.com/features/actions",
		"https://github.com/harbour/tides/releases",
		"https://www.youtube.com/about",
	} {
		if page := serve(t, address, rig.HTML(article)).Read(t, address); page.Route != "fetch" {
			t.Errorf("%s took the route %s", address, page.Route)
		}
	}
}

func TestAnUnknownLayoutFallsBackInTheSameLoad(t *testing.T) {
	const address = "https://stackoverflow.com/questions/1/tides"
	loads := make(chan struct{}, 10)
	chrome := serve(t, address, func(w http.ResponseWriter, r *http.Request) {
		loads <- struct{}{}
		rig.HTML(article)(w, r)
	})
	rig.Contains(t, chrome.Read(t, address).Text, "The tide turns", "does not know this layout")
	if len(loads) != 1 {
		t.Errorf("the page was loaded %d times", len(loads))
	}
	serve(t, address, rig.HTML("<div></div>")).Fails(t, "changed_layout", "Stack Exchange", "read", address)
}

func TestAPathLikeDiscoursesIsNotTakenForIt(t *testing.T) {
	const address = "https://blog.test/t/tides/12"
	page := serve(t, address, rig.HTML(article)).Read(t, address)
	rig.Contains(t, page.Markdown, "The tide turns")
	rig.Lacks(t, page.Text, "Discourse")
}

func TestAnErrorPageIsNotAChangedLayout(t *testing.T) {
	const address = "https://github.com/harbour/gone"
	serve(t, address, rig.Reply(http.StatusNotFound, "text/html", article)).Fails(t, "http_status", "404", "read", address)
}

func TestARateLimitIsToldFromALoginWall(t *testing.T) {
	chrome := rig.Shared(t)
	chrome.Site(t, "x.com", rig.Paths{
		"/faro":                        rig.HTML(`<a data-testid="login" href="/login">ログイン</a><script>fetch("/i/api/graphql/id/UserTweets")</script>`),
		"/i/api/graphql/id/UserTweets": rig.Reply(http.StatusTooManyRequests, "text/plain", "no"),
		"/home":                        http.RedirectHandler("/i/flow/login", http.StatusFound).ServeHTTP,
		"/i/flow/login":                rig.HTML("<p>ログイン</p>"),
	})
	chrome.Fails(t, "blocked", "rate limit", "read", "https://x.com/faro")
	chrome.Fails(t, "login_required", "signing in", "read", "https://x.com/home")
}

func TestAChallengeThatPassesByItselfIsWaitedFor(t *testing.T) {
	const address = "https://www.reddit.com/r/brot/comments/abc123/sauerteig/"
	chrome := serve(t, address, func(w http.ResponseWriter, r *http.Request) {
		page := `<form><input name="js_challenge" value="1"></form><script>setTimeout(() => document.forms[0].submit(), 200)</script>`
		if r.URL.Query().Has("js_challenge") {
			page = `<shreddit-post post-title="Sauerteig" author="a"></shreddit-post>`
		}
		rig.HTML(page)(w, r)
	})
	if title := chrome.Read(t, address).Title; title != "Sauerteig" {
		t.Errorf("the title is %q", title)
	}
}

func TestFindAndTheBudgetWorkOnRecords(t *testing.T) {
	chrome, address := serveFixture(t, "amazon-product.html")
	rig.Contains(t, chrome.Read(t, address, "--find", "Leistung").Text, "2200 W")
	if cut := chrome.Read(t, address, "--max-chars", "300"); cut.NextOffset == 0 || strings.Contains(cut.Markdown, "Etwas laut") {
		t.Errorf("a budget of 300 gave %q", cut.Markdown)
	}
}

func TestARenderedFileComesFromItsRawAddress(t *testing.T) {
	chrome := rig.Shared(t)
	chrome.Site(t, "github.com", rig.Paths{
		"/o/r/blob/main/README.md": rig.HTML(`<article class="markdown-body"><h1>Rendered</h1></article>`),
		"/o/r/raw/main/README.md":  http.RedirectHandler("https://raw.githubusercontent.com/o/r/main/README.md", http.StatusFound).ServeHTTP,
	})
	chrome.Site(t, "raw.githubusercontent.com", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		rig.Reply(http.StatusOK, "text/plain", "Source\n======\n")(w, r)
	}))
	if got := chrome.Read(t, "https://github.com/o/r/blob/main/README.md").Markdown; got != "```md\nSource\n======\n```" {
		t.Errorf("got %q", got)
	}
}
