//go:build linux

package install

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwire/bridge/home"
	"tabwire/webext"
)

func TestWhereFirefoxLooksForTheHost(t *testing.T) {
	for name, want := range map[string]string{
		"linux":   "/u/.mozilla/native-messaging-hosts/dev.tabwire.host.json",
		"darwin":  "/u/Library/Application Support/Mozilla/NativeMessagingHosts/dev.tabwire.host.json",
		"windows": `/tw/dev.tabwire.host.firefox.json Software\Mozilla\NativeMessagingHosts\dev.tabwire.host`,
	} {
		browser := system{os: name, home: "/u", getenv: func(string) string { return "" }}.firefox()
		got := browser.manifests(home.Dir("/tw"))
		if browser.registry != "" {
			got = append(got, registryKey(browser.registry))
		}
		if filepath.ToSlash(strings.Join(got, " ")) != filepath.ToSlash(want) {
			t.Errorf("on %s: got %q, want %s", name, got, want)
		}
	}
}

func TestFirefoxIsNotLookedForInTheWorkingFolder(t *testing.T) {
	project := t.TempDir()
	t.Chdir(project)
	program := filepath.Join(project, "Mozilla Firefox", "firefox.exe")
	put(t, program, "")
	if err := os.Chmod(program, 0o755); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{}
	windows := system{os: "windows", getenv: func(name string) string { return env[name] }}
	if found := windows.firefoxPrograms(); len(found) > 0 {
		t.Errorf("with no variables, found %q", found)
	}
	env["ProgramFiles"] = project
	if found := windows.firefoxPrograms(); !slices.Equal(found, []string{program}) {
		t.Errorf("in Program Files, found %q", found)
	}
}

func TestFirefoxIsRegisteredDiagnosedAndLeftAsItWas(t *testing.T) {
	user, dir := scratchUser(t)
	root, elsewhere := filepath.Join(user, ".config", "mozilla", "firefox"), filepath.Join(user, "my profile")
	put(t, filepath.Join(root, "profiles.ini"), "[Profile0]\r\nIsRelative=0\r\nPath="+elsewhere+"\r\n")
	before := listing(t, user)
	mustInstall(t, Options{Home: dir, NoPi: true})

	registration, _ := os.ReadFile(filepath.Join(user, ".mozilla", "native-messaging-hosts", HostName+".json"))
	if text := string(registration); !strings.Contains(text, webext.FirefoxID) || strings.Contains(text, "allowed_origins") {
		t.Errorf("the manifest is %s", text)
	}
	if steps := strings.Join(LoadSteps(dir), " "); !strings.Contains(steps, UnsignedEditions) || strings.Contains(steps, "chrome://") {
		t.Errorf("with only Firefox, the steps are: %s", steps)
	}

	// One is listed and turned off. The other was made from Firefox's menu, and has an older add-on.
	unlisted := filepath.Join(root, "abc.Profile 1")
	put(t, filepath.Join(elsewhere, "extensions.json"), `{"addons": [{"id": "`+webext.FirefoxID+`", "active": false}]}`)
	put(t, filepath.Join(unlisted, "extensions.json"), `{"addons": [{"id": "`+webext.FirefoxID+`", "active": true}]}`)
	packed, _ := os.ReadFile(dir.AddOn())
	put(t, addOnIn(elsewhere), string(packed))
	var findings []string
	for _, check := range slices.Concat(checkAddOns(dir, Profiles(dir)), checkExtension(dir, Profiles(dir))) {
		findings = append(findings, check.Detail)
	}
	want := []string{
		"Firefox has another build of the add-on in " + unlisted + ".",
		"The browser that uses " + unlisted + " is not running.", "It is turned off in " + elsewhere + ".",
	}
	if diff := cmp.Diff(want, findings); diff != "" {
		t.Error(diff)
	}

	os.RemoveAll(elsewhere)
	os.RemoveAll(unlisted)
	Uninstall(t.Context(), dir, false, noHosts)
	if diff := cmp.Diff(before, listing(t, user)); diff != "" {
		t.Errorf("uninstall left a difference:\n%s", diff)
	}
}

func TestTheAddOnHasWhatItsManifestNames(t *testing.T) {
	_, dir := scratchUser(t, ".mozilla/firefox/profiles.ini")
	mustInstall(t, Options{Home: dir, NoPi: true})
	addOn, err := zip.OpenReader(dir.AddOn())
	if err != nil {
		t.Fatal(err)
	}
	defer addOn.Close()
	var described struct {
		Settings    struct{ Gecko struct{ ID string } } `json:"browser_specific_settings"`
		Background  struct{ Scripts []string }
		Permissions []string
	}
	text, _ := fs.ReadFile(addOn, "manifest.json")
	if json.Unmarshal(text, &described) != nil || described.Settings.Gecko.ID != webext.FirefoxID ||
		len(described.Background.Scripts) == 0 || slices.Contains(described.Permissions, "debugger") {
		t.Errorf("the manifest is %s", text)
	}
	for _, script := range described.Background.Scripts {
		if _, err := fs.Stat(addOn, script); err != nil {
			t.Error(err)
		}
	}
}
