package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/bridge"
	"tabwire/bridge/home"
)

// registerClients adds us to the named clients, and renews the skills of those that have us already.
func (r *Report) registerClients(ctx context.Context, dir home.Dir, receipt *receipt, named []Client) {
	for _, client := range thisSystem().clients() {
		isNamed := slices.ContainsFunc(named, func(c Client) bool { return c.Name == client.Name })
		if isNamed {
			change, err := client.register(ctx, dir)
			if err != nil {
				r.Warnings = append(r.Warnings, fmt.Sprintf("tabwire is not registered with %s: %v.", client.Title, err))
				r.Failed = append(r.Failed, client.Name)
				continue
			}
			if r.Wrote = append(r.Wrote, change); !slices.Contains(receipt.Clients, client.Name) {
				receipt.Clients = append(receipt.Clients, client.Name)
			}
		}
		if !slices.Contains(receipt.Clients, client.Name) {
			continue
		}
		receipt.Created = append(receipt.Created, missingFolders(client.skills)...)
		if err := client.unpackSkills(); err != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s lacks some of tabwire's skills: %v.", client.Title, err))
		} else {
			r.Wrote = append(r.Wrote, Change{What: client.Title + " skills", Where: client.skills})
		}
	}
}

// register leaves an entry that the user wrote as it is. It ends by reading the file, whatever the client's command said.
func (c Client) register(ctx context.Context, dir home.Dir) (Change, error) {
	change := Change{What: c.Title + " settings", Where: c.file}
	program, listed, err := c.entry()
	switch {
	case err != nil:
		return change, err
	case listed && !canRun(program):
		return change, fmt.Errorf("its entry starts %q, which cannot be run; take tabwire out of %s, and install again", program, c.file)
	case listed:
		change.Note = "already lists tabwire"
		return change, nil
	case c.command() != "":
		err = runCommand(ctx, c.program, c.add(dir.Binary())...)
	case c.ownsFile:
		err = fmt.Errorf("%s is not on PATH", c.program)
	}
	// VS Code's command does nothing in a remote terminal or before 1.99.
	if _, listed, _ = c.entry(); !listed && !c.ownsFile {
		err = c.edit(&serverEntry{"stdio", dir.Binary(), []string{"mcp"}})
	}
	if _, listed, _ = c.entry(); err == nil && !listed {
		err = fmt.Errorf("its command left %s without the entry", c.file)
	}
	return change, err
}

// canRun trusts a path with a variable in it, which only the client can fill in.
func canRun(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil || strings.Contains(program, "${")
}

func skillNames() (names []string) {
	entries, _ := bridge.Pi.ReadDir("pi/skills") // it is embedded
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (c Client) unpackSkills() error {
	var problems []error
	for _, name := range skillNames() {
		folder := filepath.Join(c.skills, name)
		if exists(folder) && !exists(filepath.Join(folder, stamp)) {
			problems = append(problems, fmt.Errorf("%s is not tabwire's, and was left as it is", folder))
			continue
		}
		embedded, _ := fs.Sub(bridge.Pi, "pi/skills/"+name)
		files, err := readTree(embedded)
		problems = append(problems, err, files.unpack(folder))
	}
	return errors.Join(problems...)
}

// unregisterClients removes the entries that start this installation, and the skills that it wrote.
func (r *Removal) unregisterClients(ctx context.Context, dir home.Dir, receipt receipt) {
	for _, client := range thisSystem().clients() {
		program, listed, _ := client.entry()
		change := Change{What: "Entry in " + client.Title + "'s settings", Where: client.file}
		if listed && program != dir.Binary() {
			change.Note = "it starts another program"
			r.Kept = append(r.Kept, change)
		} else if listed {
			if err := client.unregister(ctx); err != nil {
				r.warn(fmt.Errorf("%s still lists tabwire (%w). Take it out of %s", client.Title, err, client.file))
			} else {
				r.Removed = append(r.Removed, change)
			}
		}
		for _, name := range skillNames() {
			if folder := filepath.Join(client.skills, name); slices.Contains(receipt.Clients, client.Name) && exists(filepath.Join(folder, stamp)) {
				r.remove(Change{What: client.Title + " skill", Where: folder})
			}
		}
	}
}

func (c Client) unregister(ctx context.Context) error {
	if !c.ownsFile && (c.remove == nil || c.command() == "") {
		return c.edit(nil)
	}
	err := runCommand(ctx, c.program, c.remove...)
	if _, listed, _ := c.entry(); err == nil && listed {
		return errEntryLeft
	}
	return err
}

// DiagnoseClients reports on each client that lists tabwire, or that install registered it with.
func DiagnoseClients(dir home.Dir) (checks []Check) {
	registered := readReceipt(dir).Clients
	for _, client := range thisSystem().clients() {
		program, listed, err := client.entry()
		again := "Run `tabwire install --client " + client.Name + "`."
		switch {
		case !listed && !slices.Contains(registered, client.Name):
		case err != nil:
			checks = append(checks, Check{client.Title, Warn, err.Error() + ".", "Correct that file."})
		case !listed:
			checks = append(checks, Check{client.Title, Warn, client.file + " no longer lists tabwire.", again})
		case !canRun(program):
			checks = append(checks, Check{client.Title, Fail, fmt.Sprintf("It starts %q, which cannot be run.", program), "Take tabwire out of " + client.file + ". " + again})
		default:
			checks = append(checks, Check{client.Title, OK, "Starts " + program, ""})
		}
	}
	return checks
}
