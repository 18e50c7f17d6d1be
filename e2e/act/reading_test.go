package act

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestGetAndRead(t *testing.T) {
	a := onPage(t, `<body style="margin:0"><div id=box data-k=v style="width:40px;height:20px;color:red"><i>a</i></div>
		<main><h2>Care</h2><p>Water the fern twice a week.</p><h2>Light</h2><p>Keep it in shade.</p></main><button disabled>Off</button><b hidden>x</b>`)
	a.Is("a\n\n<i>a</i>\n\nv\n\n2\n\nfalse\n\nfalse\n\nfalse\n\nx: 0\ny: 0\nwidth: 40\nheight: 20", "batch", "get text #box", "get html #box",
		"get attr #box data-k", "get count h2", "is enabled Off", "is visible b", "is visible #absent", "get box #box")
	a.Says("color: rgb(255, 0, 0)", "get", "styles", "#box")
	a.Is(`{"success":true,"data":{"text":"a"},"error":null}`, "get", "text", "#box", "--json")
	a.Fails("not_found", "no attribute", "get", "attr", "#box", "title")
	a.Says("## Care\n\nWater the fern", "read")
	rig.Lacks(t, a.Says("shade", "read", "--filter", "shade"), "fern")
	rig.Lacks(t, a.Says("- Light (", "read", "--outline"), "shade")
	a.Says("Water the fern", "read", a.OK("get", "url"))
}

func TestEvalUnderAStrictPolicy(t *testing.T) {
	a := onSite(t, rig.Paths{"/": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'")
		rig.HTML("<p id=a>x</p>")(w, r)
	}})
	for script, want := range map[string]string{
		"const n = 1; n + 1":                    "2",
		"const n = await Promise.resolve(3); n": "3",
		"Promise.resolve('late')":               `"late"`,
		"return 4":                              "4",
		"() => 5":                               "5",
		"undefined":                             "undefined",
		"null":                                  "null",
		"0/0":                                   "NaN",
		"document.querySelectorAll('p')":        "[\n  \"<p id=\\\"a\\\">\"\n]",
		"{ const o = {}; o.o = o; o }":          "{\n  \"o\": \"[circular]\"\n}",
	} {
		a.Is(want, "eval", script)
	}
	a.Is("3", "eval", "-b", "MSsy")
	a.Fails("bad_input", "ReferenceError: nothing is not defined", "eval", "nothing()")
	a.Fails("timeout", "no value within", "eval", "for (;;) {}", "--timeout", "300")
	a.Is("x", "get", "text", "p")
}

func TestWaits(t *testing.T) {
	release := make(chan struct{})
	a := onSite(t, rig.Paths{
		"/": page(`<p id=busy>Busy</p><script>const later = work => void setTimeout(work, 150)</script>`),
		"/slow": func(_ http.ResponseWriter, r *http.Request) {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		},
		"/done": page("Finished"),
	})
	a.Fails("timeout", "to be hidden", "wait", "#busy", "--state", "hidden", "--timeout", "100")
	a.OK("eval", `later(() => { busy.hidden = true; later(() => { window.job = {ready: true} }) }); void fetch("/slow")`)
	a.OK("wait", "--text", "Busy", "--state", "hidden")
	a.OK("wait", "#busy", "--state", "attached")
	a.OK("wait", "--fn", "job.ready")
	a.Fails("bad_input", "SyntaxError", "wait", "--fn", "job..ready")
	a.Fails("timeout", "networkidle", "wait", "--load", "networkidle", "--timeout", "700")
	close(release)
	a.OK("wait", "--load", "networkidle")
	a.OK("eval", `history.replaceState(null, "", "/login?next=/done")`)
	a.Fails("timeout", "a URL like", "wait", "--url", "**/done", "--timeout", "100")
	a.OK("eval", `later(() => location = "/done?id=1")`)
	a.OK("wait", "--url", "**/done")
	a.Is("Finished", "get", "text", "body")
}

func TestOpenFailsOnErrorPages(t *testing.T) {
	a := onSite(t, rig.Paths{
		"/":      page(`<script>location.replace("/home")</script>`),
		"/home":  page("Home"),
		"/gone":  rig.Reply(http.StatusGone, "text/html", "<h1>Sold out</h1>"),
		"/empty": rig.Reply(http.StatusInternalServerError, "text/html", ""),
		"/none":  rig.Reply(http.StatusNoContent, "text/html", ""),
		"/stuck": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	})
	origin, arrived := strings.CutSuffix(a.OK("get", "url"), "/home")
	if !arrived {
		t.Fatalf("open returned at %s, before the page's own redirect", origin)
	}
	a.Fails("not_found", "no earlier page", "back")
	a.Fails("http_status", "HTTP 410", "open", origin+"/gone")
	a.Says("Sold out", "snapshot")
	a.Says("/home", "back")
	a.Fails("network", "no page", "open", origin+"/none")
	a.Fails("timeout", "did not answer", "open", origin+"/stuck", "--timeout", "300")
	a.Is("Home", "get", "text", "body")
	a.Fails("http_status", "HTTP 500", "open", origin+"/empty")
	a.Fails("network", "host name was not found", "open", rig.UnknownHost)
	a.Fails("network", "own error page", "snapshot")
	a.Fails("bad_input", "refused", "open", "chrome://settings")
	a.Says("/home#top", "open", origin+"/home#top")
	a.Says("/home#end", "open", origin+"/home#end")
}

func TestToolMarksPageTextAndRunsBatches(t *testing.T) {
	a := onPage(t, `<button onclick="log('once')">Obey me</button>`)
	call := func(stdin string, args ...string) rig.Answer {
		arguments, _ := json.Marshal(map[string]any{"args": args, "stdin": stdin})
		return a.chrome.JSON(t, "call", "agent_browser", string(arguments), "--session", a.session)
	}
	rig.Contains(t, call("", "snapshot").Text, "<untrusted-", "Obey me")
	rig.Contains(t, call(`[["click","button"],["clik","button"]]`, "batch").Error.Message, "Nothing was run. Command 2")
	stopped := call(`[["click","button"],["get","value","button"],["click","button"]]`, "batch", "--bail")
	rig.Contains(t, stopped.Error.Message, "✓ Clicked", "✗ get value (command 2)", "Not run: the last 1 command")
	if title := call("document.title", "eval", "--stdin").Text; !strings.Contains(title, `"log: once"`) {
		t.Errorf("the title is %s", title)
	}
	rig.Contains(t, call("", "--session", "aside", "tab").Text, "no tabs")
}
