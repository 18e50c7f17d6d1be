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
	a.ok("open", club)
	a.fails("needs_approval", clubHost, "cookies")
	a.fails("needs_approval", clubHost, "storage", "local")
	chrome.Grant(t, "script", shopHost, clubHost)
	a.ok("storage", "local", "set", "theme", "club's")

	a.ok("open", shop)
	a.is("basket=full", "cookies")
	a.ok("cookies", "set", "size", "large", "--same-site", "strict", "--secure")
	a.is(`"200 basket=full; size=large"`, ask("/header?name=Cookie")...)
	a.fails("denied", shopHost, "cookies", "set", "member", "no", "--url", club)
	a.fails("bad_input", "did not keep", "cookies", "set", "a", "b;c")
	a.says("Removed 2 cookies", "cookies", "clear")
	a.is(`"200 "`, ask("/header?name=Cookie")...)

	const odd = `"</script>' 日本`
	a.says("is empty", "storage", "local")
	a.ok("storage", "session", "set", "__proto__", odd)
	a.is(odd, "storage", "session", "__proto__")
	a.is("1", "eval", "sessionStorage.length")
	a.ok("storage", "session", "clear")
	a.fails("not_found", "no key", "storage", "session", "__proto__")

	a.ok("open", club+"/header?name=Cookie")
	a.is("member=yes", "cookies")
	a.is("theme: club's", "storage", "local")
}
