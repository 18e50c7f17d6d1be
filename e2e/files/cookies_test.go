package files

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestCookiesAndStorageAreThoseOfTheTabsSite(t *testing.T) {
	t.Parallel()
	chrome := rig.Shared(t)
	site := func(cookie string) rig.Paths {
		return rig.Paths{"/header": echoHeader, "/": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Set-Cookie", cookie+"; HttpOnly")
			page("")(w, r)
		}}
	}
	// A grant outlasts the test, so each run has sites of its own.
	shopHost, clubHost := strings.ToLower(rand.Text())+".test", strings.ToLower(rand.Text())+".test"
	shop, club := chrome.Site(t, shopHost, site("basket=full")), chrome.Site(t, clubHost, site("member=yes"))
	a := newAgent(t, chrome)
	a.OK("open", club)
	a.Fails("needs_approval", clubHost, "cookies")
	a.Fails("needs_approval", clubHost, "storage", "local")
	chrome.Grant(t, "script", shopHost, clubHost)
	a.OK("storage", "local", "set", "theme", "club's")

	a.OK("open", shop)
	a.Is("basket=full", "cookies")
	a.OK("cookies", "set", "size", "large", "--same-site", "strict", "--secure")
	a.Is(`"200 basket=full; size=large"`, ask("/header?name=Cookie")...)
	a.Fails("denied", shopHost, "cookies", "set", "member", "no", "--url", club)
	a.Fails("bad_input", "did not keep", "cookies", "set", "a", "b;c")
	a.Says("Removed 2 cookies", "cookies", "clear")
	a.Is(`"200 "`, ask("/header?name=Cookie")...)

	const odd = `"</script>' 日本`
	a.Says("is empty", "storage", "local")
	a.OK("storage", "session", "set", "__proto__", odd)
	a.Is(odd, "storage", "session", "__proto__")
	a.Is("1", "eval", "sessionStorage.length")
	a.OK("storage", "session", "clear")
	a.Fails("not_found", "no key", "storage", "session", "__proto__")

	a.OK("open", club+"/header?name=Cookie")
	a.Is("member=yes", "cookies")
	a.Is("theme: club's", "storage", "local")
}
