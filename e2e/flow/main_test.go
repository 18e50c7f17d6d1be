// Package flow records jobs in small apps, changes the apps, and replays them.
package flow

import (
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// agent is one agent session at the command line, where each command is a process of its own.
type agent struct {
	*rig.Operator
	dir string
}

func newAgent(t *testing.T) agent {
	t.Parallel()
	return agentIn(t, rig.Shared(t))
}

func agentIn(t *testing.T, chrome *rig.Chrome) agent {
	return agent{rig.NewOperator(t, chrome.CLI, "--session", t.Name()), t.TempDir()}
}

func (a agent) path(name string) string { return filepath.Join(a.dir, name) }

func (a agent) write(name, content string) string {
	a.Helper()
	if err := os.WriteFile(a.path(name), []byte(content), 0o600); err != nil {
		a.Fatal(err)
	}
	return a.path(name)
}

func (a agent) read(name string) string {
	a.Helper()
	content, err := os.ReadFile(a.path(name))
	if err != nil {
		a.Fatal(err)
	}
	return string(content)
}

// save saves the recording as job.json, and returns its path.
func (a agent) save(params ...string) string {
	a.Helper()
	args := []string{"flow", "save", a.path("job.json")}
	for _, param := range params {
		args = append(args, "--param", param)
	}
	a.OK(args...)
	a.Log(a.read("job.json"))
	return a.path("job.json")
}

// stops runs a command that must fail, and returns all that it printed.
func (a agent) stops(args ...string) string {
	a.Helper()
	out := a.Try(args...)
	a.Logf("%q\n%s%s", args, out.Stdout, out.Stderr)
	if out.Status == 0 {
		a.Fatalf("%q succeeded", args)
	}
	return out.Stdout + out.Stderr
}

// ref returns the ref on the first line of a new snapshot that holds all the parts.
func (a agent) ref(parts ...string) string {
	a.Helper()
	return a.Ref(a.OK("snapshot", "-i"), parts...)
}

// app is a site that keeps the writes that it is sent.
type app struct {
	URL string

	mu     sync.Mutex
	body   string
	writes []string
	// onWrite may answer a write itself, and says whether it did.
	onWrite func(w http.ResponseWriter, r *http.Request) bool
}

// newApp serves a page at /, in which CLASS is another class name at each load and send(text) writes.
// A form that is posted to /items leads to a new item's page.
func newApp(t *testing.T, body string, more rig.Paths) *app {
	a := &app{body: body}
	a.URL = strings.TrimSuffix(rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case more[r.URL.Path] != nil:
			more[r.URL.Path](w, r)
		case r.Method == http.MethodPost:
			a.takeWrite(w, r)
		case strings.HasPrefix(r.URL.Path, "/items/"):
			page(`<p role=status>Created item `+html.EscapeString(filepath.Base(r.URL.Path))+`</p>`)(w, r)
		default:
			a.mu.Lock()
			defer a.mu.Unlock()
			page(a.body)(w, r)
		}
	})), "/")
	return a
}

func page(body string) http.HandlerFunc {
	const head = `<!doctype html><meta charset=utf-8><title>App</title>
<script>const send = what => fetch("/do", {method: "POST", body: new URLSearchParams({what})})</script>`
	return rig.HTML(head + strings.ReplaceAll(body, "CLASS", fmt.Sprint("c", rand.Uint32())))
}

func (a *app) takeWrite(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	a.writes = append(a.writes, r.FormValue("what")+r.FormValue("more"))
	id, onWrite := 97+len(a.writes), a.onWrite
	a.mu.Unlock()
	if (onWrite == nil || !onWrite(w, r)) && r.URL.Path == "/items" {
		http.Redirect(w, r, fmt.Sprint("/items/", id), http.StatusSeeOther)
	}
}

func (a *app) show(body string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.body = body
}

func (a *app) answer(onWrite func(w http.ResponseWriter, r *http.Request) bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.onWrite = onWrite
}

// got checks the writes since it was last called.
func (a *app) got(t *testing.T, want ...string) {
	t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	if !slices.Equal(a.writes, want) {
		t.Errorf("the app got %q, want %q", a.writes, want)
	}
	a.writes = nil
}

const itemForm = `<form method=post action=/items class=CLASS><label>Title <input name=what required></label>
<label>Kind <select name=more><option value="">plain<option value="!">urgent</select></label><button class=CLASS>Create</button></form>`

// recordItem records creating an item, with the parameters title and kind.
func recordItem(a agent, site *app) string {
	a.OK("flow", "start")
	a.OK("batch", "open "+site.URL, "form 'Title=First thing' Kind=urgent", "click Create")
	site.got(a.T, "First thing!")
	return a.save("title=First thing", "kind=urgent")
}
