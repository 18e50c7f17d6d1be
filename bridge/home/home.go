// Package home names every file and folder that tabwire keeps.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Variable is the environment variable that moves all state.
const Variable = "TABWIRE_HOME"

// Dir is the absolute path of the folder that holds all state. Its methods create nothing.
type Dir string

// Find returns the folder named by TABWIRE_HOME, else the one that this binary is installed in, else ~/.tabwire.
// The default ignores XDG variables, which a browser and a shell often do not share.
func Find() (Dir, error) {
	if named := os.Getenv(Variable); named != "" {
		path, err := Expand(named)
		return Dir(path), err
	}
	if dir, ok := Installed(); ok {
		return dir, nil
	}
	path, err := Expand("~/.tabwire")
	return Dir(path), err
}

// Installed returns the folder that this binary was installed into, if it was.
// Chrome starts the host with the browser's environment, so the host has no other clue.
func Installed() (Dir, bool) {
	executable, err := os.Executable()
	if err != nil {
		return "", false
	}
	if resolved, err := filepath.EvalSymlinks(executable); err == nil {
		executable = resolved
	}
	dir := Dir(filepath.Dir(filepath.Dir(executable)))
	if _, err := os.Stat(dir.Receipt()); err != nil || filepath.Dir(executable) != filepath.Dir(dir.Binary()) {
		return "", false
	}
	return dir, true
}

// Expand makes a path absolute, reading a leading ~ as a shell would have.
func Expand(path string) (string, error) {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot resolve %s: %w; set HOME, or %s to a full path", path, err, Variable)
		}
		path = filepath.Join(user, path[1:])
	}
	return filepath.Abs(path)
}

// Join returns a path inside the folder.
func (d Dir) Join(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Config is the user's settings file.
func (d Dir) Config() string { return d.Join("config.json") }

// Binary is the installed copy of tabwire, which browsers start as their native host.
func (d Dir) Binary() string {
	if runtime.GOOS == "windows" {
		return d.Join("bin", "tabwire.exe")
	}
	return d.Join("bin", "tabwire")
}

// Extension is the folder to pick in "Load unpacked".
func (d Dir) Extension() string { return d.Join("extension") }

// AddOn is the extension as it is packed for Firefox.
func (d Dir) AddOn() string { return d.Join("tabwire-firefox.xpi") }

// Pi is the unpacked Pi package.
func (d Dir) Pi() string { return d.Join("pi") }

// Receipt lists what install wrote outside this folder.
func (d Dir) Receipt() string { return d.Join("installed.json") }

// Known lists the everyday profiles that have ever connected.
func (d Dir) Known() string { return d.Join("profiles.json") }

// Run holds the sockets, records and locks of running hosts.
func (d Dir) Run() string { return d.Join("run") }

// Logs holds the logs.
func (d Dir) Logs() string { return d.Join("logs") }

// Spill holds results that were too long to return whole.
func (d Dir) Spill() string { return d.Join("spill") }

// Cache holds the PDF reader's compiled code.
func (d Dir) Cache() string { return d.Join("cache") }

// Profile is the user data folder of the managed browser.
func (d Dir) Profile() string { return d.Join("profile") }

// Named holds the user data folders that --session-name keeps.
func (d Dir) Named() string { return d.Join("named") }

// Fresh holds the user data folders of throw-away managed browsers.
func (d Dir) Fresh() string { return d.Join("fresh") }
