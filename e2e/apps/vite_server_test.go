//go:build apps

package apps

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// frameworks are the folders of testdata that hold the same small shop. Buying its teapot crashes.
var frameworks = []string{"react", "vue"}

// webApp is a test's own copy of a shop, which it may edit.
type webApp struct{ *server }

func copyWebApp(t *testing.T, framework string) webApp {
	t.Helper()
	return copyWebAppWith(t, framework, "web")
}

// copyWebAppWith takes its packages from one of the folders that install-web.sh fills.
func copyWebAppWith(t *testing.T, framework, folder string) webApp {
	t.Helper()
	w := webApp{newServer(t)}
	must(t, os.CopyFS(w.Dir, os.DirFS(filepath.Join("testdata", framework))))
	// Each package is linked by itself, so that Vite's cache in node_modules is this copy's own.
	packages, err := filepath.Glob(filepath.Join(*installed, folder, "node_modules", "[^.]*"))
	if err != nil || len(packages) == 0 {
		t.Fatalf("Vite is not in %s: run e2e/apps/install-web.sh", *installed)
	}
	must(t, os.Mkdir(filepath.Join(w.Dir, "node_modules"), 0o700))
	for _, path := range packages {
		must(t, os.Symlink(path, filepath.Join(w.Dir, "node_modules", filepath.Base(path))))
	}
	return w
}

// startVite serves the shop with Vite's development server.
func startVite(t *testing.T, framework string) webApp {
	t.Helper()
	w := copyWebApp(t, framework)
	w.serve(t, "dev")
	return w
}

func (w webApp) vite(args ...string) *exec.Cmd {
	command := w.Command("node", append([]string{"node_modules/vite/bin/vite.js"}, args...)...)
	command.Path = rig.Root("node_modules", ".bin", "node")
	return command
}

// serve runs `vite dev` or `vite preview`.
func (w webApp) serve(t *testing.T, mode string) {
	t.Helper()
	must(t, w.Start(w.vite(mode, "--host", "127.0.0.1", "--port", w.Port, "--strictPort"), "/"))
}

// open returns an agent in front of the drawn shop.
func (w webApp) open(t *testing.T) agent {
	t.Helper()
	a := newAgent(t)
	a.OK("open", w.URL)
	a.OK("wait", "--text", "Buy Teapot")
	return a
}

func (w webApp) source(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(w.Dir, file))
	must(t, err)
	return string(text)
}

// placeOf returns "file:line" for the first line of the file that holds the text.
func (w webApp) placeOf(t *testing.T, file, text string) string {
	t.Helper()
	before, _, found := strings.Cut(w.source(t, file), text)
	if !found {
		t.Fatalf("%s does not hold %q", file, text)
	}
	return fmt.Sprintf("%s:%d", file, strings.Count(before, "\n")+1)
}

// edit replaces the first occurrence of a text in a file, as a developer would.
func (w webApp) edit(t *testing.T, file, old, with string) {
	t.Helper()
	w.placeOf(t, file, old)
	must(t, os.WriteFile(filepath.Join(w.Dir, file), []byte(strings.Replace(w.source(t, file), old, with, 1)), 0o600))
}
