package wall

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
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
		if got := ShapeOf([]byte(c.page)); got.IsShell() != c.shell {
			t.Errorf("%s: shell is %v for %+v", name, !c.shell, got)
		}
	}
}

func TestWallsAreToldFromPagesAboutThem(t *testing.T) {
	const asked = "https://shop.example/orders"
	signIn := `<form><input name="user"><input type="password"></form>`
	for name, c := range map[string]struct {
		url, page string
		want      Kind
	}{
		"an interstitial":       {asked, `<title>Just a moment...</title>` + script, Challenge},
		"a lone widget":         {asked, `<h1>Un instant</h1><div class="cf-turnstile"></div>`, Challenge},
		"a plea for proof":      {asked, `<p>Please verify you are a human to continue.</p>`, Challenge},
		"a consent host":        {"https://consent.shop.example/", prose(5), Consent},
		"a sign-in path":        {"https://shop.example/users/sign_in?next=/orders", "<h1>Anmelden</h1>", SignIn},
		"an identity provider":  {"https://login.idp.example/start", script, SignIn},
		"a password, elsewhere": {"https://shop.example/entrar", signIn, SignIn},
		"a long article":        {asked, `<title>Verify you are human</title><p>Verify you are human.</p><div class="g-recaptcha"></div>` + prose(40), None},
		"a short article":       {asked, `<article><h1>CAPTCHAs</h1><p>Sites ask you to verify you are human.</p></article>`, None},
		"a short note":          {asked, `<h1>On CAPTCHA and rate limits</h1><p>Access denied is a poor message.</p>`, None},
		"a contact form":        {asked, `<input type="email"><textarea></textarea><div class="g-recaptcha"></div>`, None},
		"a drawn widget":        {asked, `<div class="h-captcha"><textarea name="g-recaptcha-response"></textarea><textarea name="h-captcha-response"></textarea></div>`, Challenge},
		"a picture to spell":    {asked, `<form action="/errors/validateCaptcha"><img><input></form>`, Challenge},
		"an invisible badge":    {asked, `<h1>Orders</h1><div class="grecaptcha-badge"><div><textarea class="g-recaptcha-response"></textarea></div></div>`, None},
		"a form in the footer":  {asked, `<p>Closed on Mondays.</p><footer><input name="address"><div class="g-recaptcha"></div></footer>`, None},
		"a newsletter form":     {asked, `<input type="email"><div class="g-recaptcha"></div>`, None},
		"a guarded sign-in":     {asked, signIn + `<div class="cf-turnstile">Verify you are human</div>`, None},
		"a name, then a check":  {"https://shop.example/login", `<input name="user"><div class="cf-turnstile"></div>`, SignIn},
		"a form, as asked":      {asked + "/", signIn, None},
		"docs about signing in": {"https://shop.example/docs/login", prose(60), None},
	} {
		address, _ := url.Parse(asked)
		final, _ := url.Parse(c.url)
		if got := (Page{URL: final, Status: http.StatusOK, Shape: ShapeOf([]byte(c.page))}).Judge(address); got != c.want {
			t.Errorf("%s: got kind %d, want %d", name, got, c.want)
		}
	}
}

func TestPlaceholdersAreToldFromAManualsSections(t *testing.T) {
	for name, c := range map[string]struct {
		part     string
		unfilled bool
	}{
		"an empty box before a heading": {`<h2>Reviews</h2><div id="reviews"></div><h2>Delivery</h2>`, true},
		"an empty box in a wrapper":     {`<h2>Reviews</h2><div id="rest"><ul id="reviews"></ul><h2>Delivery</h2></div>`, true},
		"an empty section at the end":   {`<h2>Reviews</h2><section id="reviews"></section>`, true},
		"the end of a feed":             {`<div id="scroll-sentinel"></div>`, true},
		"a section of subsections":      {`<h2>Examples</h2><section id="hashing"><h3>Hashing</h3>` + prose(1) + `</section>`, false},
		"a section about sentinels":     {`<section id="sentinel"><h3>sentinel</h3>` + prose(1) + `</section>`, false},
		"a term of that name":           {`<dl><dt id="Process.sentinel">sentinel</dt><dd>A handle.</dd></dl>`, false},
	} {
		if ShapeOf([]byte("<main>"+prose(30)+c.part+"</main>"+script)).IsUnfilled() != c.unfilled {
			t.Errorf("%s: unfilled is %v", name, !c.unfilled)
		}
	}
}
