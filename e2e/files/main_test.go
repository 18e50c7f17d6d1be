package files

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// The tests that restart the extension or its host, or look into the download folder, are not parallel.
func TestMain(m *testing.M) { rig.Main(m) }

// agent is one agent session at the command line, in a folder of its own.
type agent struct {
	*testing.T
	chrome *rig.Chrome
	cli    *rig.CLI
}

func newAgent(t *testing.T, chrome *rig.Chrome, env ...string) *agent {
	a := &agent{t, chrome, chrome.With(append(env, "TABWIRE_SESSION="+t.Name())...)}
	a.cli.Dir = t.TempDir()
	t.Cleanup(func() { a.cli.Run(t, "browser", "close") })
	return a
}

func onPage(t *testing.T, html string) *agent {
	t.Helper()
	return onSite(t, rig.Paths{"/": page(html)})
}

func onSite(t *testing.T, site rig.Paths) *agent {
	t.Helper()
	a := newAgent(t, rig.Shared(t))
	a.ok("open", rig.Loopback(t, site))
	return a
}

// page has an icon, so that the browser adds no request and no complaint of its own.
func page(html string) http.HandlerFunc {
	return rig.HTML(`<!doctype html><title>Page</title><link rel=icon href="data:,">` + html)
}

func (a *agent) ok(args ...string) string {
	a.Helper()
	out := a.cli.OK(a.T, append([]string{"browser"}, args...)...)
	a.Logf("%.200q\n%.1500s", args, out)
	return out
}

// is checks the whole output of a command.
func (a *agent) is(want string, args ...string) {
	a.Helper()
	if got := a.ok(args...); got != want {
		a.Errorf("%q printed:\n%s\nwant:\n%s", args, got, want)
	}
}

// says checks a part of the output, and returns all of it.
func (a *agent) says(part string, args ...string) string {
	a.Helper()
	out := a.ok(args...)
	rig.Contains(a.T, out, part)
	return out
}

// fails checks the envelope of a command that must fail.
func (a *agent) fails(code, words string, args ...string) {
	a.Helper()
	out := a.cli.Run(a.T, append([]string{"browser", "--json"}, args...)...)
	var envelope struct{ Error, Code string }
	err := json.Unmarshal([]byte(out.Stdout), &envelope)
	a.Logf("%.200q\n✗ %s", args, envelope.Error)
	if err != nil || out.Status != 1 || envelope.Code != code || !strings.Contains(envelope.Error, words) {
		a.Errorf("%q gave %s%s\nwant %s with %q", args, out.Stdout, out.Stderr, code, words)
	}
}

type artifact struct {
	Kind, Path, RequestedPath, AbsolutePath, Status, Cwd, Session string
	Exists                                                        bool
	SizeBytes                                                     int
}

// toolResult is what a model and its client get.
type toolResult struct {
	rig.Answer
	Details struct {
		Artifacts                     []artifact
		FullOutputPath, SavedFilePath string
		ArtifactManifest              struct{ Entries []artifact }
	}
}

// tool calls agent_browser, which must succeed.
func (a *agent) tool(sessionMode string, args ...string) (result toolResult) {
	a.Helper()
	arguments, err := json.Marshal(map[string]any{"args": args, "sessionMode": sessionMode})
	a.must(err)
	a.must(json.Unmarshal([]byte(a.cli.OK(a.T, "call", "agent_browser", string(arguments), "--json")), &result))
	a.Logf("%.200q\n%.1500s", args, result.Text)
	return result
}

func (a *agent) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a *agent) path(name string) string { return filepath.Join(a.cli.Dir, name) }

func (a *agent) write(name string, content []byte) {
	a.Helper()
	a.must(os.MkdirAll(filepath.Dir(a.path(name)), 0o700))
	a.must(os.WriteFile(a.path(name), content, 0o600))
}

// read takes a full path, or one within the agent's folder.
func (a *agent) read(name string) []byte {
	a.Helper()
	if !filepath.IsAbs(name) {
		name = a.path(name)
	}
	content, err := os.ReadFile(name)
	a.must(err)
	return content
}
