package visit

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

const script = `<script src="/app.js"></script>`

func prose(sentences int) string {
	return "<p>" + strings.Repeat("The harbour pilots meet each ship at the outer buoy. ", sentences) + "</p>"
}

func TestShellsAreToldFromPages(t *testing.T) {
	menus := "<nav>" + strings.Repeat(`<a href="/x">A section of the site</a>`, 200) + "</nav>"
	bareMenus := "<ul>" + strings.Repeat(`<li><a href="/x">A section of the site</a>`, 200) + "</ul>"
	for name, c := range map[string]struct {
		page  string
		shell bool
	}{
		"an empty mount point":            {`<div id="root"></div>` + script, true},
		"menus around an empty main":      {menus + "<main></main><footer>" + prose(40) + "</footer>" + script, true},
		"menus with no landmarks":         {bareMenus + `<div id="x"></div>` + script, true},
		"small print around a mount":      {prose(30) + `<div id="app"><h1>Orders</h1></div>` + script, true},
		"small print around a spinner":    {prose(30) + `<div class="card skeleton"></div>` + script, true},
		"a long banner, an empty main":    {prose(200) + `<div role="main"><h1>Orders</h1></div>` + script, true},
		"a frame that holds the content":  {`<h1>Report</h1><iframe src="/report"></iframe>`, true},
		"a short page with no scripts":    {`<h1>Hello</h1><script type="application/ld+json">{}</script>`, false},
		"an article with scripts":         {menus + "<main>" + prose(30) + "</main>" + script, false},
		"a server-rendered app":           {`<div id="__next"><div class="has-sidebar"><main>` + prose(30) + "</main></div></div>" + script, false},
		"a long article beside a spinner": {prose(200) + `<div class="spinner"></div>` + script, false},
	} {
		if got := shapeOf([]byte(c.page)); got.isShell() != c.shell {
			t.Errorf("%s: shell is %v for %+v", name, !c.shell, got)
		}
	}
}

func TestWallsAreToldFromPagesAboutThem(t *testing.T) {
	const asked = "https://shop.example/orders"
	signIn := `<form><input name="user"><input type="password"></form>`
	for name, c := range map[string]struct {
		url, page string
		want      fault.Code
	}{
		"an interstitial":       {asked, `<title>Just a moment...</title>` + script, fault.Blocked},
		"a lone widget":         {asked, `<h1>Un instant</h1><div class="cf-turnstile"></div>`, fault.Blocked},
		"a plea for proof":      {asked, `<p>Please verify you are a human to continue.</p>`, fault.Blocked},
		"a consent host":        {"https://consent.shop.example/", prose(5), fault.Blocked},
		"a sign-in path":        {"https://shop.example/users/sign_in?next=/orders", "<h1>Anmelden</h1>", fault.LoginRequired},
		"an identity provider":  {"https://login.idp.example/start", script, fault.LoginRequired},
		"a password, elsewhere": {"https://shop.example/entrar", signIn, fault.LoginRequired},
		"a long article":        {asked, `<title>Verify you are human</title><p>Verify you are human.</p><div class="g-recaptcha"></div>` + prose(40), ""},
		"a short article":       {asked, `<article><h1>CAPTCHAs</h1><p>Sites ask you to verify you are human.</p></article>`, ""},
		"a short note":          {asked, `<h1>On CAPTCHA and rate limits</h1><p>Access denied is a poor message.</p>`, ""},
		"a contact form":        {asked, `<input type="email"><textarea></textarea><div class="g-recaptcha"></div>`, ""},
		"a form, as asked":      {asked + "/", signIn, ""},
		"docs about signing in": {"https://shop.example/docs/login", prose(60), ""},
	} {
		address, _ := url.Parse(asked)
		page := &fetch.Page{URL: c.url, Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(c.page)}
		if err := wall(address, examine(page)); fault.CodeOf(err) != c.want {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
