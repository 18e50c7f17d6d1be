package install

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tabwire/bridge/home"
	"tabwire/webext"
)

// firefoxRoots returns the folders in which Firefox may keep its profiles.
func (s system) firefoxRoots() []string {
	switch s.os {
	case "windows":
		return []string{filepath.Join(s.getenv("APPDATA"), "Mozilla", "Firefox")}
	case "darwin":
		return []string{filepath.Join(s.home, "Library", "Application Support", "Firefox")}
	}
	return []string{
		filepath.Join(s.home, ".mozilla", "firefox"),
		filepath.Join(cmp.Or(s.getenv("XDG_CONFIG_HOME"), filepath.Join(s.home, ".config")), "mozilla", "firefox"),
		filepath.Join(s.home, "snap", "firefox", "common", ".mozilla", "firefox"),
	}
}

func isFirefoxProfile(folder string) bool {
	return exists(filepath.Join(folder, "prefs.js")) || exists(filepath.Join(folder, "user.js"))
}

// firefoxProfiles returns those of b's profiles that have the add-on for good. Each has its own folder as its DataDir.
func (s system) firefoxProfiles(b Browser) []Profile {
	folders := []string{b.DataDir}
	if !b.Custom && b.Confined == "" {
		folders = s.firefoxProfileFolders()
	}
	var found []Profile
	for _, folder := range folders {
		if listed, _ := addOnState(folder); listed {
			b.DataDir, b.Executable = folder, lastProgram(folder)
			found = append(found, Profile{Browser: b})
		}
	}
	return found
}

// firefoxProfileFolders looks beyond profiles.ini, which lacks the profiles that are made from Firefox's menu.
func (s system) firefoxProfileFolders() []string {
	var folders []string
	for _, root := range s.firefoxRoots() {
		for _, path := range iniValues(filepath.Join(root, "profiles.ini"), "Path") {
			if !filepath.IsAbs(path) {
				path = filepath.Join(root, path)
			}
			folders = append(folders, filepath.Clean(path))
		}
		for _, parent := range []string{root, filepath.Join(root, "Profiles")} {
			entries, _ := os.ReadDir(parent)
			for _, entry := range entries {
				folders = append(folders, filepath.Join(parent, entry.Name()))
			}
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func iniValues(path, key string) (values []string) {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), key+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

// lastProgram returns the edition that last opened the profile. A newer one would leave it unusable by that one.
func lastProgram(profile string) string {
	for _, folder := range iniValues(filepath.Join(profile, "compatibility.ini"), "LastPlatformDir") {
		for _, name := range []string{"firefox", "firefox-esr", "../MacOS/firefox"} {
			if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && !strings.HasPrefix(path, "/snap/") {
				return path
			}
		}
	}
	return ""
}

func addOnState(profile string) (listed, active bool) {
	var list struct {
		Addons []struct {
			ID     string
			Active bool
		}
	}
	_ = home.ReadJSON(filepath.Join(profile, "extensions.json"), &list)
	for _, addOn := range list.Addons {
		if addOn.ID == webext.FirefoxID {
			return true, addOn.Active
		}
	}
	return false, false
}

// addOnHost finds, in prefs.js, the host name that Firefox made up for the add-on's pages.
var addOnHost = regexp.MustCompile(regexp.QuoteMeta(webext.FirefoxID) + `\\":\\"([0-9a-f-]{36})`)

// firefoxStorage returns the files of the add-on's IndexedDB.
func firefoxStorage(profile string) (files [][]byte) {
	preferences, _ := os.ReadFile(filepath.Join(profile, "prefs.js"))
	host := addOnHost.FindSubmatch(preferences)
	if host == nil {
		return nil
	}
	storage := os.DirFS(filepath.Join(profile, "storage", "default", "moz-extension+++"+string(host[1]), "idb"))
	names, _ := fs.Glob(storage, "*.sqlite*")
	for _, name := range names {
		content, _ := fs.ReadFile(storage, name)
		// Text may be stored with two bytes to a character.
		files = append(files, bytes.ReplaceAll(content, []byte{0}, nil))
	}
	return files
}
