package files

import (
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

// claimsSite serves the React app. Its confirmation repeats what the server was sent.
func claimsSite(t *testing.T) rig.Paths {
	esbuild := exec.Command(rig.Root("node_modules", ".bin", "esbuild"), "testdata/claims.jsx", "--bundle", "--jsx=automatic", "--minify")
	bundle, err := esbuild.Output()
	if err != nil {
		t.Fatalf("esbuild: %v", err)
	}
	signedIn := func(handler http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("claimant"); err != nil {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			handler(w, r)
		}
	}
	var claim atomic.Value
	claim.Store("")
	return rig.Paths{
		"/":       page(`<div id=app></div><script src=/app.js></script>`),
		"/app.js": rig.Reply(http.StatusOK, "text/javascript; charset=utf-8", string(bundle)),
		"/session": func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("email") != "ada@claims.test" || r.FormValue("password") != "c0rrect h0rse" {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			http.SetCookie(w, &http.Cookie{Name: "claimant", Value: "ada", HttpOnly: true})
		},
		"/claims": signedIn(func(_ http.ResponseWriter, r *http.Request) {
			fields := r.URL.Query()
			sent := []string{fields.Get("purpose"), fields.Get("phone"), fields.Get("day"), fields.Get("kind"), fields.Get("notes")}
			claim.Store(strings.Join(append(sent, receipts(r)...), "|"))
		}),
		"/confirmation": signedIn(func(w http.ResponseWriter, r *http.Request) {
			attachment("claim.txt", []byte(claim.Load().(string)))(w, r)
		}),
	}
}

func TestAWholeJobInAReactApp(t *testing.T) {
	t.Parallel()
	a := onSite(t, claimsSite(t))
	a.OK("fill", "Email", "ada@claims.test")
	a.OK("fill", "Password", "a guess")
	a.OK("click", "Sign in")
	a.OK("wait", "--text", "Wrong password")
	a.OK("fill", "Password", "c0rrect h0rse")
	a.OK("press", "Enter")
	a.OK("wait", "Purpose")

	a.OK("form", "Purpose=Visit to Zürich", "Day=2031-03-09", "Notes=Out early\nBack late")
	a.Says("(555) 123-4567", "fill", "Phone", "5551234567")
	a.OK("select", "Kind", "Train ticket")
	a.OK("check", "This is true")
	a.Fails("not_actionable", "disabled", "click", "Submit", "--timeout", "200")
	ticket := noise(3<<20 + 7)
	a.write("ticket.png", ticket)
	a.Says("Ready: ticket.png", "upload", "Attach a receipt", "ticket.png")
	a.OK("click", "Submit")
	a.OK("wait", "Save the confirmation")
	a.OK("download", "Save the confirmation", "claim.txt")

	want := "Visit to Zürich|(555) 123-4567|2031-03-09|rail|Out early\nBack late|" + receipt("ticket.png", "image/png", ticket)
	if got := string(a.read("claim.txt")); got != want {
		t.Errorf("the server got %q, want %q", got, want)
	}
	a.Is("No uncaught errors.", "errors")
	rig.Lacks(t, a.Says("/session (Fetch) 200\n", "network", "request", "4"), "c0rrect")
}
