//go:build linux

package install

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwire/bridge/home"
)

// scratchUser gives the test an empty home folder with these files in it, and no programs.
func scratchUser(t *testing.T, files ...string) (user string, dir home.Dir) {
	t.Helper()
	user = t.TempDir()
	t.Setenv("HOME", user)
	for _, name := range []string{"PATH", "XDG_CONFIG_HOME", "PI_CODING_AGENT_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	for _, file := range files {
		put(t, filepath.Join(user, file), "theirs")
	}
	return user, home.Dir(filepath.Join(user, `it's "my" tabwire`))
}

func noHosts() error { return nil }

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := writeFile(path, []byte(content)); err != nil {
		t.Fatal(err)
	}
}

func mustInstall(t *testing.T, opts Options) Report {
	t.Helper()
	report, err := Install(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// listing returns every file and folder under root.
func listing(t *testing.T, root string) []string {
	t.Helper()
	var paths []string
	err := filepath.WalkDir(root, func(path string, _ os.DirEntry, err error) error {
		paths = append(paths, strings.TrimPrefix(path, root))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

const (
	chromeState    = ".config/google-chrome/Local State"
	chromeManifest = ".config/google-chrome/NativeMessagingHosts/dev.tabwire.host.json"
)

func TestInstallRegistersOnlyBrowsersThatExistAndUninstallUndoesIt(t *testing.T) {
	user, dir := scratchUser(t, chromeState, ".config/BraveSoftware/Brave-Browser/Local State",
		".config/BraveSoftware/Brave-Browser/NativeMessagingHosts/other.json")
	before := listing(t, user)

	report := mustInstall(t, Options{Home: dir})
	if report.Browsers != 2 || report.Upgraded || hostNamedIn(filepath.Join(user, chromeManifest)) != dir.Binary() {
		t.Errorf("report is %+v", report)
	}
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "pi install "+ShellWord(dir.Pi())) {
		t.Errorf("with no Pi on PATH, the warnings are %q", report.Warnings)
	}
	mustInstall(t, Options{Home: dir, UserDataDir: "~/not/yet/there", NoPi: true})

	if removal := Uninstall(t.Context(), dir, false, noHosts); len(removal.Kept)+len(removal.Warnings) > 0 {
		t.Errorf("removal is %+v", removal)
	}
	if diff := cmp.Diff(before, listing(t, user)); diff != "" {
		t.Errorf("uninstall left a difference:\n%s", diff)
	}
}

func TestUninstallKeepsSettingsAndLoginsUntilPurged(t *testing.T) {
	_, dir := scratchUser(t)
	mustInstall(t, Options{Home: dir, NoPi: true})
	put(t, dir.Config(), "{}")
	put(t, filepath.Join(dir.Profile(), "Cookies"), "")
	put(t, filepath.Join(dir.Cache(), "compiled"), "")

	kept := Uninstall(t.Context(), dir, false, noHosts).Kept
	if len(kept) != 2 || kept[0].Where != dir.Config() || kept[1].Where != dir.Profile() {
		t.Errorf("kept %+v", kept)
	}
	if Uninstall(t.Context(), dir, true, noHosts); exists(string(dir)) {
		t.Errorf("--purge left %q", listing(t, string(dir)))
	}
}

func TestAMistakenHomeLosesNothing(t *testing.T) {
	user, _ := scratchUser(t, "extension/mine.js", "logs/mine.log", "bin/mine", "config.json", "run/mine.sh")
	dir := home.Dir(user)
	if _, err := Install(t.Context(), Options{Home: dir}); err == nil || !strings.Contains(err.Error(), "did not write") {
		t.Errorf("Install gave %v, want a refusal", err)
	}
	before := listing(t, user)
	Uninstall(t.Context(), dir, true, noHosts)
	if diff := cmp.Diff(before, listing(t, user)); diff != "" || !exists(dir.Join("extension", "mine.js")) {
		t.Errorf("files were lost:\n%s", diff)
	}
}

func TestAHomeThatIsSharedLosesNothing(t *testing.T) {
	for _, other := range []string{"notes.txt", "bin/mine"} {
		theirs := []string{other, "logs/mine.log", "cache/mine", "run/mine.sh", "profile/me.png", "config.json"}
		user, _ := scratchUser(t, theirs...)
		dir := home.Dir(user)
		mustInstall(t, Options{Home: dir, NoPi: true})
		kept := Uninstall(t.Context(), dir, true, noHosts).Kept
		for _, file := range theirs {
			if !exists(dir.Join(file)) {
				t.Errorf("beside %s, %s was lost", other, file)
			}
		}
		if exists(dir.Binary()) || exists(dir.Extension()) || !slices.ContainsFunc(kept, func(c Change) bool { return c.What == "Logs" }) {
			t.Errorf("kept %+v", kept)
		}
	}
}

func TestStrayFilesDoNotMakeAHomeShared(t *testing.T) {
	_, dir := scratchUser(t)
	mustInstall(t, Options{Home: dir, NoPi: true})
	for _, file := range []string{".DS_Store", "config.json.bak", "profile/Cookies"} {
		put(t, dir.Join(file), "")
	}
	if Uninstall(t.Context(), dir, true, noHosts); exists(dir.Profile()) || !exists(dir.Join("config.json.bak")) {
		t.Errorf("--purge left %q", listing(t, string(dir)))
	}
}

func TestAStoreIDReachesEveryRegistration(t *testing.T) {
	user, dir := scratchUser(t, chromeState)
	id := strings.Repeat("ab", 16)
	allows := func(manifest string) bool {
		content, _ := os.ReadFile(filepath.Join(user, manifest))
		return strings.Contains(string(content), id)
	}
	mustInstall(t, Options{Home: dir, NoPi: true})
	mustInstall(t, Options{Home: dir, NoPi: true, UserDataDir: "~/work", StoreID: id})
	if !allows(chromeManifest) {
		t.Error("Chrome's manifest lacks the id that doctor now expects in it")
	}
	mustInstall(t, Options{Home: dir, NoPi: true, StoreID: "none"})
	if allows("work/NativeMessagingHosts/dev.tabwire.host.json") {
		t.Error("an extension that was forgotten can still start the host")
	}
}

func TestANamedFolderThatIsNotRegisteredFails(t *testing.T) {
	_, dir := scratchUser(t, "work/NativeMessagingHosts")
	if report := mustInstall(t, Options{Home: dir, NoPi: true, UserDataDir: "~/work"}); len(report.Failed) != 1 {
		t.Errorf("report is %+v", report)
	}
}

func TestInstallingAgainUpgradesWithoutWritingIntoTheRunningBinary(t *testing.T) {
	_, dir := scratchUser(t)
	mustInstall(t, Options{Home: dir, NoPi: true})
	want, _ := readTree(os.DirFS(dir.Extension()))
	if mustInstall(t, Options{Home: dir, NoPi: true}).Upgraded {
		t.Error("the same build counted as an upgrade")
	}

	put(t, dir.Binary(), "old build")
	put(t, filepath.Join(dir.Extension(), "worker.js"), "old worker")
	put(t, filepath.Join(dir.Extension(), "dropped.js"), "")
	running := dir.Join("running")
	if err := os.Link(dir.Binary(), running); err != nil {
		t.Fatal(err)
	}
	if !mustInstall(t, Options{Home: dir, NoPi: true}).Upgraded || !sameContent(os.Args[0], dir.Binary()) {
		t.Error("the binary was not upgraded")
	}
	if old, _ := os.ReadFile(running); string(old) != "old build" {
		t.Error("the old binary was overwritten in place")
	}
	if got, _ := readTree(os.DirFS(dir.Extension())); !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the extension holds %q", slices.Sorted(maps.Keys(got)))
	}
}

func TestAManagedBrowserNeverReplacesAnInstallation(t *testing.T) {
	_, dir := scratchUser(t)
	mustInstall(t, Options{Home: dir, NoPi: true})
	put(t, dir.Binary(), "the build that the user chose")
	if err := Prepare(dir, dir.Profile()); err != nil {
		t.Fatal(err)
	}
	if sameContent(os.Args[0], dir.Binary()) {
		t.Error("Prepare replaced the installed binary")
	}
}

func TestTheLaterOfTwoCopiesOwnsTheBrowser(t *testing.T) {
	user, first := scratchUser(t, chromeState)
	second := home.Dir(filepath.Join(user, "second"))
	mustInstall(t, Options{Home: first, NoPi: true})
	wrote := mustInstall(t, Options{Home: second, NoPi: true}).Wrote
	if note := wrote[len(wrote)-1].Note; !strings.Contains(note, first.Binary()) {
		t.Errorf("the note is %q, want it to name the replaced copy", note)
	}
	Uninstall(t.Context(), first, true, noHosts)
	if got := hostNamedIn(filepath.Join(user, chromeManifest)); got != second.Binary() {
		t.Errorf("after uninstalling the first copy, Chrome starts %q", got)
	}
}

func TestAProfilePathMeansItsUserDataFolder(t *testing.T) {
	user, dir := scratchUser(t, "data/Local State", "data/Profile 2/Preferences")
	mustInstall(t, Options{Home: dir, UserDataDir: "~/data/Profile 2/", NoPi: true})
	if hostNamedIn(filepath.Join(user, "data/NativeMessagingHosts/dev.tabwire.host.json")) != dir.Binary() {
		t.Errorf("the manifest is not where the browser looks: %q", listing(t, filepath.Join(user, "data")))
	}
	if _, err := Install(t.Context(), Options{Home: dir, UserDataDir: "~/data/Local State"}); err == nil {
		t.Error("a file was accepted as a user data folder")
	}
}

func TestConfinedBrowsersAreNamedAndLeftAlone(t *testing.T) {
	for confinement, state := range map[string]string{
		"Snap":    "snap/chromium/common/chromium/Local State",
		"Flatpak": ".var/app/com.google.Chrome/config/google-chrome/Local State",
	} {
		t.Run(confinement, func(t *testing.T) {
			user, dir := scratchUser(t, state)
			launcher := filepath.Join(user, "bin", "chromium-browser")
			put(t, launcher, "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n")
			if err := os.Chmod(launcher, 0o755); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", filepath.Dir(launcher))

			report := mustInstall(t, Options{Home: dir, NoPi: true})
			if report.Browsers != 0 || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], confinement) {
				t.Errorf("report is %+v", report)
			}
			if inside := listing(t, filepath.Dir(filepath.Join(user, state))); len(inside) != 2 {
				t.Errorf("the sandbox now holds %q", inside)
			}
			checks := checkBrowsers(dir, Browsers(), nil)
			if len(checks) != 1 || checks[0].Name != confinement || checks[0].Verdict != Fail {
				t.Errorf("doctor says %+v", checks)
			}
		})
	}
}

func TestPiCopiesAreRecognisedHoweverTheyWereAdded(t *testing.T) {
	user, _ := scratchUser(t)
	put(t, filepath.Join(user, "src/checkout/package.json"), `{"name":"tabwire"}`)
	put(t, filepath.Join(user, "src/tabwire/package.json"), `{"name":"other"}`)
	put(t, piSettings(), `{"packages":["../../src/checkout", "../../src/tabwire", "npm:tabwire-themes",
		{"source":"git:example.com/team/tabwire@v1"}, "git@example.com:team/tabwire.git", 7]}`)
	want := []string{filepath.Join(user, "src/checkout"), "git:example.com/team/tabwire@v1", "git@example.com:team/tabwire.git"}
	if diff := cmp.Diff(want, piCopies()); diff != "" {
		t.Error(diff)
	}
}
