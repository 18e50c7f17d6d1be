package compat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

func TestAgentBrowserCallShapes(t *testing.T) {
	a := newAgent(t)
	a.site("example.com", rig.Paths{"/": page("Example", "<h1>Example</h1><a href=/more>More</a>"), "/more": page("More", "<h1>More words</h1>")})
	a.call("agent_browser", `{"args": ["--help"]}`, "snapshot", "wait")
	a.call("agent_browser", `{"args": ["--version"]}`, "tabwire")
	if tabs := a.chrome.WebTabs(t); len(tabs) > 0 {
		t.Errorf("help opened %v", tabs)
	}

	a.call("agent_browser", `{"args": ["open", "https://example.com"]}`, "✓ Example")
	a.call("agent_browser", `{"args": ["snapshot", "-i"]}`, `- heading "Example" [level=1, ref=e1]`, `- link "More" [ref=e2]`)
	a.call("agent_browser", `{"args": ["click", "@e2"]}`, "https://example.com/more")
	a.call("agent_browser", `{"args": ["snapshot", "-i"]}`, `heading "More words"`)
	a.call("agent_browser", `{"args": ["batch"], "stdin": "[[\"open\",\"https://example.com\"],[\"snapshot\",\"-i\"]]"}`, "✓ Example", `link "More"`)
	a.call("agent_browser", `{"args": ["eval", "--stdin"], "stdin": "document.title"}`, `"Example"`)
	a.fails("bad_input", "reads no stdin", "agent_browser", `{"args": ["snapshot"], "stdin": "x"}`)
	a.call("agent_browser", `{"args": ["get", "title", "--json"]}`, "<untrusted-", `"title":"Example"`)
	if text := a.call("agent_browser", `{"args": ["get", "title", "--json", "--content-boundaries=false"]}`, `"title":"Example"`).Text; !json.Valid([]byte(text)) {
		t.Errorf("not JSON: %s", text)
	}
	a.call("agent_browser", `{"args": ["screenshot", ".dogfood/home.png"]}`, filepath.Join(a.cli.Dir, ".dogfood", "home.png"))

	a.call("agent_browser", `{"args": ["--session", "auth-flow", "open", "https://example.com/more"]}`)
	a.call("agent_browser", `{"args": ["--session", "auth-flow", "get", "title"]}`, "More")
	a.call("agent_browser", `{"args": ["get", "title"]}`, "Example")
}

func TestAgentBrowserDownloads(t *testing.T) {
	a := newAgent(t)
	a.site("example.com", rig.Paths{
		"/": page("Reports", `<a href=/report>Report</a><button onclick="setTimeout(() => location = '/report', 300)">Export</button>`),
		"/report": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Disposition", "attachment")
			rig.Reply(http.StatusOK, "text/csv", "a,b")(w, r)
		},
	})
	saves := func(name, arguments string) {
		t.Helper()
		path := filepath.Join(a.cli.Dir, name)
		details := a.call("agent_browser", fmt.Sprintf(arguments, path), path+" (3 bytes)").Details
		content, err := os.ReadFile(path)
		if string(content) != "a,b" || details.SavedFilePath != path || details.SavedFile.AbsolutePath != path || fmt.Sprint(details.Artifacts) != "[{true}]" {
			t.Errorf("%s holds %q (%v), with the details %+v", name, content, err, details)
		}
	}
	a.call("agent_browser", `{"args": ["open", "https://example.com"]}`)
	snapshot := a.call("agent_browser", `{"args": ["snapshot", "-i"]}`)
	export := rig.RefIn(t, snapshot.Text, `"Export"`)

	saves("first.csv", `{"args": ["download", "`+rig.RefIn(t, snapshot.Text, `"Report"`)+`", "%s"]}`)
	a.call("agent_browser", `{"args": ["click", "`+export+`"]}`)
	saves("report.csv", `{"args": ["wait", "--download", "%s"]}`)
	saves("batch.csv", `{"args": ["batch"], "stdin": "[[\"click\",\"`+export+`\"],[\"wait\",\"--download\",\"%s\"]]"}`)
}

func TestAgentBrowserReturnsToTheUsersProfile(t *testing.T) {
	a := newAgent(t)
	a.site("example.com", rig.Paths{
		"/login":   page("In", `<script>localStorage.user = "Ada"</script>`),
		"/account": page("", `<script>document.title = localStorage.user ?? "Nobody"</script>`),
	})
	a.call("agent_browser", `{"args": ["open", "https://example.com/login"]}`)
	a.call("agent_browser", `{"args": ["open", "https://example.com/account"], "sessionMode": "fresh"}`, "✓ Nobody")
	a.call("agent_browser", `{"args": ["--session", "auth-flow", "--profile", "Default", "open", "https://example.com/account"]}`, "✓ Ada")
	a.call("agent_browser", `{"args": ["--session", "auth-flow", "get", "title"]}`, "Ada")
	a.call("agent_browser", `{"args": ["get", "title"]}`, "Nobody")

	a.call("agent_browser", `{"args": ["--profile", "Default", "open", "https://example.com/account"], "sessionMode": "fresh"}`, "✓ Ada")
	a.call("agent_browser", `{"args": ["get", "title"], "sessionMode": "auto"}`, "Ada")
	a.fails("unsupported", "--cdp", "agent_browser", `{"args": ["--cdp", "9222", "open", "https://example.com"], "sessionMode": "fresh"}`)
}
