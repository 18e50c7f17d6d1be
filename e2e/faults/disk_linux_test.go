package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"tabwire/e2e/rig"
)

// A limit of zero on the size of files makes every write fail, as a full disk does, and needs no mount.

func TestAFullDiskFailsOnlyWhatNeedsIt(t *testing.T) {
	chrome := rig.Shared(t)
	site := rig.Loopback(t, rig.HTML(page("Long")+strings.Repeat(`<p><a href="/x">One link among very many others</a></p>`, 2000)))
	chrome.OK(t, "browser", "open", site)
	defer chrome.OK(t, "browser", "close")

	pid := chrome.Hosts()[0].PID
	var usual unix.Rlimit
	if err := unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &usual); err != nil {
		t.Fatal(err)
	}
	limit := func(size uint64) {
		if err := unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: usual.Max}, nil); err != nil {
			t.Fatal(err)
		}
	}
	limit(0)
	defer limit(usual.Cur)
	rig.Contains(t, chrome.Read(t, site).Title, "Long")
	rig.Contains(t, chrome.OK(t, "browser", "get", "title"), "Long")
	// It is the client that writes a spill file.
	spilling := exec.Command("sh", "-c", `ulimit -f 0; exec "$0" browser snapshot --json`, rig.Binary())
	spilling.Env, spilling.Dir = chrome.Env, chrome.Dir
	if out, err := spilling.CombinedOutput(); err == nil || !strings.Contains(string(out), `"code":"too_large"`) {
		t.Errorf("a snapshot that cannot be saved gave %v: %.300s", err, out)
	}
	limit(usual.Cur)
	rig.Contains(t, chrome.OK(t, "browser", "snapshot"), "Full snapshot path")
}

func TestAFullDiskLeavesTheSettingsWhole(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	cli.OK(t, "config", "set", "read.maxChars", "123")
	full := exec.Command("sh", "-c", `ulimit -f 0; exec "$0" config set read.maxChars 456`, rig.Binary())
	full.Env = cli.Env
	if out, err := full.CombinedOutput(); err == nil {
		t.Errorf("saving on a full disk succeeded: %s", out)
	}
	saved, err := os.ReadFile(filepath.Join(cli.Home, "config.json"))
	if err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, string(saved), "123", `"version"`)
}
