package files

import (
	"bytes"
	"net/http"
	"os"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func withHeader(name, value string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		next(w, r)
	}
}

func withAndWithoutBrowser(t *testing.T, test func(a *agent)) {
	t.Run("browser", func(t *testing.T) { test(newAgent(t, rig.Shared(t))) })
	t.Run("none", func(t *testing.T) {
		cli := rig.WithoutBrowser(t).With()
		cli.Dir = t.TempDir()
		test(&agent{Operator: rig.NewOperator(t, cli)})
	})
}

func TestAURLIsDownloadedWithNoTab(t *testing.T) {
	t.Parallel()
	film := noise(21 << 20) // more than a read takes
	site := rig.Loopback(t, rig.Paths{
		"/film":  rig.Reply(http.StatusOK, "video/mp4", string(film)),
		"/named": attachment(`"../.report.csv"`, []byte("a,b\n")),
		"/moved": http.RedirectHandler("/named", http.StatusFound).ServeHTTP,
		"/page":  page("Soon"),
	})
	withAndWithoutBrowser(t, func(a *agent) {
		a.Is("✓ Download saved to "+a.path("f.mp4")+" (22020096 bytes)", "download", site+"/film", "f.mp4")
		if !bytes.Equal(a.read("f.mp4"), film) {
			a.Error("the film differs")
		}
		a.Says(a.path("box/report.csv")+" (4 bytes)", "download", site+"/moved", "box/")
		for _, path := range []string{"box/", "data.bin", "notes.txt"} {
			a.Fails("bad_input", "sent a web page", "download", site+"/page", path)
		}
		a.Says("✓", "download", site+"/page", "page.html")
		a.Fails("bad_input", "needs a file or a folder", "download", site+"/named")
	})
}

func TestAFailedDownloadOfAURLLeavesNothing(t *testing.T) {
	t.Parallel()
	site := rig.Loopback(t, rig.Paths{
		"/cut":  withHeader("Content-Length", "9000", rig.Reply(http.StatusOK, "text/csv", "a,b\n")),
		"/part": withHeader("Content-Range", "bytes 0-3/90", rig.Reply(http.StatusPartialContent, "text/csv", "a,b\n")),
		"/huge": withHeader("Content-Length", "200000000", func(w http.ResponseWriter, r *http.Request) {
			attachment("h.csv", noise(1<<20))(w, r)
			<-r.Context().Done() // hanging up would race the headers
		}),
		"/expired": http.RedirectHandler("/login", http.StatusFound).ServeHTTP,
		"/login":   page("<input type=password>"),
		"/form":    rig.HTML("<form>Sign in <input type=password></form>"),
		"/sorry":   rig.HTML("<section>Try again later</section>"),
		"/stalls": func(w http.ResponseWriter, r *http.Request) {
			rig.Reply(http.StatusOK, "text/csv", strings.Repeat("a,b\n", 9000))(w, r)
			<-r.Context().Done()
		},
	})
	withAndWithoutBrowser(t, func(a *agent) {
		a.write("r.csv", []byte("old"))
		a.Fails("http_status", "HTTP 404", "download", site+"/gone", "r.csv")
		a.Fails("network", "Nothing was saved", "download", site+"/cut", "r.csv")
		a.Fails("network", "only a part", "download", site+"/part", "r.csv")
		a.Fails("too_large", "100 MB", "download", site+"/huge", "r.csv")
		a.Fails("login_required", "sign-in page", "download", site+"/expired", "r.html")
		a.Fails("login_required", "sign-in page", "download", site+"/form", "r.html")
		a.Fails("bad_input", "not a .csv file but a web page", "download", site+"/sorry", "r.csv")
		a.Fails("timeout", "Nothing was saved", "download", site+"/stalls", "r.csv", "--timeout", "700")
		if left, _ := os.ReadDir(a.CLI.Dir); len(left) != 1 || string(a.read("r.csv")) != "old" {
			a.Errorf("the folder holds %v, and r.csv %.40q", left, a.read("r.csv"))
		}
	})
}

func TestADownloadOfAURLPassesTheGate(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{}) // its questions stay unanswered
	unnamed := rig.Loopback(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request passed the fence") }))
	site := chrome.Site(t, "ledger.test", rig.Paths{
		"/enter":  withHeader("Set-Cookie", "user=1", attachment("hello.txt", []byte("hello"))),
		"/inward": http.RedirectHandler(unnamed, http.StatusFound).ServeHTTP,
		"/mine": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("user"); err != nil {
				http.NotFound(w, r)
				return
			}
			attachment("mine.csv", []byte("a,b\n"))(w, r)
		},
	})
	a := newAgent(t, chrome)
	a.Fails("needs_approval", "Nothing was saved", "download", site+"/inward", "m.csv")
	a.OK("download", site+"/enter", "hello.txt")
	a.Fails("needs_approval", "ledger.test", "download", site+"/mine", "m.csv")
	chrome.Grant(t, "read", "ledger.test")
	a.OK("download", site+"/mine", "m.csv")
	rig.Contains(t, string(a.read("m.csv")), "a,b")
}

func TestAToolCallsDownloadOfAURLKeepsTheFileRules(t *testing.T) {
	chrome := rig.Shared(t)
	file := rig.Loopback(t, attachment("f.txt", []byte("from the site")))
	m := startMCP(t, chrome, chrome.CLI, "")
	m.write("app/f.txt", []byte("mine"))
	rig.Contains(t, m.browse("download", file, "f.txt"), "(bad_input)", "--overwrite")
	m.holds("app/f.txt", "mine")
	rig.Contains(t, m.browse("download", file, "f.txt", "--overwrite"), "It replaced")
	m.holds("app/f.txt", "from the site")
	outside := func() string { return m.browse("download", file, "~/Papers/") }
	rig.Contains(t, m.asks(outside, "No", m.path("Papers")), "(denied)")
}

func TestOnlyASchemeMakesADownloadsTargetAURL(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{
		"/": page(`<a class=zip href=/file>report.csv</a> <a href=/file>https://files.test/a</a>
			<input type=password value=tern-4471-skua>`),
		"/file": attachment("f.txt", []byte("small")), "/echo": rig.Reply(http.StatusOK, "text/plain", "it is tern-4471-skua"),
	})
	for _, target := range []string{"a.zip", "report.csv", "text=https://files.test/a"} {
		a.Says("(5 bytes)", "download", target, "f.txt")
	}
	a.Fails("not_found", "start with https://", "download", "files.test/b.csv", "f.txt", "--timeout", "50")
	a.Says("differs from the site's", "download", a.OK("get", "url")+"echo", "e.txt")
	rig.Lacks(t, string(a.read("e.txt")), "skua")
}
