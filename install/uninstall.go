package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tabwire/bridge/home"
)

// Removal is the outcome of Uninstall.
type Removal struct {
	Removed []Change `json:"removed"`
	Kept    []Change `json:"kept"`
	// Warnings are the steps that failed.
	Warnings []string `json:"warnings,omitempty"`
}

// Uninstall removes what tabwire wrote. Unless purge is set, it keeps the settings and the managed profile with its logins.
// It deletes by name and never the folder wholesale, since TABWIRE_HOME may point at a folder with other things in it.
// stopHosts is called once no browser can start a new one.
func Uninstall(ctx context.Context, dir home.Dir, purge bool, stopHosts func() error) Removal {
	r := Removal{Removed: []Change{}, Kept: []Change{}}
	sys, receipt := thisSystem(), readReceipt(dir)

	for _, profile := range Profiles(dir) {
		page := "chrome://extensions"
		if profile.Browser.Firefox {
			page = "about:addons"
		}
		r.Kept = append(r.Kept, Change{"Extension's entry", filepath.Join(profile.Browser.DataDir, profile.Folder), "press Remove at " + page})
	}
	// Every family, not only those found: a browser may have been removed since.
	managed := sys.custom(dir.Profile())
	managed.Name = "Managed browser"
	browsers := append(receipt.browsers(sys), managed, sys.firefox())
	for _, f := range families {
		browsers = append(browsers, sys.resolve(f))
	}
	for _, browser := range browsers {
		removed, err := browser.unregister(dir)
		r.Removed = append(r.Removed, removed...)
		r.warn(err)
	}
	r.unregisterClients(ctx, dir, receipt)
	for _, folder := range slices.Backward(receipt.Created) {
		_ = os.Remove(folder) // Fails, as it should, once the browser has put something there.
	}
	if slices.Contains(piCopies(), dir.Pi()) {
		if err := unregisterPi(ctx, dir); err != nil {
			r.warn(fmt.Errorf("Pi still lists the package (%w). Run: pi remove %s", err, ShellWord(dir.Pi())))
		} else {
			r.Removed = append(r.Removed, Change{What: "Entry in Pi's settings", Where: piSettings()})
		}
	}
	r.warn(stopHosts())
	if isHome(dir) {
		r.removeState(dir, purge)
	}
	return r
}

// isHome reports whether tabwire has ever used the folder, lest a mistaken TABWIRE_HOME cost someone their logs folder.
func isHome(dir home.Dir) bool {
	locks, _ := fs.Glob(os.DirFS(dir.Run()), "????????????.lock")
	return len(locks) > 0 || exists(dir.Receipt()) || exists(filepath.Join(dir.Extension(), stamp)) || exists(dir.Join(stamp))
}

func (r *Removal) removeState(dir home.Dir, purge bool) {
	own := []Change{
		{What: "Program", Where: dir.Binary()},
		{What: "Firefox add-on", Where: dir.AddOn()},
		{What: "Receipt", Where: dir.Receipt()},
	}
	for _, unpacked := range []Change{{What: "Extension", Where: dir.Extension()}, {What: "Pi package", Where: dir.Pi()}} {
		if exists(filepath.Join(unpacked.Where, stamp)) {
			own = append(own, unpacked)
		}
	}
	r.setAsideRunningProgram(dir.Binary())
	r.removeEach(own)
	removeOldBinaries(dir.Binary())
	_ = os.Remove(filepath.Dir(dir.Binary()))
	_ = os.Remove(dir.Join(stamp))

	// Other programs use these names too.
	state := []Change{
		{What: "Logs", Where: dir.Logs()},
		{What: "Saved results", Where: dir.Spill()},
		{What: "Cache", Where: dir.Cache()},
		{What: "Throw-away profiles", Where: dir.Fresh()},
		{What: "List of profiles", Where: dir.Known()},
		{What: "Sockets", Where: dir.Run()},
	}
	personal := []Change{{What: "Settings", Where: dir.Config()}, {What: "Managed profile", Where: dir.Profile()}, {What: "Named profiles", Where: dir.Named()}}
	common := slices.Concat(state, personal)
	spared, note := personal, "--purge removes it"
	switch {
	case isShared(dir, slices.Concat(own, common)):
		spared, note = common, "the folder also holds what is not tabwire's, so check this and delete it by hand"
	case purge:
		r.removeEach(common)
	default:
		r.removeEach(state)
	}

	left, _ := os.ReadDir(string(dir))
	for _, entry := range left {
		kept := Change{What: "Other", Where: dir.Join(entry.Name())}
		if at := slices.IndexFunc(spared, func(c Change) bool { return c.Where == kept.Where }); at >= 0 {
			kept = spared[at]
			kept.Note = note
			// A later --purge must still recognise the folder.
			r.warn(os.WriteFile(dir.Join(stamp), nil, 0o600))
		}
		r.Kept = append(r.Kept, kept)
	}
	_ = os.Remove(string(dir))
}

// setAsideRunningProgram serves Windows, which lets a program that runs be moved but not deleted.
func (r *Removal) setAsideRunningProgram(program string) {
	if runtime.GOOS != "windows" {
		return
	}
	self, _ := os.Executable()
	running, errRunning := os.Stat(self)
	installed, errInstalled := os.Stat(program)
	if errRunning != nil || errInstalled != nil || !os.SameFile(running, installed) {
		return
	}
	aside := filepath.Join(os.TempDir(), fmt.Sprintf("tabwire.%d.old", os.Getpid()))
	if os.Rename(program, aside) == nil {
		r.Kept = append(r.Kept, Change{"Program, moved", aside, "it cannot delete itself; delete it by hand"})
	}
}

// isShared reports whether the folder, or its bin, holds something that tabwire has no name for.
func isShared(dir home.Dir, known []Change) bool {
	bin := filepath.Dir(dir.Binary())
	for _, folder := range []string{string(dir), bin} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			// Windows' manifests and old binaries have our name, and editors and file managers leave their own files beside ours.
			isKnown := path == bin || strings.Contains(entry.Name(), "tabwire") || entry.Name() == ".DS_Store" ||
				slices.ContainsFunc(known, func(c Change) bool {
					return path == c.Where || filepath.Ext(c.Where) != "" && strings.HasPrefix(path, c.Where)
				})
			if !isKnown {
				return true
			}
		}
	}
	return false
}

func (r *Removal) removeEach(items []Change) {
	for _, item := range items {
		if exists(item.Where) {
			r.remove(item)
		}
	}
}

// remove deletes a file or a folder, and lists it only if that worked.
func (r *Removal) remove(item Change) {
	if err := os.RemoveAll(item.Where); err != nil {
		r.warn(fmt.Errorf("%w; delete it by hand once nothing runs from it", err))
		return
	}
	r.Removed = append(r.Removed, item)
}

func (r *Removal) warn(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.Warnings = append(r.Warnings, err.Error())
	}
}
