package read

import (
	"net/http"
	"sync"
	"testing"

	"tabwire/e2e/rig"
)

func TestALinkThatIsGoodOnceIsRequestedOnce(t *testing.T) {
	chrome := rig.Shared(t)
	var spent sync.Map
	once := func(first http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if _, again := spent.LoadOrStore(r.Host+r.URL.String(), true); again {
				t.Errorf("%s was requested twice", r.URL)
				rig.HTML("<p>Already used.</p>")(w, r)
			} else {
				first(w, r)
			}
		}
	}
	shell := rig.HTML(`<div id="root"></div><script>fetch("/data").then(r => r.text()).then(html => root.innerHTML = html)</script>`)
	paths := rig.Paths{
		"/confirm":   once(shell),
		"/verify":    once(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/app", http.StatusFound) }),
		"/activate":  once(rig.HTML(`<meta http-equiv="refresh" content="0; url=/app">`)),
		"/redeem":    once(rig.Reply(http.StatusForbidden, "text/html", "<p>Expired.</p>")),
		"/notes.txt": once(rig.Reply(http.StatusOK, "text/plain", "Address confirmed.")),
		"/app":       shell,
		"/data":      rig.HTML(article("Welcome", "<p>Address confirmed.</p>")),
	}
	for _, site := range []string{chrome.Site(t, "once.test", paths), rig.Loopback(t, paths)} {
		// After the first of these, the host is known to need a tab.
		for _, path := range []string{"/confirm?t=1", "/confirm?t=2", "/verify?t=3", "/activate?t=4", "/notes.txt?token=a81bc93d"} {
			rig.Contains(t, chrome.Read(t, site+path).Markdown, "Address confirmed.")
		}
		chrome.Fails(t, "http_status", "only once", "read", site+"/redeem?t=5")
		chrome.Fails(t, "unsupported", "without render", "read", site+"/notes.txt?token=b92cd04e", "--render")
	}
}
