// Package install connects tabwire to the browsers and the agents on this machine, checks that connection, and undoes it.
package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"tabwire/bridge/home"
	"tabwire/webext"
)

// Options says what to install, and where.
type Options struct {
	Home home.Dir
	// UserDataDir registers the host for that folder alone, instead of with every browser found.
	UserDataDir string
	NoPi        bool
	// Clients are the other agents to register with, by name.
	Clients []string
	// StoreID also lets the extension with that id start the host, from now on.
	StoreID string
}

// Change is one thing that was written, removed or kept.
type Change struct {
	What  string `json:"what"`
	Where string `json:"where"`
	Note  string `json:"note,omitempty"`
}

// Report is the outcome of Install.
type Report struct {
	Wrote []Change `json:"wrote"`
	// Warnings are steps that could not be taken, each with what to do about it.
	Warnings []string `json:"warnings,omitempty"`
	// Failed are the clients, and the user data folder, that were named and are not registered.
	Failed []string `json:"failed,omitempty"`
	// Upgraded is set when another build was replaced, so running hosts are out of date.
	Upgraded bool `json:"upgraded"`
	// Browsers counts those that can now start the host.
	Browsers int `json:"browsers"`
}

// receipt remembers what cannot be worked out again from the browser table.
type receipt struct {
	Format       int      `json:"format"`
	UserDataDirs []string `json:"userDataDirs,omitempty"`
	// Standard is set once the host has been registered with the browsers' own folders.
	Standard bool `json:"standard,omitempty"`
	Pi       bool `json:"pi,omitempty"`
	// Clients are those that were given our skills.
	Clients []string `json:"clients,omitempty"`
	// StoreID takes the place of webext.StoreID.
	StoreID string `json:"storeId,omitempty"`
	// Created lists the folders that were made to hold manifests and skills, parents first.
	Created []string `json:"created,omitempty"`
}

// readReceipt gives an empty receipt for a missing or damaged one, so that installing again always mends it.
func readReceipt(dir home.Dir) receipt {
	r := receipt{Format: 1}
	_ = home.ReadJSON(dir.Receipt(), &r)
	return r
}

// browsers returns those that the host is meant to be registered with.
func (r receipt) browsers(s system) []Browser {
	var all []Browser
	if r.Standard {
		all = s.browsers()
	}
	for _, folder := range r.UserDataDirs {
		all = append(all, s.custom(folder))
	}
	return all
}

// Install copies the running binary and the extension into the home folder, and registers them. Running it again upgrades.
func Install(ctx context.Context, opts Options) (Report, error) {
	dir, sys := opts.Home, thisSystem()
	var report Report
	var clients []Client
	for _, name := range opts.Clients {
		client, err := sys.clientNamed(name)
		if err != nil {
			return report, err
		}
		clients = append(clients, client)
	}
	receipt := readReceipt(dir)
	if err := receipt.chooseStoreID(opts.StoreID); err != nil {
		return report, err
	}
	targets := sys.browsers()
	if opts.UserDataDir == "" {
		receipt.Standard = true
	} else {
		folder, err := userDataDir(opts.UserDataDir)
		if err != nil {
			return report, err
		}
		if !slices.Contains(receipt.UserDataDirs, folder) {
			receipt.UserDataDirs = append(receipt.UserDataDirs, folder)
		}
		targets = []Browser{sys.custom(folder)}
	}

	var err error
	if report.Upgraded, err = unpackProgram(dir); err != nil {
		return report, err
	}
	if opts.StoreID != "" {
		// The host manifests take their ids from the receipt.
		if err := home.WriteJSON(dir.Receipt(), receipt); err != nil {
			return report, err
		}
		if err := renewManifests(dir, receipt.browsers(sys)); err != nil {
			return report, err
		}
	}
	report.Wrote = []Change{{What: "Program", Where: dir.Binary()}, {What: "Extension", Where: dir.Extension()}}
	if err := report.packAddOn(dir, targets); err != nil {
		return report, err
	}
	for _, browser := range targets {
		if browser.Confined != "" {
			report.Warnings = append(report.Warnings, confinedProblem(browser)+" "+confinedFix)
			continue
		}
		for _, path := range browser.manifests(dir) {
			receipt.Created = append(receipt.Created, missingFolders(filepath.Dir(path))...)
		}
		written, err := browser.register(dir)
		report.Wrote = append(report.Wrote, written...)
		if err != nil {
			report.Warnings = append(report.Warnings, fmt.Sprintf("The host was not registered with %s: %v.", browser.Name, err))
			if browser.Custom {
				report.Failed = append(report.Failed, browser.DataDir)
			}
			continue
		}
		report.Browsers++
	}
	if len(targets) == 0 {
		report.Warnings = append(report.Warnings, noBrowserProblem+" "+noBrowserFix)
	}
	report.registerClients(ctx, dir, &receipt, clients)
	// A Pi package that is already registered must keep step with the binary.
	if !opts.NoPi || receipt.Pi {
		if err := unpackPi(dir); err != nil {
			return report, errors.Join(err, home.WriteJSON(dir.Receipt(), receipt))
		}
		report.Wrote = append(report.Wrote, Change{What: "Pi package", Where: dir.Pi()})
	}
	if !opts.NoPi {
		if change, err := registerPi(ctx, dir); err != nil {
			report.Warnings = append(report.Warnings, err.Error())
		} else {
			receipt.Pi, report.Wrote = true, append(report.Wrote, change)
		}
	}
	return report, home.WriteJSON(dir.Receipt(), receipt)
}

// Prepare makes a managed browser's user data folder able to start the host.
// It leaves a deliberate installation as it is: only Install changes what the everyday browser runs.
func Prepare(dir home.Dir, dataDir string) error {
	browser := thisSystem().custom(dataDir)
	if browser.registry != "" {
		if err := mayTakeKey(hostNamedIn(readRegistry(registryKey(browser.registry))), dir.Binary(), exists); err != nil {
			return err
		}
	}
	if !exists(dir.Receipt()) || !exists(dir.Binary()) || !exists(filepath.Join(dir.Extension(), "manifest.json")) {
		if _, err := unpackProgram(dir); err != nil {
			return err
		}
	}
	_, err := browser.register(dir)
	return err
}

// mayTakeKey guards Windows' one registration for all user data folders, which now starts the program registered.
func mayTakeKey(registered, own string, exists func(path string) bool) error {
	if registered == "" || strings.EqualFold(registered, own) || !exists(registered) {
		return nil
	}
	return fmt.Errorf("Windows registers one tabwire for all browsers, and that is %s. "+
		"Use that copy, or run `tabwire install` to put this one in its place", registered)
}

func unpackProgram(dir home.Dir) (upgraded bool, err error) {
	if err := os.MkdirAll(dir.Run(), 0o700); err != nil {
		return false, fmt.Errorf("%w; set %s to a folder that you can write to", err, home.Variable)
	}
	lock := flock.New(filepath.Join(dir.Run(), "unpack.lock"))
	if err := lock.Lock(); err != nil {
		return false, err
	}
	defer lock.Close()
	extension, err := readTree(webext.Files())
	if err != nil {
		return false, err
	}
	// The extension goes first: a new host tells the old extension to reload, which must find the new files.
	if err := extension.unpack(dir.Extension()); err != nil {
		return false, err
	}
	return copyBinary(dir.Binary())
}

// userDataDir accepts a user data folder, or the profile folder inside it that chrome://version shows.
func userDataDir(typed string) (string, error) {
	folder, err := home.Expand(typed)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is a file; --user-data-dir takes the folder that the browser is started with", folder)
	}
	if parent := filepath.Dir(folder); exists(filepath.Join(folder, "Preferences")) && exists(filepath.Join(parent, "Local State")) {
		return parent, nil
	}
	return folder, nil
}

// missingFolders returns folder and those of its ancestors that do not exist, parents first.
func missingFolders(folder string) []string {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
		return nil
	}
	return append(missingFolders(filepath.Dir(folder)), folder)
}

const (
	noBrowserProblem = "No Chrome, Chromium, Edge, Brave, Vivaldi, Arc, Dia or Firefox was found."
	noBrowserFix     = "Install one and run `tabwire install`, adding --user-data-dir DIR if its data is in an unusual place."
	confinedFix      = "Install the browser from its maker's own package (.deb or .rpm), then run `tabwire install` again."
)

func confinedProblem(b Browser) string {
	return fmt.Sprintf("%s is a %s, whose sandbox keeps it from starting tabwire's host, and tabwire does not loosen that sandbox.", b.Name, b.Confined)
}
