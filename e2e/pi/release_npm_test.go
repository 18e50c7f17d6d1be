//go:build release

package pi

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"tabwire/bridge/wire"
	"tabwire/e2e/rig"
)

// TestReleaseFromNpm packs the checkout for this platform, unless TABWIRE_TEST_DIST names what `make dist` has packed.
func TestReleaseFromNpm(t *testing.T) {
	packed := os.Getenv("TABWIRE_TEST_DIST")
	if packed == "" {
		packed = t.TempDir()
		shell(t, &rig.CLI{Dir: rig.Root(), Env: append(os.Environ(), "OUT="+packed)},
			`CGO_ENABLED=0 go run -trimpath ./install/dist -o "$OUT" `+runtime.GOOS+"/"+runtime.GOARCH)
	}
	address := registry(t, packed)

	t.Run("npx", func(t *testing.T) {
		n := newNpmUser(t, address)
		rig.Contains(t, shell(t, n.cli, `npx -y tabwire install; rm -r "$npm_config_cache"`), "Load unpacked", "To run tabwire by name")
		n.searchesAndReads()
	})

	t.Run("Pi", func(t *testing.T) {
		n := newNpmUser(t, address)
		shell(t, n.cli.With("PI_OFFLINE="), "pi install npm:tabwire")
		pi := (&installation{cli: n.cli.With("TABWIRE_BROWSER=none"), model: n.model, dir: n.dir, patience: n.patience}).start(t)
		page := rig.Loopback(t, article("Read before any setup."))
		rig.Contains(t, pi.use("visit_page", map[string]any{"url": page + "/heron"}).text(), "Read before any setup.")
		// What an earlier version left must not be what setup installs.
		shell(t, n.cli, `mkdir -p .tabwire/bin; printf '#!/bin/sh\nexit 1\n' >.tabwire/bin/tabwire; chmod +x .tabwire/bin/tabwire`)
		rig.Contains(t, pi.types("/tabwire setup"), "Load unpacked")
		pi.quit()
		n.searchesAndReads()
	})

	t.Run("launcher", func(t *testing.T) {
		n := newNpmUser(t, address)
		const launcher = "global/bin/tabwire"
		shell(t, n.cli, "npm install -g --prefix global tabwire")
		rig.Contains(t, shell(t, n.cli, launcher+" --version"), wire.Version)

		// A script in the program's place shows what reaches it.
		program := shell(t, n.cli, "ls global/lib/node_modules/tabwire/node_modules/@tabwire/*/tabwire")
		become := func(script string) {
			if err := os.WriteFile(filepath.Join(n.cli.Dir, program), []byte("#!/bin/sh\n"+script), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		become(`cat; printf '<%s>' "$@"; echo oh >&2; exit 7`)
		rig.Contains(t, shell(t, n.cli, `echo in | `+launcher+` 'a b' '' '$x' 2>errors || echo " $?"; cat errors`), "in\n<a b><><$x> 7\noh")

		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			for script, want := range map[string]string{
				fmt.Sprintf("trap 'exit 9' %d; echo; while :; do sleep 0.1; done", signal): "exit status 9",
				"echo; exec sleep 60": "signal: " + signal.String(),
			} {
				become(script)
				if got := signalled(t, n.cli, launcher, signal); got != want {
					t.Errorf("after %v, %q ended with %s, want %s", signal, script, got, want)
				}
			}
		}

		rig.Contains(t, shell(t, n.cli, "chmod -x "+program+"; "+launcher+` || echo "status $?"`), "Cannot run", "status 1")
		rig.Contains(t, shell(t, n.cli, "npm install --prefix bare --omit=optional tabwire; bare/node_modules/.bin/tabwire || echo \"status $?\""),
			"The package @tabwire/"+runtime.GOOS, "--include=optional", "status 1")
	})
}

// signalled sends a signal once the program has printed a line, and returns how it ended.
func signalled(t *testing.T, cli *rig.CLI, program string, signal syscall.Signal) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), filepath.Join(cli.Dir, program))
	command.Env = cli.Env
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(output).Scan()
	_ = command.Process.Signal(signal) // how it ended tells of both
	_ = command.Wait()
	return command.ProcessState.String()
}

// newNpmUser has every program of this machine but those that could build tabwire.
func newNpmUser(t *testing.T, registry string) *newcomer {
	n := newNewcomer(t)
	programs := filepath.Join(n.cli.Dir, "programs")
	for _, folder := range filepath.SplitList(shell(t, n.cli, `echo "$PATH"`)) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if !slices.Contains([]string{"go", "make", "cc", "gcc", "tabwire"}, entry.Name()) {
				_ = os.Symlink(filepath.Join(folder, entry.Name()), filepath.Join(programs, entry.Name())) // the first of a name wins
			}
		}
	}
	n.cli = n.cli.With("PATH="+programs, "npm_config_registry="+registry, "npm_config_cache="+filepath.Join(n.cli.Dir, ".cache", "npm"),
		"npm_config_update_notifier=false", "npm_config_audit=false")
	shell(t, n.cli, "! command -v go")
	return n
}
