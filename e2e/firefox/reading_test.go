//go:build firefox

package firefox

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

func TestOperatingIsRefusedAndTheWaysOutWork(t *testing.T) {
	firefox := rig.Shared(t)
	var orders atomic.Int32
	site := rig.Loopback(t, rig.Paths{
		"/":      rig.HTML(`<title>Shop</title><p>Rope is in stock.<form method=post action=/order><button>Order</button></form>`),
		"/order": func(w http.ResponseWriter, r *http.Request) { orders.Add(1); rig.HTML("Thanks")(w, r) },
	})
	for _, step := range [][]string{{"open", site}, {"click", "Order"}, {"fill", "input", "a"}, {"snapshot"}, {"eval", "1"}, {"read"}, {"screenshot"}, {"tab", "list"}} {
		// Not through Run, which would end the test at this refusal.
		out, err := firefox.Command(t.Context(), append([]string{"browser", "--json"}, step...)...).Output()
		if err == nil {
			t.Errorf("%q succeeded", step)
		}
		rig.Contains(t, string(out), `"unsupported"`, "Firefox gives an extension no trusted input", "--fresh", "Chromium browser")
	}
	rig.Contains(t, firefox.OK(t, "browser", "read", site), "Rope is in stock.")
	firefox.OK(t, "browser", "close")

	fresh := firefox.With("TABWIRE_EXECUTABLE=" + firefox.ManagedProgram(t))
	fresh.OK(t, "browser", "open", site, "--fresh")
	fresh.OK(t, "browser", "click", "Order")
	fresh.OK(t, "browser", "close")
	if orders.Load() != 1 {
		t.Errorf("the server had %d orders, want the one from Chromium", orders.Load())
	}
}

func TestASummaryIsOfThePageAsFirefoxDrewIt(t *testing.T) {
	firefox := rig.Shared(t)
	site := firefox.Site(t, "drawn.test", rig.HTML(`<title>Tides</title><main></main><script>
		document.querySelector("main").innerHTML = ("<p>High water is at " + 6 * 7 + " past nine, and the ferry leaves soon after.</p>").repeat(200)</script>`))
	model := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked, _ := io.ReadAll(r.Body)
		digest := map[bool]string{true: "It saw the tide.", false: "It saw nothing."}[strings.Contains(string(asked), "at 42 past nine")]
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": digest}}}})
	}))
	cli := firefox.With("TABWIRE_SUMMARY_BASE_URL="+model, "TABWIRE_SUMMARY_MODEL=brief")
	rig.Contains(t, cli.OK(t, "read", site, "--summary"), "It saw the tide.")
}

func TestAReadLeavesTheUsersOwnVisitAsItWouldBe(t *testing.T) {
	firefox := rig.Shared(t)
	site := firefox.Site(t, "kept.test", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		// A sandbox forbids the assignment.
		_, _ = io.WriteString(w, `<!doctype html><p id=out></p><script>
			try { document.domain = document.domain; out.append("Free") } catch { out.append("Sandboxed") }
			addEventListener("beforeunload", (event) => event.preventDefault())</script>`)
	}))
	rig.Contains(t, firefox.Read(t, site, "--render").Markdown, "Sandboxed")
	rig.Eventually(t, "the tab is closed", func() bool { return len(firefox.WebTabs(t)) == 0 })
	firefox.Visit(t, site).Shows("Free")
}

func TestWhatFramesAndTimersDrawIsRead(t *testing.T) {
	firefox := rig.Shared(t)
	// At a hidden tab's one frame and one timer a second, this would take a minute.
	site := rig.Loopback(t, rig.HTML(`<title>Slow</title><main id=out></main><script>
		const go = (left) => left ? requestAnimationFrame(() => setTimeout(go, 0, left - 1)) : out.append("All thirty steps are done.");
		go(30)</script>`))
	rig.Eventually(t, "a read has the text", func() bool {
		return strings.Contains(firefox.JSON(t, "read", site, "--render").Markdown, "All thirty steps are done.")
	})
}

func TestAManagedFirefoxKeepsLoginsAndAsksNobodyElse(t *testing.T) {
	cli, err := rig.NewCLI("auto")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cli.Close)
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		t.Fatal(err)
	}
	programs := t.TempDir()
	script(t, programs, "firefox-esr", "exec "+program+` "$@"`)
	proxy := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("Firefox asked for %s", r.Host)
		w.WriteHeader(http.StatusBadGateway)
	}))
	cli = cli.With("PATH="+programs, "HTTP_PROXY="+proxy, "HTTPS_PROXY="+proxy, "http_proxy="+proxy, "https_proxy="+proxy)
	site := rig.Loopback(t, rig.Paths{
		"/login": rig.HTML(`<p>Welcome<script>document.cookie = "user=ada; max-age=3600"</script>`),
		"/me":    rig.HTML(`<p><script>document.write(document.cookie, " ", navigator.userAgent, " automated=", navigator.webdriver)</script>`),
	})

	cli.Read(t, site+"/login", "--render")
	out, _ := cli.Command(t.Context(), "browser", "open", site, "--fresh").CombinedOutput()
	rig.Contains(t, string(out), "must be Chrome", "none was found")
	rig.Contains(t, cli.OK(t, "browser", "read", site+"/login"), "Welcome")
	cli.OK(t, "stop")
	if hosts := cli.JSON(t, "status").Browsers; len(hosts) > 0 {
		t.Fatalf("after stop, the hosts are %+v", hosts)
	}

	if left, _ := filepath.Glob(filepath.Join(cli.Dir, ".mozilla", "native-messaging-hosts", "*")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}

	// The old setting chooses Firefox although there is a Chromium.
	script(t, programs, "chromium", "exit 1")
	write(t, filepath.Join(cli.Dir, ".pi", "free-web-search.json"), `{"preferredBrowser": "firefox"}`)
	rig.Contains(t, cli.Read(t, site+"/me", "--render").Markdown, "user=ada", "Firefox/", "automated=false")
	cli.OK(t, "stop")

	release := script(t, t.TempDir(), "firefox", "echo Mozilla Firefox 160.0.1")
	cli.With("TABWIRE_EXECUTABLE="+release).Fails(t, "no_browser", "Only Firefox ESR, Developer Edition and Nightly", "up")
	old := script(t, t.TempDir(), "firefox-esr", "echo Mozilla Firefox 140.3.0esr")
	cli.With("TABWIRE_EXECUTABLE="+old).Fails(t, "no_browser", "153 or later", "up")
}

func script(t *testing.T, folder, name, line string) string {
	path := filepath.Join(folder, name)
	write(t, path, "#!/bin/sh\n"+line+"\n")
	return path
}

func write(t *testing.T, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}
