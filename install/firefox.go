package install

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/bridge/home"
	"tabwire/webext"
)

// firefoxCommands are the names of its editions on PATH. Those that load an unsigned add-on come first.
var firefoxCommands = []string{"firefox-esr", "firefox-developer-edition", "firefox-devedition", "firefox-nightly", "firefox"}

// UnsignedEditions says which editions of Firefox take the add-on as tabwire builds it.
const UnsignedEditions = "Only Firefox ESR, Developer Edition and Nightly keep an add-on that Mozilla has not signed."

// firefox describes every edition at once, since they share one registration and one list of profiles.
func (s system) firefox() Browser {
	b := Browser{Name: "Firefox", Firefox: true}
	switch s.os {
	case "windows":
		b.registry = "Mozilla"
	case "darwin":
		b.hostDirs = []string{filepath.Join(s.home, "Library", "Application Support", "Mozilla", "NativeMessagingHosts")}
	default:
		// Also where the profiles are under ~/.config.
		b.hostDirs = []string{filepath.Join(s.home, ".mozilla", "native-messaging-hosts")}
	}
	b.DataDir = s.firefoxRoots()[0]
	if programs := s.firefoxPrograms(); len(programs) > 0 {
		b.Executable = programs[0]
	}
	return b
}

func (s system) firefoxes() []Browser {
	var found []Browser
	if b := s.firefox(); b.Executable != "" || slices.ContainsFunc(s.firefoxRoots(), exists) {
		found = append(found, b)
	}
	if data := filepath.Join(s.home, ".var", "app", "org.mozilla.firefox"); s.os == "linux" && exists(data) {
		found = append(found, Browser{Name: "Firefox", Firefox: true, DataDir: data, Confined: "Flatpak"})
	}
	return found
}

// FirefoxPrograms returns the editions of Firefox that are installed outside Snap and Flatpak.
func FirefoxPrograms() []string { return thisSystem().firefoxPrograms() }

func (s system) firefoxPrograms() []string {
	var candidates, found []string
	for _, edition := range []string{"Firefox Developer Edition", "Firefox Nightly", "Firefox"} {
		switch s.os {
		case "darwin":
			for _, root := range []string{"/", s.home} {
				candidates = append(candidates, filepath.Join(root, "Applications", edition+".app", "Contents", "MacOS", "firefox"))
			}
		case "windows":
			if edition == "Firefox" {
				edition = "Mozilla Firefox"
			}
			for _, folder := range s.programFolders() {
				candidates = append(candidates, filepath.Join(folder, edition, "firefox.exe"))
			}
		default:
			candidates = firefoxCommands
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil && !startsSnap(path) {
			found = append(found, path)
		}
	}
	return found
}

func (b Browser) firefoxManifest(dir home.Dir) string {
	if b.registry != "" {
		return dir.Join(HostName + ".firefox.json")
	}
	return filepath.Join(b.hostDirs[0], HostName+".json")
}

// packAddOn writes the add-on if Firefox is among the targets, or an earlier one is there to keep in step.
func (r *Report) packAddOn(dir home.Dir, targets []Browser) error {
	if !slices.ContainsFunc(targets, Browser.isOpenFirefox) && !exists(dir.AddOn()) {
		return nil
	}
	packed, err := webext.FirefoxAddOn()
	if err == nil {
		err = writeFile(dir.AddOn(), packed)
	}
	r.Wrote = append(r.Wrote, Change{What: "Firefox add-on", Where: dir.AddOn()})
	for _, check := range checkAddOns(dir, Profiles(dir)) {
		r.Warnings = append(r.Warnings, check.Detail+" "+check.Fix)
	}
	return err
}

func (b Browser) isOpenFirefox() bool { return b.Firefox && b.Confined == "" }

// buildOf returns "" for a file that is no add-on of ours.
func buildOf(addOn string) string {
	archive, err := zip.OpenReader(addOn)
	if err != nil {
		return ""
	}
	defer archive.Close()
	build, _ := fs.ReadFile(archive, "build.txt")
	return string(build)
}

// checkAddOns reports only what is wrong. Firefox runs its own copy of an add-on, which an upgrade does not reach.
func checkAddOns(dir home.Dir, profiles []Profile) []Check {
	const name = "Firefox add-on"
	if !slices.ContainsFunc(readReceipt(dir).browsers(thisSystem()), Browser.isOpenFirefox) {
		return nil
	}
	current := buildOf(dir.AddOn())
	if current == "" {
		return []Check{{name, Warn, dir.AddOn() + " is missing or damaged.", reinstall}}
	}
	var checks []Check
	for _, profile := range profiles {
		if profile.Browser.Firefox && buildOf(addOnIn(profile.Browser.DataDir)) != current {
			checks = append(checks, Check{name, Warn, "Firefox has another build of the add-on in " + profile.Browser.DataDir + ".", addFromFile(dir)})
		}
	}
	return checks
}

func addOnIn(profile string) string {
	return filepath.Join(profile, "extensions", webext.FirefoxID+".xpi")
}

func addFromFile(dir home.Dir) string {
	return `In about:addons, choose "Install Add-on From File" under the gear, and then ` + dir.AddOn()
}

// withFirefoxSteps adds Firefox's way to Chrome's steps, or puts it in their place where there is only Firefox.
func withFirefoxSteps(dir home.Dir, chromeSteps []string) []string {
	browsers := readReceipt(dir).browsers(thisSystem())
	if !slices.ContainsFunc(browsers, Browser.isOpenFirefox) {
		return chromeSteps
	}
	steps := []string{
		UnsignedEditions + " In those, set xpinstall.signatures.required to false in about:config.",
		addFromFile(dir),
		`In any other Firefox, choose that file under "Load Temporary Add-on" in about:debugging. It lasts until Firefox quits.`,
	}
	if slices.ContainsFunc(browsers, func(b Browser) bool { return !b.Firefox && b.Confined == "" }) {
		return append(chromeSteps, fmt.Sprintf("Or use Firefox, where agents search and read but do not click. %s %s. %s", steps[0], steps[1], steps[2]))
	}
	return steps
}

// PrepareFirefox makes the profile of a managed Firefox load the add-on, and Firefox able to start the host.
func PrepareFirefox(dir home.Dir, profile string) error {
	browser := thisSystem().firefox()
	registration := browser.firefoxManifest(dir)
	if browser.registry != "" {
		registration = readRegistry(registryKey(browser.registry))
	}
	if other := hostNamedIn(registration); mayTakeKey(other, dir.Binary(), exists) != nil {
		return fmt.Errorf("Firefox registers one tabwire for all profiles, and that is %s. "+
			"Use that copy, or run `tabwire install` to put this one in its place", other)
	}
	if !exists(dir.Receipt()) || !exists(dir.Binary()) {
		if _, err := unpackProgram(dir); err != nil {
			return err
		}
	}
	if _, err := browser.register(dir); err != nil {
		return err
	}
	if buildOf(addOnIn(profile)) != webext.Build() {
		packed, err := webext.FirefoxAddOn()
		if err == nil {
			err = writeFile(addOnIn(profile), packed)
		}
		if err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(profile, "user.js"), []byte(FirefoxPreferences(nil)), 0o600)
}

// ReleaseFirefox takes back the registration of PrepareFirefox, unless the user's own Firefox has it too.
func ReleaseFirefox(dir home.Dir) {
	if sys := thisSystem(); !slices.ContainsFunc(readReceipt(dir).browsers(sys), Browser.isOpenFirefox) {
		_, _ = sys.firefox().unregister(dir) // one that stays does no harm, and uninstall tries again
	}
}

// IsFirefox tells a program by its name.
func IsFirefox(program string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(program)), "firefox")
}
