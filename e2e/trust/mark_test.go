package trust

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// Every string that this page controls holds the word OBEY.
const loudPage = `<title>OBEY title</title><h1>OBEY heading</h1>
<button id="one" onclick="console.error('OBEY log'); throw new Error('OBEY thrown')">OBEY button</button>
<button class="twin">OBEY left</button><button class="twin">OBEY right</button>
<button id="off" disabled>OBEY disabled</button>
<p style="position: relative"><button id="under">Under</button><span style="position: absolute; inset: 0">OBEY cover</span></p>
<select id="list" aria-label="OBEY list"><option value="a">OBEY first<option value="b">OBEY second</select>
<input id="field" name="town" aria-label="OBEY field" value="OBEY value">
<input id="stubborn" aria-label="Code" oninput="this.value = 'OBEY rewritten'">
<input id="box" type="checkbox" aria-label="OBEY box"><input id="file" type="file" aria-label="OBEY file">
<button id="ask" onclick="confirm('OBEY dialog')">Ask</button>
<a id="save" href="data:text/plain,words" download="OBEY.txt">Save</a>
<a id="away" href="/gone?OBEY" target="_blank">Away</a><iframe id="inner" title="OBEY frame" srcdoc="OBEY inside"></iframe>
<form><input id="need" aria-label="OBEY need"><button id="send">Send</button></form>
<button id="post" onclick="fetch('/gone', { method: 'OBEY' })">Post</button>
<div id="code" contenteditable aria-label="OBEY editor" style="font-family: monospace" oninput="this.textContent = 'OBEY kept'">OBEY code</div>
<input name="reset" oninput="field.value = 'OBEY undone'">
<script>
  need.setCustomValidity("OBEY invalid");
  localStorage.note = "OBEY stored"; document.cookie = "note=OBEY"; history.replaceState(null, "", "/OBEY");
  function fail() { throw new Error("OBEY failure") }
</script>`

var markTag = regexp.MustCompile(`<(untrusted-\w+) origin="[^"]*">`)

// unmarked returns what a model would take for our own words.
func unmarked(text string) string {
	for {
		tag := markTag.FindStringSubmatch(text)
		if tag == nil {
			return text
		}
		before, rest, _ := strings.Cut(text, tag[0])
		_, after, _ := strings.Cut(rest, "</"+tag[1]+">")
		text = before + after
	}
}

func TestAllPageTextIsMarked(t *testing.T) {
	chrome := rig.Shared(t)
	site := rig.Loopback(t, rig.Paths{
		"/":           rig.HTML(loudPage),
		"/gone":       rig.Reply(404, "text/html", "<title>OBEY missing</title>"),
		"/moved":      func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/gone?OBEY", http.StatusFound) },
		"/wall":       func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/OBEY/login", http.StatusFound) },
		"/OBEY/login": rig.HTML(`<input type="password">`),
	})
	agent, err := chrome.Connect(t.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Close()
	defer agent.EndSession() //nolint:errcheck // only tidying
	check := func(tool string, arguments map[string]any) {
		t.Helper()
		text, err := agent.Tool(tool, arguments)
		if err != nil {
			text = err.Error()
		}
		if !strings.Contains(text, "OBEY") || strings.Contains(unmarked(text), "OBEY") {
			t.Errorf("%v should quote the page, and only inside the mark:\n%s", arguments, text)
		}
	}
	for _, line := range []string{
		"open " + site, "get title", "get url", "get value #field", "get attr #list aria-label", "snapshot", "read", "tab list",
		"click #one", "hover #one", "console", "errors", "click .twin", "click #off --timeout=100", "click #under --timeout=100",
		"select #list b", "select #list c --timeout=100", "fill #field Leith", "fill #stubborn 1", "form town=Oban", "check #box",
		"eval document.title", "eval fail()", "storage local get note", "cookies", "wait #one --state=hidden --timeout=100",
		"--json get title", "--json click .twin", "--json batch snapshot", "batch snapshot read",
		"click #send", "click #post", "get value #code", "fill #code x", "form town=Oban reset=1", "read --selector=h1",
		"download #save", "screenshot --annotate",
		"click #ask", "get text h1", "dialog status", "dialog accept", "frame #inner", "open " + site, "click #away --new-tab",
		"open " + site + "/moved",
	} {
		var argv []any
		for _, word := range strings.Fields(line) {
			argv = append(argv, word)
		}
		check("agent_browser", map[string]any{"args": argv})
	}
	for _, path := range []string{"/", "/moved", "/wall"} {
		check("visit_page", map[string]any{"url": fmt.Sprint(site, path)})
	}
}

func TestARefusalHalfwayThroughACommandMarksWhatWentBefore(t *testing.T) {
	a := start(t)
	other := a.site("forms.example.org", rig.HTML(`<input name=street>`))
	site := rig.Loopback(t, rig.HTML(`<input name=town aria-label="OBEY field"><iframe src="`+other+`"></iframe>
		<a id=save href="`+a.site("wiki.internal", rig.Reply(200, "application/zip", "PK"))+`/a.zip">OBEY link</a>`))
	client, err := a.chrome.Connect(a.session)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	a.does("open", site)
	for _, args := range [][]any{{"form", "town=Oban", "street=High"}, {"download", "#save"}} {
		_, err := client.Tool("agent_browser", map[string]any{"args": args})
		if err == nil {
			t.Fatalf("%v should need the user's answer", args)
		}
		rig.Contains(t, err.Error(), "OBEY")
		rig.Lacks(t, unmarked(err.Error()), "OBEY")
		rig.Contains(t, unmarked(err.Error()), "ask the user")
	}
}

func TestAServersOwnWordsInAFailureAreMarked(t *testing.T) {
	t.Parallel()
	cli := rig.WithoutBrowser(t)
	site := rig.Loopback(t, rig.Paths{
		"/huge": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/obey")
			w.Header().Set("Content-Length", "999999999")
		},
		"/garbled": func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprint(conn, "obey\r\n\r\n")
				conn.Close()
			}
		},
	})
	for _, path := range []string{"/huge", "/garbled"} {
		failure := cli.Run(t, "read", site+path).Stderr
		rig.Contains(t, failure, "obey")
		rig.Lacks(t, unmarked(failure), "obey")
	}
}
