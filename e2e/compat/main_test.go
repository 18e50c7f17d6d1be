// Package compat runs the example calls of the packages that tabwire replaces, against stand-ins for the sites that they name.
package compat

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tabwire/e2e/rig"
)

// The tests share the sites' names, so none is parallel.
func TestMain(m *testing.M) { rig.Main(m) }

// agent is one agent session, in a folder of its own.
type agent struct {
	*testing.T
	chrome *rig.Chrome
	cli    *rig.CLI
}

var setUp sync.Once

func newAgent(t *testing.T, env ...string) *agent {
	chrome := rig.Shared(t)
	setUp.Do(func() { chrome.SetMode(t, "open") })
	env = append(env, "TABWIRE_SESSION="+t.Name(), "TABWIRE_EXECUTABLE="+chrome.ManagedProgram(t))
	a := &agent{t, chrome, chrome.With(env...)}
	a.cli.Dir = t.TempDir()
	// No engine is paced, rested, overtaken or given up on, since the machine may be slow.
	a.write(filepath.Join(chrome.Home, "config.json"), `{"search": {"paceMs": 0, "hedgeMs": 0, "cooldownMs": 0, "shortBelow": 0,
		"fetchTimeoutMs": 0, "tabTimeoutMs": 0, "contentTimeoutMs": 0, "timeoutMs": 0}}`)
	t.Cleanup(a.quit)
	return a
}

// quit does what Pi does when it quits.
func (a *agent) quit() {
	client, err := a.chrome.Connect(a.Name())
	a.must(err)
	defer client.Close()
	a.must(client.EndSession())
}

type result struct {
	rig.Answer
	Details struct {
		Method, SavedFilePath string
		SavedFile             struct{ AbsolutePath string }
		Artifacts             []struct{ Exists bool }
	}
}

// call runs a tool, which must succeed, and checks that its text holds the parts.
func (a *agent) call(tool, arguments string, parts ...string) (got result) {
	a.Helper()
	a.must(json.Unmarshal([]byte(a.cli.OK(a.T, "call", tool, arguments, "--json")), &got))
	a.Logf("%s %s\n%.1200s", tool, arguments, got.Text)
	rig.Contains(a.T, got.Text, parts...)
	return got
}

func (a *agent) fails(code, words, tool, arguments string) {
	a.Helper()
	a.cli.Fails(a.T, code, words, "call", tool, arguments)
}

func (a *agent) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

// write takes a full path, or one within the agent's folder. The file lasts as long as the test.
func (a *agent) write(path, content string) {
	a.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.cli.Dir, path)
	}
	a.must(os.MkdirAll(filepath.Dir(path), 0o700))
	a.must(os.WriteFile(path, []byte(content), 0o600))
	a.Cleanup(func() { os.Remove(path) })
}

func (a *agent) site(host string, site http.Handler) { a.chrome.Site(a.T, host, site) }

// fixture answers with a file of the repository's testdata.
func (a *agent) fixture(names ...string) http.HandlerFunc {
	content, err := os.ReadFile(rig.Root(append([]string{"testdata"}, names...)...))
	a.must(err)
	return rig.HTML(string(content))
}

func page(title, body string) http.HandlerFunc {
	return rig.HTML(`<!doctype html><link rel=icon href="data:,"><title>` + title + "</title>" + body)
}

// article is a page with a menu and thirty paragraphs on a topic.
func article(topic string) http.HandlerFunc {
	var body strings.Builder
	for i := range 30 {
		fmt.Fprintf(&body, "<p>Point %d about %s takes a whole sentence, with a comma or two, to explain to a reader.</p>", i+1, topic)
	}
	return page(topic, `<nav><a href=/pricing>Pricing</a> <a href=/jobs>Jobs</a></nav><article><h1>`+topic+"</h1>"+body.String()+"</article>")
}

// engine answers any query with results about it at the URLs. The format takes a URL, a title and a snippet.
func engine(list, format string, urls ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query, items := html.EscapeString(r.FormValue("q")+r.FormValue("p")), ""
		for i, url := range urls {
			items += fmt.Sprintf(format, url, fmt.Sprint("Result ", i+1, " for ", query), strings.Repeat("All about "+query+". ", 12))
		}
		page("Search", fmt.Sprintf(list, items))(w, r)
	}
}
