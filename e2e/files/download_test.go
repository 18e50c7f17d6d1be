package files

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

func attachment(name string, content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+name)
		rig.Reply(http.StatusOK, "application/octet-stream", string(content))(w, r)
	}
}

func TestDownloadsOfEachKindAreSavedWhereAsked(t *testing.T) {
	large := noise(3 << 20)
	a := onSite(t, rig.Paths{
		"/large": attachment("large.bin", large), "/small": attachment("small.txt", []byte("small")),
		"/moved": http.RedirectHandler("/small", http.StatusFound).ServeHTTP,
		"/": page(`<a href=/large>Large</a> <a href=/moved>Moved</a> <a href=/small target=_blank>Tab</a>
			<a href="data:text/plain,small" download=d.txt>Data</a><form method=post action=/small><button>Post</button></form>
			<button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['small'])), download: 'b.txt' }).click()">Blob</button>`),
	})
	a.Is(fmt.Sprintf("✓ Download saved to %s (3145728 bytes)", a.path(".out/new/l.bin")), "download", "Large", ".out/new/l.bin")
	if !bytes.Equal(a.read(".out/new/l.bin"), large) {
		t.Error("the large file differs")
	}
	for _, target := range []string{"Moved", "Tab", "Data", "Post", "Blob"} {
		a.Is(fmt.Sprintf("✓ Download saved to %s (5 bytes)", a.path(target)), "download", target, target)
		rig.Contains(t, string(a.read(target)), "small")
	}
	a.Says(a.path("box/small.txt"), "download", "Moved", "box/")
	a.Says(a.path("box/small-2.txt"), "download", "Moved", "box")
	if left, _ := os.ReadDir(filepath.Join(a.chrome.Dir, "Downloads")); len(left) > 0 {
		t.Errorf("left in Downloads: %v", left)
	}
	a.Says(filepath.Join(a.chrome.Dir, "Downloads", "small.txt")+" (5 bytes)", "download", "Moved")
	a.must(os.Remove(filepath.Join(a.chrome.Dir, "Downloads", "small.txt")))
}

func TestWaitingForADownloadThatTheSiteMakesLater(t *testing.T) {
	t.Parallel()
	ready := make(chan struct{})
	a := onSite(t, rig.Paths{
		"/":       page(`<button onclick="fetch('/job').then(() => { location = '/report' })">Export</button>`),
		"/report": attachment("report.csv", []byte("a,b\n")),
		"/job": func(_ http.ResponseWriter, r *http.Request) {
			select {
			case <-ready:
			case <-r.Context().Done():
			}
		},
	})
	a.OK("click", "Export")
	a.Fails("timeout", "No download began", "wait", "--download", "r.csv", "--timeout", "100")
	close(ready)
	a.Says(a.path("r.csv")+" (4 bytes)", "wait", "--download", "r.csv")
	a.Fails("timeout", "No download began", "wait", "--download", "again.csv", "--timeout", "100")
	a.Says("Download", "click", "Export")
	a.Says(a.path("again.csv")+" (4 bytes)", "wait", "--download", "again.csv")
}

func TestAFailedDownloadIsNoSuccessAndKeepsTheOldFile(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{
		"/": page(`<a href=/gone download>Gone</a> <a href=/cut>Cut</a> <a href=/login download=r.csv>Expired</a>
			<button onclick="this.after('Sign in first')">Refuse</button>`),
		"/login": page("Sign in"),
		"/cut": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "100000")
			attachment("cut.bin", noise(5000))(w, r)
		},
	})
	a.write("r.csv", []byte("old"))
	a.Fails("bad_input", "Cannot save to", "download", "Refuse", "r.csv/below")
	rig.Lacks(t, a.OK("get", "text", "body"), "Sign in first")
	a.Fails("timeout", "Sign in first", "download", "Refuse", "r.csv", "--timeout", "1000")
	a.Fails("http_status", "nothing was saved", "download", "Gone", "r.csv")
	a.Fails("network", "nothing was saved", "download", "Cut", "r.csv")
	if got := string(a.read("r.csv")); got != "old" {
		t.Errorf("the file now holds %q", got)
	}
	a.Fails("bad_input", "not a .csv file but a web page", "download", "Expired", "r.csv")
	if got := string(a.read("r.csv")); got != "old" {
		t.Errorf("the sign-in page took the file's place: %q", got)
	}
	a.Says("The site sent a web page", "download", "Expired", "box/")
}
