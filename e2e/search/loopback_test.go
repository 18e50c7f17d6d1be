package search

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// untouched serves a port on loopback that no request may reach.
func untouched(t *testing.T) string {
	return rig.Loopback(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s%s was requested", r.Host, r.URL) }))
}

// engineWith is a SearXNG on loopback. Its first result is a page of its own.
func engineWith(t *testing.T, links ...string) string {
	return "SEARXNG_URL=" + rig.Loopback(t, rig.Paths{
		"/own": article("Tide tables from the engine's own port."),
		"/search": func(w http.ResponseWriter, r *http.Request) {
			var results []string
			for _, link := range append([]string{"http://" + r.Host + "/own"}, links...) {
				results = append(results, fmt.Sprintf(`{"title": "Tide tables", "url": %q}`, link))
			}
			rig.Reply(http.StatusOK, "application/json", `{"results": [`+strings.Join(results, ",")+`]}`)(w, r)
		},
	})
}

func TestAResultDoesNotLeadToLoopback(t *testing.T) {
	chrome, local := browser(t), untouched(t)
	site := chrome.Site(t, "tides.test", rig.Paths{"/in": redirect(local), "/moved": redirect("https://moon.test/tables")})
	chrome.Site(t, "moon.test", article("Tide tables give heights in metres."))
	text := chrome.With(engineWith(t, local, site+"/in", site+"/moved")).OK(t, "search", "tide tables", "--content", "--engine", "searxng")
	if strings.Count(text, "[Not read (needs_approval)") != 2 {
		t.Errorf("want two results held back in:\n%s", text)
	}
	rig.Contains(t, text, "engine's own port", "[Read from https://moon.test/tables]\n[Heights")
}

func TestWithNoBrowserTheWebDoesNotLeadToLoopback(t *testing.T) {
	local := untouched(t)
	proxy := rig.Loopback(t, rig.Paths{"/in": redirect(local), "/refresh": rig.HTML(`<meta http-equiv=refresh content="0;url=` + local + `">`)})
	cli := rig.WithoutBrowser(t).With("HTTP_PROXY=" + proxy)
	for _, path := range []string{"/in", "/refresh"} {
		cli.Fails(t, "denied", "give that address yourself", "read", "http://tides.test"+path)
	}
	named := rig.Loopback(t, article("Tide tables that the agent named."))
	cli.OK(t, "read", named)
	cli = cli.With(engineWith(t, local, "http://tides.test/in", named))
	text := cli.OK(t, "search", "tide tables", "--content", "--engine", "searxng")
	if strings.Count(text, "[Not read (denied)") != 2 {
		t.Errorf("want two results refused in:\n%s", text)
	}
	rig.Contains(t, text, "engine's own port", "that the agent named")
	rig.Lacks(t, cli.OK(t, "search", "tide tables", "--content", "--engine", "searxng", "--session", "other"), "that the agent named")
}
