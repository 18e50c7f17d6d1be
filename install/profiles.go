package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"tabwire/bridge/home"
)

// Profile is a browser profile in which the extension has run and has not been removed.
type Profile struct {
	Browser Browser
	// Folder is the value for --profile-directory.
	Folder string
	// extension is the id under which the profile has it.
	extension string
}

// Profiles looks through the registered browsers for the extension's storage, which Chrome deletes along with the extension.
func Profiles(dir home.Dir) []Profile {
	var found []Profile
	ids := extensionIDs(dir)
	for _, browser := range readReceipt(dir).browsers(thisSystem()) {
		if browser.Firefox {
			// A profile that was named at install may also be in the usual place.
			found = append(found, slices.DeleteFunc(thisSystem().firefoxProfiles(browser), func(p Profile) bool {
				return slices.ContainsFunc(found, func(known Profile) bool { return known.Browser.DataDir == p.Browser.DataDir })
			})...)
			continue
		}
		entries, _ := os.ReadDir(browser.DataDir)
		for _, entry := range entries {
			for _, id := range ids {
				if profile := (Profile{browser, entry.Name(), id}); exists(profile.storage()) {
					found = append(found, profile)
				}
			}
		}
	}
	return found
}

// Unreadable returns a registered browser whose folder is there and cannot be looked into, as on macOS without Full Disk Access.
// That says nothing of whether it has the extension.
func Unreadable(dir home.Dir) (Browser, bool) {
	for _, browser := range readReceipt(dir).browsers(thisSystem()) {
		if _, err := os.ReadDir(browser.DataDir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return browser, true
		}
	}
	return Browser{}, false
}

func (p Profile) storage() string {
	return filepath.Join(p.Browser.DataDir, p.Folder, "Local Extension Settings", p.extension)
}

// HasID reports whether this is the profile whose extension introduces itself by id.
// No extension API names a profile's folder, so the id is looked for in the extension's own storage.
// That is a compressed LevelDB, which may split a string; one long piece of a random id is proof enough.
func (p Profile) HasID(id string) bool {
	const piece = 12
	holdsID := func(content []byte) bool {
		for at := 0; at+piece <= len(id); at += piece {
			if bytes.Contains(content, []byte(id[at:at+piece])) {
				return true
			}
		}
		return false
	}
	if p.Browser.Firefox {
		return slices.ContainsFunc(firefoxStorage(p.Browser.DataDir), holdsID)
	}
	storage := os.DirFS(p.storage())
	entries, _ := fs.ReadDir(storage, ".")
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if extension := filepath.Ext(entry.Name()); extension != ".log" && extension != ".ldb" {
			return false
		}
		content, _ := fs.ReadFile(storage, entry.Name())
		return holdsID(content)
	})
}

// Running reports whether a browser has this user data folder open.
func (b Browser) Running() bool {
	if b.Firefox {
		return firefoxHolds(b.DataDir)
	}
	if runtime.GOOS == "windows" {
		return exists(filepath.Join(b.DataDir, "lockfile"))
	}
	// The link reads "hostname-pid", and outlives a crash.
	owner, _ := os.Readlink(filepath.Join(b.DataDir, "SingletonLock"))
	pid, err := strconv.Atoi(owner[strings.LastIndexByte(owner, '-')+1:])
	if err != nil {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // Only frees a handle.
	return process.Signal(syscall.Signal(0)) == nil
}

// Disabled reports whether the extension is turned off, as of the browser's last save of its preferences.
func (p Profile) Disabled() bool {
	if p.Browser.Firefox {
		_, active := addOnState(p.Browser.DataDir)
		return !active
	}
	return slices.ContainsFunc([]string{"Secure Preferences", "Preferences"}, func(file string) bool {
		var preferences struct {
			Extensions struct {
				Settings map[string]struct {
					// A list in newer browsers, a bit mask in older ones.
					Reasons json.RawMessage `json:"disable_reasons"`
				}
			}
		}
		_ = home.ReadJSON(filepath.Join(p.Browser.DataDir, p.Folder, file), &preferences)
		return bytes.ContainsAny(preferences.Extensions.Settings[p.extension].Reasons, "123456789")
	})
}
