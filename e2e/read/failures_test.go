package read

import (
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// onEveryRoute runs a test with the arguments that make `read` fetch, use a tab, and use plain HTTP.
func onEveryRoute(t *testing.T, test func(t *testing.T, cli *rig.CLI, read ...string)) {
	t.Run("fetch", func(t *testing.T) { t.Parallel(); test(t, rig.Shared(t).CLI, "read") })
	t.Run("tab", func(t *testing.T) { t.Parallel(); test(t, rig.Shared(t).CLI, "read", "--render") })
	t.Run("http", func(t *testing.T) { t.Parallel(); test(t, rig.WithoutBrowser(t), "read") })
}

func redirect(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

func TestEachFailureHasItsOwnAnswer(t *testing.T) {
	paths := rig.Paths{
		"/204":       rig.Reply(204, "text/html", ""),
		"/500":       rig.Reply(500, "text/html", ""),
		"/loop":      redirect("/loop"),
		"/private":   redirect("/login?next=private"),
		"/login":     rig.HTML(`<form><input name="user"><input type="password"></form>`),
		"/challenge": rig.Reply(503, "text/html", `<title>Just a moment...</title><form id="challenge-form"></form>`),
		"/archive":   rig.Reply(200, "application/octet-stream", "\x1f\x8b\x08\x00\x00\x00\x00\x00"),
		"/basic": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
			rig.Reply(401, "text/html", "Staff only")(w, r)
		},
	}
	for _, status := range []int{401, 403, 404, 429, 502} {
		paths[fmt.Sprint("/", status)] = rig.Reply(status, "text/html", article("A handsome error page", ""))
	}
	site := rig.Loopback(t, paths)
	closed := httptest.NewServer(nil)
	closed.Close()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.TLS = rig.UntrustedTLS(t)
	untrusted.StartTLS()
	t.Cleanup(untrusted.Close)

	onEveryRoute(t, func(t *testing.T, cli *rig.CLI, read ...string) {
		for _, c := range [][3]string{
			{site + "/401", "http_status", `needs a sign-in; to let the user sign in, run agent_browser open on it and then handover "sign in"`},
			{site + "/basic", "http_status", "HTTP 401"},
			{site + "/403", "http_status", "access is refused"},
			{site + "/404", "http_status", "no such page"},
			{site + "/429", "http_status", "wait before"},
			{site + "/500", "http_status", "HTTP 500"},
			{site + "/502", "http_status", "the server failed"},
			{site + "/204", "http_status", "nothing to show"},
			{site + "/loop", "network", "loop"},
			{site + "/private", "login_required", "handover"},
			{site + "/challenge", "blocked", "handover"},
			{site + "/archive", "unsupported", "application/gzip"},
			{closed.URL, "network", "refused"},
			{untrusted.URL, "network", "certificate"},
			{strings.Replace(site, "http:", "https:", 1), "network", "use http://"},
			{"javascript:alert(1)", "bad_input", "refused"},
			{"chrome://settings", "bad_input", "refused"},
		} {
			cli.Fails(t, c[1], c[2], append(read, c[0])...)
		}
	})
}

func TestAnUnknownHostIsNamed(t *testing.T) {
	rig.Shared(t).Fails(t, "network", "not found", "read", rig.UnknownHost)
	rig.Shared(t).Fails(t, "network", "not found", "read", rig.UnknownHost, "--render")
}

func TestADownloadIsReadAndLeavesNoFile(t *testing.T) {
	chrome := rig.Shared(t)
	site := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="tides.csv"`)
		rig.Reply(200, "text/csv", "port,height\nBrest,7.1\n")(w, r)
	}))
	rig.Contains(t, chrome.Read(t, site, "--render").Markdown, "Brest,7.1")
	rig.Eventually(t, "the download is gone", func() bool {
		var listed []any
		chrome.InWorker(t, `chrome.downloads.search({})`, &listed)
		saved, _ := filepath.Glob(filepath.Join(chrome.Dir, "Downloads", "tides*"))
		return len(listed)+len(saved) == 0
	})
}

func TestAPageThatNeverFinishesGivesWhatArrived(t *testing.T) {
	t.Parallel()
	site := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rig.HTML(article("Endless", prose(20)))(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	onEveryRoute(t, func(t *testing.T, cli *rig.CLI, read ...string) {
		rig.Contains(t, cli.OK(t, append(read, site+"/"+t.Name())...), "harbour pilots", "never finished")
	})
}

func TestASilentServerTimesOut(t *testing.T) {
	site := rig.Loopback(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	project := t.TempDir()
	if err := os.WriteFile(filepath.Join(project, ".tabwire.json"), []byte(`{"read": {"timeoutMs": 1000}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	onEveryRoute(t, func(t *testing.T, cli *rig.CLI, read ...string) {
		inProject := cli.With()
		inProject.Dir = project
		inProject.Fails(t, "timeout", "did not load in 1s", append(read, site)...)
	})
}

func TestCancelReachesTheTab(t *testing.T) {
	chrome := rig.Shared(t)
	arrived, abandoned := make(chan bool, 9), make(chan bool, 9)
	site := rig.Loopback(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		arrived <- true
		<-r.Context().Done()
		abandoned <- true
	}))
	read := chrome.Command(t.Context(), "read", site, "--render", "--json")
	var out strings.Builder
	read.Stdout = &out
	if err := read.Start(); err != nil {
		t.Fatal(err)
	}
	<-arrived
	if err := read.Process.Signal(os.Interrupt); err != nil || read.Wait() == nil {
		t.Fatalf("the read was not interrupted: %v", err)
	}
	rig.Contains(t, out.String(), `"code":"cancelled"`)
	<-abandoned
	rig.Eventually(t, "the tab is closed", func() bool { return len(chrome.WebTabs(t)) == 0 })
}

func TestLimitsCountExpandedBytes(t *testing.T) {
	site := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		for block := []byte(strings.Repeat("<p>again</p>", 100_000)); ; {
			if _, err := zipped.Write(block); err != nil || zipped.Flush() != nil {
				return
			}
		}
	}))
	rig.Shared(t).Fails(t, "too_large", "20 MB", "read", site)
	rig.WithoutBrowser(t).Fails(t, "too_large", "20 MB", "read", site)
}

func TestASitesLongAddressIsCutInTextAndWholeInJSON(t *testing.T) {
	chrome, tail := rig.Shared(t), "?"+strings.Repeat("x", 5000)
	site := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.RawQuery == "":
			http.Redirect(w, r, r.URL.Path+tail, http.StatusFound)
		case r.URL.Path == "/text":
			rig.Reply(http.StatusOK, "text/plain", "Words.")(w, r)
		case r.URL.Path == "/zip":
			rig.Reply(http.StatusOK, "application/zip", "PK\x03\x04\x00")(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	if page := chrome.Read(t, site+"/text"); page.URL != site+"/text"+tail || len(page.Text) > 1000 {
		t.Errorf("the url has %d bytes and the text %d", len(page.URL), len(page.Text))
	}
	t.Cleanup(func() { chrome.Run(t, "browser", "close") })
	for _, args := range [][]string{
		{"read", site + "/gone"}, {"read", site + "/zip"}, {"read", site + "/text", "--offset", "99"}, {"browser", "open", site + "/gone"},
	} {
		if out := chrome.Run(t, args...); !strings.Contains(out.Stderr, "xx…") || len(out.Stderr) > 1000 {
			t.Errorf("%q printed %.1200s", args, out.Stderr)
		}
	}
}
