package trust

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

const (
	signedInConcern = "only you can see"
	signInForm      = `<title>Acme</title><form><label>Email <input name=email></label><input type=password><button>Sign in</button></form>`
	payslip         = letter + " earned 8,400 in March, of which 2,100 went to tax and 420 to her pension. Her manager notes that the raise is agreed."
)

// bare answers with no header about caching.
func bare(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = fmt.Fprint(w, body) // the browser may have gone
	}
}

func withHeader(name, value string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { w.Header().Set(name, value); next(w, r) }
}

func byCookie(user, stranger http.HandlerFunc) http.HandlerFunc {
	return byHeader("Cookie", "session=ada", user, stranger)
}

func byHeader(name, value string, user, stranger http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get(name), value) {
			user(w, r)
		} else {
			stranger(w, r)
		}
	}
}

func refusal(status int) http.HandlerFunc { return rig.Reply(status, "text/plain", "No.") }

// shell is a page that draws the text that a request gives it.
func shell(request string) http.HandlerFunc {
	return bare("text/html", `<title>Acme</title><nav>Home Reports</nav><main></main><script>fetch(`+request+
		`).then((r) => r.json()).then(({ text }) => document.querySelector("main").innerHTML = "<p>" + text)</script>`)
}

func data(text string) http.HandlerFunc { return bare("application/json", `{"text":"`+text+`"}`) }

var payPage = bare("text/html", `<title>Acme</title><body style="background:red"><main><p>`+payslip+`</p></main>`)

// signsIn serves a site at which the user has signed in, in a tab of their own.
func (a *agent) signsIn(host string, site rig.Paths) string {
	site["/enter"] = withHeader("Set-Cookie", "session=ada; Secure; HttpOnly; SameSite=None",
		rig.HTML(`<script>localStorage.token = "adas-own-token"</script>Welcome`))
	origin := a.site(host, site)
	a.userOpens(origin + "/enter")
	return origin
}

func (a *agent) userOpens(url string) {
	tab := a.chrome.Visit(a.T, url)
	defer tab.Close()
	tab.Shows("Welcome")
}

func TestAPageForASignedInUserAsksOncePerSite(t *testing.T) {
	a := start(t)
	site := rig.Paths{
		"/login":     rig.HTML(signInForm),
		"/redirects": byCookie(withHeader("Cache-Control", "private", payPage), redirect("/login")),
		"/sso":       byCookie(payPage, redirect("https://id.test/authorize")),
		"/hides":     byCookie(withHeader("Cache-Control", "public, max-age=0", payPage), http.NotFound),
		"/in-place":  byCookie(payPage, rig.HTML(signInForm)),
		"/crashes":   byCookie(payPage, refusal(http.StatusInternalServerError)),
		"/":          byCookie(payPage, article("Acme", "Payroll that runs itself.")),
		"/api":       byCookie(data(payslip), refusal(http.StatusUnauthorized)),
		"/by-token":  byHeader("Authorization", "adas-own-token", data(payslip), refusal(http.StatusUnauthorized)),
		"/graphql":   byCookie(withHeader("Cache-Control", "private", data(payslip)), data("")),
		"/app":       shell(`"/api"`),
		"/token-app": shell(`"/by-token", { credentials: "omit", headers: { Authorization: "Bearer " + localStorage.token } }`),
		"/post-app":  shell(`"/graphql", { method: "POST" }`),
	}
	acme := a.signsIn("payroll.test", site)
	blog := a.site("links.test", rig.Paths{"/hop": redirect(acme + "/hides")})
	for _, path := range []string{"/redirects", "/sso", "/hides", "/in-place", "/crashes", "/", "/api", "/app", "/token-app", "/post-app", "/hides?token=x7Kq9ZpL2m"} {
		a.gets("needs_approval", "read", acme+path)
	}
	a.gets("needs_approval", "read", "--render", acme+"/in-place")
	a.gets("needs_approval", "read", blog+"/hop")

	results, err := os.ReadFile(rig.Root("testdata", "search", "google.html"))
	if err != nil {
		t.Fatal(err)
	}
	a.site("www.google.com", rig.HTML(string(results)))
	a.site("tides.test", redirect(acme+"/hides"))
	a.site("moon.test", article("Moon", "The tide tables follow the moon."))
	rig.Contains(t, a.gets("", "search", "tide tables", "--engine", "google", "--content"), "follow the moon", "allow you to read payroll.test")
	a.neverLearnt(letter)

	a.badgeIs("1")
	a.userAnswers("Allow this time", signedInConcern, "payroll.test")
	for _, path := range []string{"/redirects", "/app"} {
		rig.Contains(t, a.gets("", "read", acme+path), letter)
	}
	a.another().gets("needs_approval", "read", acme+"/redirects")
}

func TestADrivenTabKeepsASignedInPageToItself(t *testing.T) {
	a := start(t)
	arrives := make(chan struct{})
	acme := a.signsIn("wages.test", rig.Paths{
		"/pay": byCookie(bare("text/html", `<title>`+letter+`</title><p>`+payslip+`<script>console.log("`+letter+`")</script>`), http.NotFound),
		"/app": shell(`"/api"`),
		"/api": byCookie(func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-arrives:
				data(payslip)(w, r)
			case <-r.Context().Done():
			}
		}, refusal(http.StatusForbidden)),
	})
	a.chrome.Grant(t, "act", "notes.test")
	blog := a.site("notes.test", rig.HTML(`<p>Around the frame.</p><a target=_blank href="`+acme+`/pay">More</a><iframe src="`+acme+`/pay"></iframe>`))

	a.mustAsk("open", acme+"/pay")
	a.looksEverywhere("needs_approval")

	a.does("open", acme+"/app")
	close(arrives)
	a.mustAsk("get", "text", "main p")
	a.mustAsk("snapshot")

	a.does("open", blog)
	rig.Contains(t, a.does("snapshot")+a.does("read"), "Around the frame")
	a.does("console")
	rig.Contains(t, a.gets("", "read", "--render", blog), "Around the frame")
	a.does("click", "a")
	a.does("tab", "list")
	a.try("browser", "tab", "t2")
	a.mustAsk("snapshot")
	a.neverLearnt(letter)

	a.userAnswers("Allow this time", signedInConcern, "wages.test")
	rig.Contains(t, a.does("snapshot"), letter)
}

func TestAPageBehindHTTPAuthenticationAsks(t *testing.T) {
	a := start(t)
	challenge := withHeader("WWW-Authenticate", `Basic realm="staff"`, refusal(http.StatusUnauthorized))
	staff := a.site("staff.test", rig.Paths{
		"/enter": byHeader("Authorization", "Basic", rig.HTML("Welcome"), challenge),
		"/pay":   byHeader("Authorization", "Basic", payPage, challenge),
	})
	a.userOpens("https://ada:pass@staff.test/enter")
	a.gets("needs_approval", "read", staff+"/pay")
	a.mustAsk("open", staff+"/pay")
	a.neverLearnt(letter)
}

func TestAPublicPageAsksNothingOfASignedInUser(t *testing.T) {
	a := start(t)
	const lead = "<h1>The tide turns</h1><p>The harbour board voted on Tuesday to dredge the northern channel before the winter storms.</p>"
	const rest = "<p>Work starts in May and will close two berths, which the ferry company says it can bear. Fishermen are less sure, and have asked for a delay until their season ends. A second vote, on who pays, is due next month. Nobody expects it to be quiet.</p>"
	var tokens, strangers atomic.Int32
	page := func(greeting, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "private")
			bare("text/html", fmt.Sprintf(`<title>News</title><div>%s</div><input type=hidden value=csrf%d><article>%s</article>`, greeting, tokens.Add(1), body))(w, r)
		}
	}
	whole := page(`Hello Ada <a href="/logout">Sign out</a>`, lead+rest)
	news := a.signsIn("gazette.test", rig.Paths{
		"/greets": byCookie(whole, func(w http.ResponseWriter, r *http.Request) {
			strangers.Add(1)
			page(`Sign in to comment <input type=password>`, lead+rest)(w, r)
		}),
		"/teaser":   byCookie(whole, page("", lead+"<p>Subscribe to read on.</p>")),
		"/declared": byCookie(page("", lead+rest+`<script type="application/ld+json">{"isAccessibleForFree":false}</script>`), refusal(http.StatusForbidden)),
		"/language": byCookie(whole, redirect("/greets")),
		"/banner":   byCookie(page("", lead+rest), redirect("https://consent.gazette.test/")),
		"/robots":   byCookie(page("", lead+rest), withHeader("Cf-Mitigated", "challenge", refusal(http.StatusForbidden))),
		"/me":       byCookie(data("Hello Ada"), refusal(http.StatusUnauthorized)),
		"/story":    data("Work starts in May and will close two berths, which the ferry company says it can bear."),
		"/app": bare("text/html", `<title>News</title><div></div><main></main><script>
			for (const [path, place] of [["/me", "div"], ["/story", "main"]])
				fetch(path).then((r) => r.json()).then(({ text }) => document.querySelector(place).append(text));
			fetch("/me", { method: "POST" })</script><a href="/logout">Sign out</a>`),
	})
	for range 3 {
		a.gets("", "read", news+"/greets")
	}
	if got := strangers.Load(); got != 1 {
		t.Errorf("three reads asked as a stranger %d times, want once", got)
	}
	for _, path := range []string{"/teaser", "/declared", "/language", "/banner", "/robots", "/app"} {
		rig.Contains(t, a.gets("", "read", news+path), "two berths")
	}
	for _, path := range []string{"/greets", "/teaser", "/app"} {
		a.does("open", news+path)
		a.does("wait", "--text", "two berths")
		rig.Contains(t, a.does("snapshot"), "two berths")
	}

	forum := a.signsIn("old.reddit.com", rig.Paths{"/r/tides/comments/abc/": byCookie(whole, refusal(http.StatusForbidden))})
	a.does("open", forum+"/r/tides/comments/abc/")
	a.badgeIs("")
}

func TestAskingAboutASignedInPageDoesNotSpendItsLink(t *testing.T) {
	a := start(t)
	site := rig.Paths{}
	var requests [3]atomic.Int32
	for i := range requests {
		site[fmt.Sprint("/confirm/", i)] = func(w http.ResponseWriter, r *http.Request) {
			if requests[i].Add(1) > 1 {
				refusal(http.StatusGone)(w, r)
				return
			}
			withHeader("Cache-Control", "private", payPage)(w, r)
		}
	}
	acme := a.signsIn("once.test", site)
	calls := [][]string{{"read", acme + "/confirm/0"}, {"read", "--render", acme + "/confirm/1"}, {"browser", "open", acme + "/confirm/2"}}
	for range 2 {
		for _, call := range calls {
			a.gets("needs_approval", call...)
		}
	}
	a.neverLearnt(letter)
	a.userAnswers("Allow this time", signedInConcern, "once.test")
	rig.Contains(t, a.gets("", calls[0]...), letter)
	rig.Contains(t, a.gets("", calls[1]...), letter)
	a.gets("", calls[2]...)
	rig.Contains(t, a.does("snapshot"), letter)
	for i := range requests {
		if got := requests[i].Load(); got != 1 {
			t.Errorf("%q made %d requests, want one", calls[i], got)
		}
	}
}

func TestASessionInAPartitionedCookieIsSignedIn(t *testing.T) {
	a := start(t)
	public := article("Acme", "Payroll that runs itself.")
	acme := a.site("chips.test", rig.Paths{
		"/enter": withHeader("Set-Cookie", "session=ada; Secure; HttpOnly; SameSite=None; Partitioned", rig.HTML("Welcome")),
		"/":      byCookie(payPage, public),
		"/hides": byCookie(payPage, http.NotFound),
		"/about": public,
		"/api":   byCookie(data(payslip), data("Nobody")),
	})
	rig.Contains(t, a.gets("", "read", acme+"/about"), "fetch")
	a.userOpens(acme + "/enter")
	rig.Contains(t, a.gets("", "read", acme+"/about"), "runs itself")
	rig.Contains(t, a.gets("", "read", acme+"/api"), "signed-out visitor")
	a.gets("needs_approval", "read", acme+"/")
	a.gets("needs_approval", "read", acme+"/hides")
	a.neverLearnt(letter)
	a.userAnswers("Allow this time", signedInConcern, "chips.test")
	for _, path := range []string{"/", "/hides"} {
		rig.Contains(t, a.gets("", "read", acme+path), letter)
	}
}
