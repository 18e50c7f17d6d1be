package install_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/e2e/rig"
	"tabwire/install"
	"tabwire/webext"
)

// userBrowser is a Chromium on a user data folder, started as from a desktop icon: it knows nothing of TABWIRE_HOME.
type userBrowser struct {
	cli     *rig.CLI
	dataDir string
	process *exec.Cmd
}

// loadedExtension stands in for "Load unpacked", whose file dialog cannot be driven.
func loadedExtension(cli *rig.CLI) string {
	flags := "--headless --no-first-run --password-store=basic --load-extension=" + install.ShellWord(filepath.Join(cli.Home, "extension"))
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	return flags
}

func startUserBrowser(t *testing.T, cli *rig.CLI, dataDir string, flags ...string) *userBrowser {
	t.Helper()
	write(t, filepath.Join(dataDir, "Default", "Preferences"), `{"extensions":{"ui":{"developer_mode":true}}}`, 0o600)
	b := &userBrowser{cli: cli, dataDir: dataDir}
	b.process = exec.Command("sh", "-c", "exec chromium "+offline+" "+loadedExtension(cli)+" --user-data-dir="+install.ShellWord(dataDir)+` "$@" about:blank`, "sh")
	b.process.Args = append(b.process.Args, flags...)
	b.process.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + cli.Dir}
	before := len(hosts(cli))
	if err := b.process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.quit(t) })
	rig.Eventually(t, "the extension has connected", func() bool { return len(hosts(cli)) > before })
	return b
}

func (b *userBrowser) quit(t *testing.T) {
	if b.process.ProcessState != nil {
		return
	}
	before := len(hosts(b.cli))
	_ = b.process.Process.Signal(syscall.SIGINT)
	_ = b.process.Wait()
	rig.Eventually(t, "its host has gone", func() bool { return len(hosts(b.cli)) < max(before, 1) })
}

func hosts(cli *rig.CLI) []socket.Host { return must(socket.Discover(home.Dir(cli.Home))) }

func installInto(t *testing.T, cli *rig.CLI, name string) (dataDir string) {
	dataDir = filepath.Join(cli.Dir, name)
	cli.OK(t, "install", "--user-data-dir", dataDir, "--no-pi")
	return dataDir
}

func TestAClientIsNeverGivenAnotherProfile(t *testing.T) {
	t.Parallel()
	cli, site := newCLI(t, "everyday"), accounts(t)
	work := startUserBrowser(t, cli, installInto(t, cli, "work"))
	cli.Read(t, site+"/login?as=work")
	private := startUserBrowser(t, cli, installInto(t, cli, "private"))
	cli.Read(t, site+"/login?as=private", "--profile", "chromium-2")

	cli.Fails(t, "ambiguous", `"chromium", "chromium-2"`, "read", site+"/me")
	cli.Fails(t, "not_found", `"chromium", "chromium-2"`, "read", site+"/me", "--profile", "nobody")
	cli.Fails(t, "bad_input", "everyday", "read", site+"/me", "--profile", "chromium", "--browser", "headless")
	expectUser(t, cli, site, "work", "--profile", " Chromium ")
	expectUser(t, cli.With("TABWIRE_PROFILE=chromium-2"), site, "private")

	// That only one is open just now does not make it the one that was meant.
	work.quit(t)
	cli.Fails(t, "ambiguous", `"chromium" (closed)`, "read", site+"/me")
	cli.Fails(t, "no_browser", "not running", "read", site+"/me", "--profile", "chromium")

	// Nor does a folder that cannot be read mean that the extension has gone. A link to itself stops root too.
	if err := errors.Join(os.Rename(work.dataDir, work.dataDir+".away"), os.Symlink(work.dataDir, work.dataDir)); err != nil {
		t.Fatal(err)
	}
	cli.Fails(t, "ambiguous", `"chromium" (closed)`, "read", site+"/me", "--browser", "auto")
	cli.Fails(t, "no_browser", "may not read the browser's folder", "read", site+"/me", "--profile", "chromium", "--browser", "auto")
	if err := errors.Join(os.Remove(work.dataDir), os.Rename(work.dataDir+".away", work.dataDir)); err != nil {
		t.Fatal(err)
	}

	// Chrome deletes an extension's storage when the user removes it.
	if err := os.RemoveAll(filepath.Join(work.dataDir, "Default", "Local Extension Settings", webext.ID)); err != nil {
		t.Fatal(err)
	}
	expectUser(t, cli, site, "private")

	private.quit(t)
	auto, starts := browserOnPath(t, cli.With("TABWIRE_BROWSER=auto", "DISPLAY=:0"), "chromium", `unset DISPLAY; set -- `+loadedExtension(cli)+` "$@"`)
	t.Cleanup(func() {
		for _, pid := range pids(starts) {
			_ = syscall.Kill(pid, syscall.SIGINT)
			rig.Eventually(t, "the browser has quit", func() bool { return !alive(pid) })
		}
	})
	expectUser(t, auto, site, "private")
	if host := up(t, auto); host.Kind != "everyday" || host.Label != "chromium-2" || len(pids(starts)) != 1 {
		t.Errorf("auto started %d browsers and chose %+v, want the closed everyday one", len(pids(starts)), host)
	}
}

func TestUpgradeAndUninstallUnderARunningBrowser(t *testing.T) {
	t.Parallel()
	chrome, site := rig.Own(t, rig.Options{}), accounts(t)
	old := up(t, chrome.CLI)
	chrome.OK(t, "install", "--user-data-dir", chrome.Profile, "--no-pi")
	if up(t, chrome.CLI).PID != old.PID {
		t.Error("installing the same build restarted the host")
	}

	// The next release: this binary with another digest in its extension.
	next, digest := filepath.Join(chrome.Dir, "next"), strings.Repeat("f", len(webext.Build()))
	write(t, next, strings.ReplaceAll(string(must(os.ReadFile(rig.Binary()))), string(must(os.ReadFile(filepath.Join(chrome.Home, "extension", "build.txt")))), digest), 0o755)
	chrome.InWorker(t, `chrome.storage.session.set({sinceLoad: true})`, nil)
	rig.Contains(t, run(t, chrome.CLI, next, "install", "--user-data-dir", chrome.Profile, "--no-pi"), "Upgraded")
	rig.Eventually(t, "the old host has exited", func() bool { return !alive(old.PID) })
	expectUser(t, chrome.CLI, site, "nobody")
	rig.Eventually(t, "the extension has loaded itself again", func() bool { return reloaded(chrome) })
	expectUser(t, chrome.CLI, site, "nobody")
	if host := up(t, chrome.CLI); host.ID != old.ID || host.Label != old.Label {
		t.Errorf("the profile was %+v and is %+v", old, host)
	}

	host := up(t, chrome.CLI)
	rig.Contains(t, chrome.OK(t, "uninstall"), "press Remove at chrome://extensions")
	rig.Eventually(t, "the host has exited", func() bool { return !alive(host.PID) })
	for _, path := range []string{chrome.Home, filepath.Join(chrome.Profile, "NativeMessagingHosts", install.HostName+".json")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("uninstall left %s", path)
		}
	}
}

// reloaded reports whether a worker runs whose session storage, which a reload clears, lacks the mark.
func reloaded(chrome *rig.Chrome) bool {
	var list struct {
		TargetInfos []struct{ TargetID, Type, URL string }
	}
	_ = chrome.Send("", "Target.getTargets", nil, &list)
	for _, target := range list.TargetInfos {
		var attached struct{ SessionID string }
		if target.Type != "service_worker" || !strings.Contains(target.URL, webext.ID) ||
			chrome.Send("", "Target.attachToTarget", map[string]any{"targetId": target.TargetID, "flatten": true}, &attached) != nil {
			continue
		}
		var cleared bool
		_ = chrome.Evaluate(attached.SessionID, `chrome.storage.session.get("sinceLoad").then((s) => !s.sinceLoad)`, &cleared)
		_ = chrome.Send("", "Target.detachFromTarget", map[string]any{"sessionId": attached.SessionID}, nil)
		return cleared
	}
	return false
}

// run runs another program than the binary under test, in the command line's environment.
func run(t *testing.T, cli *rig.CLI, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env, command.Dir = cli.Env, cli.Dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func TestDoctorNamesEachBrokenHopAndChangesNothing(t *testing.T) {
	t.Parallel()
	cli := newCLI(t, "everyday")
	cli.Fails(t, "no_browser", "tabwire install", "doctor")
	if _, err := os.Stat(cli.Home); err == nil {
		t.Error("doctor created the state folder")
	}
	dataDir := installInto(t, cli, "profile")
	cli.Fails(t, "no_browser", "Load unpacked", "doctor")
	browser := startUserBrowser(t, cli, dataDir)
	rig.Contains(t, cli.OK(t, "doctor"), "Round trip", `"chromium" (everyday) answers`)

	host := hosts(cli)[0]
	_ = syscall.Kill(host.PID, syscall.SIGSTOP)
	cli.Fails(t, "no_browser", "does not answer", "doctor")
	_ = syscall.Kill(host.PID, syscall.SIGCONT)
	browser.quit(t)

	manifest, binary := filepath.Join(dataDir, "NativeMessagingHosts", install.HostName+".json"), home.Dir(cli.Home).Binary()
	edit := func(path, old, replacement string) func() error {
		return func() error {
			return os.WriteFile(path, []byte(strings.Replace(string(must(os.ReadFile(path))), old, replacement, 1)), 0o600)
		}
	}
	for words, damage := range map[string]func() error{
		manifest + " is missing":            func() error { return os.Remove(manifest) },
		"is damaged":                        edit(manifest, "{", ""),
		"does not allow the extension's id": edit(manifest, webext.ID, strings.Repeat("a", 32)),
		"starts /elsewhere instead of":      edit(manifest, binary, "/elsewhere"),
		"is not executable":                 func() error { return os.Chmod(binary, 0o644) },
		binary + " is missing":              func() error { return os.Remove(binary) },
		"worker.js differs":                 edit(filepath.Join(cli.Home, "extension", "worker.js"), "chrome", "chrume"),
	} {
		if err := damage(); err != nil {
			t.Fatal(err)
		}
		before := states(cli.Home)
		cli.Fails(t, "no_browser", words, "doctor")
		if !maps.Equal(before, states(cli.Home)) {
			t.Errorf("doctor changed something while %s", words)
		}
		installInto(t, cli, "profile")
		cli.Fails(t, "no_browser", "is not running", "doctor")
	}

	preferences := map[string]any{"extensions": map[string]any{"settings": map[string]any{webext.ID: map[string]any{"disable_reasons": []int{1}}}}}
	write(t, filepath.Join(dataDir, "Default", "Preferences"), string(must(json.Marshal(preferences))), 0o600)
	cli.Fails(t, "no_browser", "turned off", "doctor")
}

// states returns the mode and time of everything under root.
func states(root string) map[string]string {
	all := map[string]string{}
	_ = filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			all[path] = info.Mode().String() + info.ModTime().String()
		}
		return err
	})
	return all
}

func TestTheHostNeedsNoEnvironmentAndNoLogFolder(t *testing.T) {
	t.Parallel()
	cli := newCLI(t, "everyday")
	dataDir := installInto(t, cli, "profile")
	write(t, filepath.Join(cli.Home, "logs"), "a file in the folder's place stops even root", 0o400)
	bare, manifest := filepath.Join(cli.Dir, "bare"), filepath.Join(dataDir, "NativeMessagingHosts", install.HostName+".json")
	binary := home.Dir(cli.Home).Binary()
	write(t, bare, "#!/bin/sh\nexec env -i "+install.ShellWord(binary)+" \"$@\"\n", 0o755)
	write(t, manifest, strings.Replace(string(must(os.ReadFile(manifest))), binary, bare, 1), 0o600)
	startUserBrowser(t, cli, dataDir)
	expectUser(t, cli, accounts(t), "nobody")
}
