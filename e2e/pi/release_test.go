//go:build release

// These checks install the committed state as a user would, in a scratch home. `make check-release` runs them.

package pi

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"tabwire/bridge/home"
	"tabwire/e2e/rig"
)

// newcomer has Chromium and Pi, and has never had tabwire.
type newcomer struct {
	*installation
	t      *testing.T
	chrome *rig.Chrome
}

func newNewcomer(t *testing.T) *newcomer {
	chrome := rig.Own(t, rig.Options{})
	chrome.Quit()
	chrome.OK(t, "uninstall", "--purge")
	chrome.Home, chrome.Profile = filepath.Join(chrome.Dir, ".tabwire"), filepath.Join(chrome.Dir, ".config", "chromium")

	// Pi and the node that it needs, but nothing else of the checkout.
	programs := filepath.Join(chrome.Dir, "programs")
	err := errors.Join(os.Mkdir(programs, 0o700), os.Symlink(node, filepath.Join(programs, "node")),
		os.Symlink(rig.Root("node_modules", ".bin", "pi"), filepath.Join(programs, "pi")))
	if err != nil {
		t.Fatal(err)
	}
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool { return strings.HasPrefix(folder, rig.Root()) })
	chrome.Env = append(chrome.Env, "TABWIRE_HOME=", "PATH="+strings.Join(append([]string{programs}, path...), ":"))
	return &newcomer{install(t, chrome.CLI, []string{}...), t, chrome}
}

// building returns the environment for a build, which needs this machine's registry settings and gains from its caches.
func (n *newcomer) building(more ...string) *rig.CLI {
	env := slices.DeleteFunc(slices.Clone(n.cli.Env), func(entry string) bool { return strings.Contains(entry, "_PROXY=") })
	machine := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "MAKE") || strings.HasPrefix(entry, "XDG_") })
	for name, ask := range map[string]string{
		"GOENV": "go env GOENV", "GOCACHE": "go env GOCACHE", "GOMODCACHE": "go env GOMODCACHE",
		"npm_config_userconfig": "npm config get userconfig", "npm_config_cache": "npm config get cache",
	} {
		machine = append(machine, name+"="+shell(n.t, &rig.CLI{Env: os.Environ()}, ask))
	}
	return &rig.CLI{Dir: n.cli.Dir, Home: n.cli.Home, Env: slices.Concat(machine, env, more)}
}

// shell runs a script, in which $1 is the URL of this repository.
func shell(t *testing.T, cli *rig.CLI, script string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script, "sh", "file://"+rig.Root())
	command.Env, command.Dir = cli.Env, cli.Dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// searchesAndReads does the main job in Pi, and then uninstalls.
func (n *newcomer) searchesAndReads() {
	t := n.t
	if err := n.chrome.Launch(); err != nil {
		t.Fatal(err)
	}
	n.chrome.Site(t, "www.google.com", rig.HTML(googleResults))
	site := n.chrome.Site(t, "birds.test", article("Seen at dawn."))
	pi := n.start(t)
	rig.Contains(t, pi.use("search_web", map[string]any{"query": "herons"}).text(), site+"/heron")
	rig.Contains(t, pi.use("visit_page", map[string]any{"url": site + "/heron"}).text(), "Seen at dawn.")
	pi.quit()
	rig.Lacks(t, shell(t, n.cli, ".tabwire/bin/tabwire doctor"), "warn ", "fail ")

	shell(t, n.cli, ".tabwire/bin/tabwire uninstall")
	if left := shell(t, n.cli, `find . -path ./programs -prune -o -path ./.cache -prune -o -iname '*tabwire*' -print`); left != "" {
		t.Errorf("uninstall left:\n%s", left)
	}
	var settings struct{ Packages []string }
	if err := home.ReadJSON(filepath.Join(n.dir, "settings.json"), &settings); err != nil || strings.Contains(strings.Join(settings.Packages, " "), ".tabwire") {
		t.Errorf("Pi still lists %q (%v)", settings.Packages, err)
	}
}

func TestReleaseFromTheArchive(t *testing.T) {
	n := newNewcomer(t)
	shell(t, n.building(), `git clone -q "$1" source; cd source; make extension; go run ./install/dist -o ../download `+runtime.GOOS+"/"+runtime.GOARCH+`
		cd ..; rm -rf source`)
	shell(t, n.cli, `cd download; shasum -a 256 -c SHA256SUMS; tar xzf *.tar.gz; */tabwire install; cd ..; rm -rf download`)
	n.searchesAndReads()
}

func TestReleaseFromACloneWithMake(t *testing.T) {
	n := newNewcomer(t)
	rig.Contains(t, shell(t, n.building(), `git clone -q "$1" source; cd source; make run`), "Why there are two tides", "High water", "Route: tab")
	rig.Contains(t, shell(t, n.building("TABWIRE_BROWSER=none"), `cd source; echo 'Low at noon.' >'a&b(1).txt'; make run ARGS='read ./a&b(1).txt'`), "Low at noon.")
	rig.Contains(t, shell(t, n.building(), `cd source; make install; cd ..; rm -rf source`), "Load unpacked")
	n.searchesAndReads()
}

func TestReleaseFromAGitURLInPi(t *testing.T) {
	n := newNewcomer(t)
	// Pi takes no file: URL for a git source, so git itself turns this one into the repository's.
	const url = "https://git.invalid/team/tabwire"
	builder := n.building("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+rig.Root()+".insteadOf", "GIT_CONFIG_VALUE_0="+url, "PI_OFFLINE=")
	shell(t, builder, "pi install "+url)

	pi := (&installation{cli: builder.With("PI_OFFLINE=1"), model: n.model, dir: n.dir, patience: 15 * time.Minute}).start(t)
	rig.Contains(t, pi.types("/tabwire setup"), "Load unpacked")
	pi.quit()
	n.searchesAndReads()
}
