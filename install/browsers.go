package install

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// family is one row of the browser table. An empty field means that the browser is not known on that system.
type family struct {
	name string
	// The default user data folder under ~/.config, ~/Library/Application Support and %LOCALAPPDATA%.
	linux, mac, windows string
	// The program: names on PATH, the bundle in Applications, the file under Program Files or %LOCALAPPDATA%.
	commands []string
	app, exe string
	// registry is the key under HKCU\Software in which the browser looks for hosts.
	registry string
	// macAlsoReads is another browser's folder, in which some builds look for hosts instead of their own.
	macAlsoReads string
	// The user data folders of confined Linux builds, under ~/snap and ~/.var/app.
	snap, flatpak string
}

// families is in the order of preference for the managed browser.
var families = []family{
	{
		name: "Chromium", linux: "chromium", mac: "Chromium", windows: "Chromium/User Data",
		commands: []string{"chromium", "chromium-browser"}, app: "Chromium", exe: "Chromium/Application/chrome.exe",
		registry: `Chromium`, snap: "chromium/common/chromium", flatpak: "org.chromium.Chromium/config/chromium",
	},
	{
		name: "Google Chrome", linux: "google-chrome", mac: "Google/Chrome", windows: "Google/Chrome/User Data",
		commands: []string{"google-chrome", "google-chrome-stable"}, app: "Google Chrome", exe: "Google/Chrome/Application/chrome.exe",
		registry: chromeRegistry, flatpak: "com.google.Chrome/config/google-chrome",
	},
	{
		name: "Microsoft Edge", linux: "microsoft-edge", mac: "Microsoft Edge", windows: "Microsoft/Edge/User Data",
		commands: []string{"microsoft-edge", "microsoft-edge-stable"}, app: "Microsoft Edge", exe: "Microsoft/Edge/Application/msedge.exe",
		registry: `Microsoft\Edge`, flatpak: "com.microsoft.Edge/config/microsoft-edge",
	},
	{
		name: "Brave", linux: "BraveSoftware/Brave-Browser", mac: "BraveSoftware/Brave-Browser", windows: "BraveSoftware/Brave-Browser/User Data",
		commands: []string{"brave-browser", "brave"}, app: "Brave Browser", exe: "BraveSoftware/Brave-Browser/Application/brave.exe",
		registry: chromeRegistry, macAlsoReads: "Google/Chrome",
		snap: "brave/current/.config/BraveSoftware/Brave-Browser", flatpak: "com.brave.Browser/config/BraveSoftware/Brave-Browser",
	},
	{
		name: "Vivaldi", linux: "vivaldi", mac: "Vivaldi", windows: "Vivaldi/User Data",
		commands: []string{"vivaldi", "vivaldi-stable"}, app: "Vivaldi", exe: "Vivaldi/Application/vivaldi.exe",
		registry: chromeRegistry, flatpak: "com.vivaldi.Vivaldi/config/vivaldi",
	},
	{name: "Google Chrome Beta", linux: "google-chrome-beta", mac: "Google/Chrome Beta", windows: "Google/Chrome Beta/User Data",
		commands: []string{"google-chrome-beta"}, app: "Google Chrome Beta", exe: "Google/Chrome Beta/Application/chrome.exe", registry: chromeRegistry},
	{name: "Google Chrome Canary", linux: "google-chrome-canary", mac: "Google/Chrome Canary", windows: "Google/Chrome SxS/User Data",
		commands: []string{"google-chrome-canary"}, app: "Google Chrome Canary", exe: "Google/Chrome SxS/Application/chrome.exe", registry: chromeRegistry},
	{name: "Arc", mac: "Arc/User Data", app: "Arc", macAlsoReads: "Google/Chrome"},
	{name: "Dia", mac: "Dia/User Data", app: "Dia"},
}

const chromeRegistry = `Google\Chrome`

// Browser is a browser on this machine, with one of its user data folders.
type Browser struct {
	Name string
	// DataDir need not exist yet.
	DataDir string
	// Custom is set for a folder that the browser only uses when given --user-data-dir.
	Custom bool
	// Executable is empty if the program was not found.
	Executable string
	// Confined is "Snap" or "Flatpak" for a build that cannot start a program outside its sandbox.
	Confined string
	// Firefox is set for any edition of Firefox. Every other browser is a Chromium.
	Firefox bool

	// hostDirs are the user data folders in which it looks for hosts; on Windows it looks in registry instead.
	hostDirs []string
	registry string
}

// system holds what the browser table is resolved against, so that tests can stand in for another OS.
type system struct {
	os     string
	home   string
	getenv func(string) string
}

func thisSystem() system {
	user, _ := os.UserHomeDir()
	return system{os: runtime.GOOS, home: user, getenv: os.Getenv}
}

// Browsers returns the browsers that have a program or a user data folder on this machine.
func Browsers() []Browser { return thisSystem().browsers() }

func (s system) browsers() []Browser {
	var found []Browser
	for _, f := range families {
		if b := s.resolve(f); b.DataDir != "" && (b.Executable != "" || exists(filepath.Join(b.DataDir, "Local State"))) {
			found = append(found, b)
		}
		if s.os != "linux" {
			continue
		}
		if data := filepath.Join(s.home, "snap", f.snap); f.snap != "" && exists(data) {
			found = append(found, Browser{Name: f.name, DataDir: data, Confined: "Snap"})
		}
		if data := filepath.Join(s.home, ".var", "app", f.flatpak); f.flatpak != "" && exists(data) {
			found = append(found, Browser{Name: f.name, DataDir: data, Confined: "Flatpak"})
		}
	}
	return append(found, s.firefoxes()...)
}

func (s system) resolve(f family) Browser {
	b := Browser{Name: f.name}
	var programs []string
	switch {
	case s.os == "linux" && f.linux != "":
		b.DataDir = filepath.Join(cmp.Or(s.getenv("XDG_CONFIG_HOME"), filepath.Join(s.home, ".config")), f.linux)
		b.hostDirs, programs = []string{b.DataDir}, f.commands
	case s.os == "darwin" && f.mac != "":
		support := filepath.Join(s.home, "Library", "Application Support")
		b.DataDir = filepath.Join(support, f.mac)
		b.hostDirs = []string{b.DataDir}
		if f.macAlsoReads != "" {
			b.hostDirs = append(b.hostDirs, filepath.Join(support, f.macAlsoReads))
		}
		for _, root := range []string{"/", s.home} {
			programs = append(programs, filepath.Join(root, "Applications", f.app+".app", "Contents", "MacOS", f.app))
		}
	case s.os == "windows" && f.windows != "":
		b.DataDir, b.registry = filepath.Join(s.getenv("LOCALAPPDATA"), f.windows), f.registry
		for _, folder := range s.programFolders() {
			programs = append(programs, filepath.Join(folder, f.exe))
		}
	}
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil && !startsSnap(path) {
			b.Executable = path
			break
		}
	}
	return b
}

// programFolders are where Windows keeps programs. MCP clients pass on only some of these variables.
func (s system) programFolders() []string {
	drive := cmp.Or(s.getenv("SystemDrive"), "C:") + `\`
	folders := []string{
		cmp.Or(s.getenv("ProgramFiles"), filepath.Join(drive, "Program Files")),
		cmp.Or(s.getenv("ProgramFiles(x86)"), filepath.Join(drive, "Program Files (x86)")),
	}
	if own := s.getenv("LOCALAPPDATA"); own != "" {
		folders = append(folders, own)
	}
	return folders
}

// custom describes a folder given as --user-data-dir. Windows has no manifests per folder, so it gets the key that every browser reads.
func (s system) custom(dataDir string) Browser {
	if isFirefoxProfile(dataDir) {
		b := s.firefox()
		b.DataDir, b.Custom = dataDir, true
		return b
	}
	b := Browser{Name: "Your browser", DataDir: dataDir, Custom: true}
	if s.os == "windows" {
		b.registry = chromeRegistry
	} else {
		b.hostDirs = []string{dataDir}
	}
	return b
}

// startsSnap recognises a snap's launcher, and the small script by which Ubuntu's chromium-browser forwards to one.
func startsSnap(program string) bool {
	if target, err := filepath.EvalSymlinks(program); err == nil && filepath.Base(target) == "snap" {
		return true
	}
	if info, err := os.Stat(program); err != nil || info.Size() > 16<<10 {
		return false
	}
	script, _ := os.ReadFile(program)
	return strings.Contains(string(script), "exec /snap/bin/")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
