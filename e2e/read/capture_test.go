package read

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func fixtures(t *testing.T) http.Handler {
	t.Helper()
	return http.FileServerFS(os.DirFS(rig.Root("testdata", "read")))
}

func TestCaptureIsWhatAPersonCouldRead(t *testing.T) {
	chrome := rig.Shared(t)
	chrome.Site(t, "widget.test", rig.HTML(`<p>Kept: another origin's <a href="/terms">frame</a>.</p>`))
	page := chrome.Read(t, chrome.Site(t, "rendered.test", fixtures(t))+"/rendered.html", "--render", "--full")
	rig.Contains(t, page.Markdown,
		"Kept: open shadow root", "Kept: closed shadow root", "Before slot, slotted text, after slot",
		"Kept: collapsed details", "Kept: second tab", "Kept: accordion", "Kept: fades in", "Kept: a script fades it in", "Kept: visible again",
		"Kept: srcdoc frame", "Kept: nested frame", "Kept: frame in a shadow root", "[frame](https://widget.test/terms)",
		"Kept: fixed in a box of no height", "Kept: placed outside its box", "Kept: fixed beside it",
		"Kept: form with awkward names", "Kept: lone surrogate \ufffd", "not markup")
	rig.Lacks(t, page.Text, "**not markup**", "Dropped", "planted-password")
}

func TestLazyContentLoadsInABackgroundTab(t *testing.T) {
	chrome := rig.Shared(t)
	page := chrome.Read(t, rig.Loopback(t, fixtures(t))+"/lazy.html", "--render", "--full")
	rig.Contains(t, page.Markdown, "Painted after thirty frames", "Seen halfway down", "Batch 1", "Batch 3")
	var inFront []string
	chrome.InWorker(t, `chrome.tabs.query({active: true}).then(tabs => tabs.map(tab => tab.url))`, &inFront)
	rig.Lacks(t, strings.Join(inFront, " "), "lazy.html")
	rig.Eventually(t, "the tab is closed", func() bool { return len(chrome.WebTabs(t)) == 0 })
}

func TestDialogsDoNotHoldUpARead(t *testing.T) {
	page := rig.Shared(t).Read(t, rig.Loopback(t, rig.HTML(`<p id="out"></p><script>
		onbeforeunload = event => event.preventDefault();
		requestAnimationFrame(() => { alert("hello"); out.textContent = "confirmed: " + confirm("sure?") });
	</script>`)))
	rig.Contains(t, page.Markdown, "confirmed: false")
}

func TestLargePagesCrossTheLinkWhole(t *testing.T) {
	// A busy machine needs more than the usual time for it.
	chrome := rig.Shared(t).With()
	chrome.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(chrome.Dir, ".tabwire.json"), []byte(`{"read": {"timeoutMs": 80000}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	// Folded away, because laying out this many emoji takes the browser half a minute.
	folded := "<details>" + strings.Repeat("<p>"+strings.Repeat("🙂 é ", 900)+"</p>", 1000) + "</details>"
	site := rig.Loopback(t, rig.HTML(article("Large", folded+"<p>The last line.</p>")))
	for _, flag := range []string{"--full", "--render"} {
		page := chrome.Read(t, site, flag, "--max-chars", "0")
		if got := strings.Count(page.Markdown, "🙂"); got != 900_000 || !strings.Contains(page.Markdown, "The last line.") {
			t.Errorf("%s kept %d of 900000 characters", flag, got)
		}
	}
}

func TestARequestLargerThanChromesLimitReachesTheExtension(t *testing.T) {
	rig.NotInFirefox(t, "its request is an address of over 1 MiB, which Firefox does not take for one")
	call := rig.Shared(t).Command(t.Context(), "call", "visit_page", "-")
	site := rig.Loopback(t, rig.HTML(article("Reached", "")))
	call.Stdin = strings.NewReader(`{"url": "` + site + "/#" + strings.Repeat("a/", 700_000) + `"}`)
	out, err := call.CombinedOutput()
	if err != nil {
		t.Errorf("%v: %.300s", err, out)
	}
	rig.Contains(t, string(out), "# Reached")
}
