package site

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/creack/pty"

	"tabwire/e2e/rig"
)

func TestNothingThatActsIsRequested(t *testing.T) {
	onBothRoutes(t, func(t *testing.T, cli *rig.CLI) {
		site := &logged{Handler: rig.Paths{
			"/": page("App", "Welcome.", "logout?trap Bye", "trap/7/delete Tidy", "trap1 Abmelden", "trap2?_wpnonce=1a2b3c Tidy",
				"hop Hop", "skip Skip", "refresh Refresh", "sql-delete.html DELETE", "trap/delete Delete rows"),
			"/hop":             redirect("/hop2"),
			"/skip":            redirect("/trap1"),
			"/hop2":            redirect("/trap/sign_out"),
			"/refresh":         rig.HTML(`<meta http-equiv="refresh" content="0; url=/trap?action=delete">`),
			"/robots.txt":      rig.Reply(200, "text/plain", "Sitemap: /trap/logout"),
			"/llms.txt":        redirect("/trap/unsubscribe?u=7"),
			"/sitemap.xml":     rig.Reply(200, "text/xml", "<urlset><url><loc>/trap/logout</loc></url></urlset>"),
			"/sql-delete.html": page("DELETE", "It deletes rows that satisfy the clause."),
		}}
		origin := rig.Loopback(t, site)
		got := search(t, cli, origin, "--find", "delete rows")
		rig.Contains(t, got.Text, "satisfy the clause", "9 links were not followed", "/trap/delete (may act")
		rig.Lacks(t, got.Text, "/7/delete")
		cli.Fails(t, "denied", "may sign out", "read", origin+"/hop", "--site")
		cli.Fails(t, "denied", "may sign out", "read", origin+"/hop", "--site", "--render")
		if site.count("trap") > 0 {
			t.Errorf("requested: %q", site.asked)
		}
	})
}

func TestItStopsWhenTheSiteObjects(t *testing.T) {
	for stopped, objection := range map[string]http.HandlerFunc{
		"rate_limit": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "300")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"challenge": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cf-Mitigated", "challenge")
			rig.Reply(403, "text/html", "<title>Just a moment...</title>Verify you are human")(w, r)
		},
		"failures": rig.Reply(500, "text/plain", "down"),
	} {
		t.Run(stopped, func(t *testing.T) {
			paths := chapters(40)
			for path := range paths {
				if path != "/docs/" && path != "/docs/p1" {
					paths[path] = objection
				}
			}
			site := &logged{Handler: paths}
			cli, url := rig.Shared(t).CLI, rig.Loopback(t, site)+"/docs/"
			got := search(t, cli, url, "--find", "b1")
			rig.Contains(t, got.Text, "Berth b1 is free", "Stopped ")
			requests, most := site.count("/docs/p"), 5
			if stopped == "failures" {
				most = 20
			}
			if got.Stopped != stopped || got.PagesRead != 2 || got.PagesUnread+got.PagesFailed != 39 || requests > most {
				t.Errorf("after %d requests: %+v", requests, got)
			}
			if stopped == "rate_limit" {
				rig.Contains(t, search(t, cli, url, "--find", "berth").Text, "Berth b1 is free", "limits the rate")
				cli.Fails(t, "http_status", "too many requests", "read", url, "--site", "--session", "another")
				if site.count("/docs/p") != requests {
					t.Error("the site was not left alone")
				}
			}
		})
	}
}

// stalling is a site whose later chapters answer only once it is released. It counts the requests that wait.
func stalling(released *atomic.Bool, waiting *atomic.Int32) http.HandlerFunc {
	paths := chapters(30)
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/docs/p") && r.URL.Path != "/docs/p1" && !released.Load() {
			waiting.Add(1)
			<-r.Context().Done()
			waiting.Add(-1)
			return
		}
		paths.ServeHTTP(w, r)
	}
}

func TestItAnswersBeforeTheDeadlineAndGoesOn(t *testing.T) {
	var released atomic.Bool
	cli, url := rig.WithoutBrowser(t), rig.Loopback(t, stalling(&released, new(atomic.Int32)))+"/docs/"
	cli.OK(t, "config", "set", "read.timeoutMs", "4000")
	out := cli.Run(t, "read", url, "--site", "--find", "b1")
	rig.Contains(t, out.Stdout, "Berth b1 is free", "Read 2 of the 31 pages", "Time ran out")

	released.Store(true)
	if err := os.Remove(filepath.Join(cli.Home, "config.json")); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, cli.OK(t, "read", url, "--site", "--find", "b1"), "Read 31 pages, all", "with 29 pages read just now")
}

func TestATerminalShowsProgress(t *testing.T) {
	command := rig.WithoutBrowser(t).Command(t.Context(), "read", rig.Loopback(t, chapters(2))+"/docs/", "--site")
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 100, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	shown, _ := io.ReadAll(terminal) // a terminal ends with an error
	if err := command.Wait(); err != nil {
		t.Error(err)
	}
	rig.Contains(t, string(shown), "Read 2 of up to 3 pages", "Read 3 pages, all")
}

func TestCancellingReachesTheRequests(t *testing.T) {
	var waiting atomic.Int32
	url := rig.Loopback(t, stalling(new(atomic.Bool), &waiting)) + "/docs/"
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	command := rig.Shared(t).Command(ctx, "read", url, "--site")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	rig.Eventually(t, "a request waits", func() bool { return waiting.Load() > 0 })
	cancel()
	_ = command.Wait() // it was killed
	rig.Eventually(t, "no request waits", func() bool { return waiting.Load() == 0 })
}

func TestTheIndexIsTheSessionsAloneAndEndsWithItsGrant(t *testing.T) {
	chrome := rig.Shared(t)
	site := &logged{Handler: chapters(2)}
	url := chrome.Site(t, "kept.test", site) + "/docs/"
	chrome.SetMode(t, "strict")
	forget := func() {
		chrome.InWorker(t, `chrome.storage.local.set({ settings: { format: 1, mode: "strict" } })`, nil)
	}
	defer chrome.SetMode(t, "balanced")
	chrome.Fails(t, "needs_approval", "kept.test", "read", url, "--site")
	chrome.Grant(t, "read", "kept.test")

	// The host hears of the grant a moment later, and drops what it has.
	var again answer
	rig.Eventually(t, "an index is kept", func() bool {
		again = search(t, chrome.CLI, url, "--find", "b2")
		return again.AgeSeconds > 0
	})
	rig.Contains(t, again.Text, "Berth b2", "From an index begun ")
	before := site.count("/")
	if search(t, chrome.CLI, url, "--find", "b1"); site.count("/") != before {
		t.Error("a second question made requests")
	}
	if other := search(t, chrome.CLI, url, "--session", "other"); other.AgeSeconds > 0 || site.count("/") == before {
		t.Error("another session was served from the index")
	}
	forget()
	chrome.Fails(t, "needs_approval", "kept.test", "read", url, "--site", "--find", "b1", "--session", t.Name())
}

func TestSignedInPagesPassTheGateAndAreQuotedAsSeen(t *testing.T) {
	chrome := rig.Shared(t)
	secret := `<style>.off { display: none }</style><title>Crew</title><main><h1>Crew</h1><p>The gate code changes on Mondays.<p class="off">The gate code is unseen.<p>` +
		strings.Repeat("Only members of the crew may read these standing orders. ", 12) + `</main><a href="/logout">Sign out</a>`
	url := chrome.Site(t, "members.test", rig.Paths{
		"/docs/": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Set-Cookie", "session=a1b2c3d4e5f6a7b8; Secure; HttpOnly; SameSite=None; Path=/")
			page("Handbook", "The gate is on the quay.", "crew Crew")(w, r)
		},
		"/docs/crew": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("session"); err != nil {
				redirect("/login")(w, r)
				return
			}
			rig.HTML(secret)(w, r)
		},
	}) + "/docs/"
	refused := search(t, chrome.CLI, url, "--find", "gate code").Text
	rig.Contains(t, refused, "on the quay", "needs the user's approval: 1", "Some pages wait for approval")
	rig.Lacks(t, refused, "Mondays")

	chrome.Grant(t, "read", "members.test")
	granted := search(t, chrome.CLI, url, "--find", "gate code").Text
	rig.Contains(t, granted, "Mondays")
	rig.Lacks(t, granted, "unseen")
}
