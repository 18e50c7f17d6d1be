package files

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

// The tests that restart the extension or its host, or look into the download folder, are not parallel.
func TestMain(m *testing.M) { rig.Main(m) }

// agent is one agent session at the command line, in a folder of its own.
type agent struct {
	*rig.Operator
	chrome *rig.Chrome
}

func newAgent(t *testing.T, chrome *rig.Chrome, env ...string) *agent {
	cli := chrome.With(append(env, "TABWIRE_SESSION="+t.Name())...)
	cli.Dir = t.TempDir()
	return &agent{rig.NewOperator(t, cli), chrome}
}

func onPage(t *testing.T, html string) *agent {
	t.Helper()
	return onSite(t, rig.Paths{"/": page(html)})
}

func onSite(t *testing.T, site rig.Paths) *agent {
	t.Helper()
	a := newAgent(t, rig.Shared(t))
	a.OK("open", rig.Loopback(t, site))
	return a
}

// page has an icon, so that the browser adds no request and no complaint of its own.
func page(html string) http.HandlerFunc {
	return rig.HTML(`<!doctype html><title>Page</title><link rel=icon href="data:,">` + html)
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
	a.must(json.Unmarshal([]byte(a.CLI.OK(a.T, "call", "agent_browser", string(arguments), "--json")), &result))
	a.Logf("%.200q\n%.1500s", args, result.Text)
	return result
}

func (a *agent) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a *agent) path(name string) string { return filepath.Join(a.CLI.Dir, name) }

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
