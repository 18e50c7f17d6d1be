package install

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/bridge"
	"tabwire/bridge/home"
	"tabwire/bridge/wire"
)

func unpackPi(dir home.Dir) error {
	files, err := readTree(bridge.Pi)
	if err != nil {
		return err
	}
	files["package.json"], err = json.MarshalIndent(map[string]any{
		"name":    "tabwire",
		"version": wire.Version,
		"type":    "module",
		"private": true,
		"pi": map[string][]string{
			"extensions": {"./pi/tabwire.gen.js"},
			"skills":     {"./pi/skills"},
			"prompts":    {"./pi/prompts"},
		},
	}, "", "  ")
	if err != nil {
		return err
	}
	return files.unpack(dir.Pi())
}

// piSettings is the file in which Pi lists its packages.
func piSettings() string {
	file, _ := home.Expand(filepath.Join(cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"), "settings.json"))
	return file
}

// piCopies returns the sources from which Pi loads a tabwire package.
func piCopies() []string { return piSources("tabwire") }

// piSources returns the sources from which Pi loads the named package, local ones as absolute paths.
func piSources(name string) []string {
	var settings struct{ Packages []json.RawMessage }
	_ = home.ReadJSON(piSettings(), &settings) // Pi reports its own damaged settings.
	var sources []string
	for _, entry := range settings.Packages {
		var filtered struct{ Source string }
		if json.Unmarshal(entry, &filtered.Source) != nil && json.Unmarshal(entry, &filtered) != nil {
			continue
		}
		source := filtered.Source
		folder, _ := home.Expand(source)
		if !filepath.IsAbs(source) && !strings.HasPrefix(source, "~") {
			folder = filepath.Join(filepath.Dir(piSettings()), source)
		}
		var local struct{ Name string }
		if home.ReadJSON(filepath.Join(folder, "package.json"), &local) == nil {
			if path.Base(local.Name) == name {
				sources = append(sources, folder)
			}
		} else if strings.Contains(source, ":") && remoteName(source) == name {
			sources = append(sources, source)
		}
	}
	return sources
}

// remoteName returns the package's name in a source such as git:host/owner/tabwire@v1 or npm:@scope/name.
func remoteName(source string) string {
	name, _, _ := strings.Cut(source[strings.LastIndexAny(source, "/:")+1:], "@")
	return strings.TrimSuffix(name, ".git")
}

// registerPi goes through Pi's own command, so that Pi alone writes its settings.
func registerPi(ctx context.Context, dir home.Dir) (Change, error) {
	change := Change{What: "Pi settings", Where: piSettings()}
	switch copies := piCopies(); {
	case slices.Contains(copies, dir.Pi()):
		change.Note = "already lists the package"
		return change, nil
	case len(copies) > 0:
		return change, fmt.Errorf("Pi already loads tabwire from %s, so no second copy was added.", copies[0])
	}
	if err := runCommand(ctx, "pi", "install", dir.Pi()); err != nil {
		return change, fmt.Errorf("The Pi package is not registered (%w). To use tabwire in Pi, run: pi install %s", err, ShellWord(dir.Pi()))
	}
	return change, nil
}

func unregisterPi(ctx context.Context, dir home.Dir) error {
	err := runCommand(ctx, "pi", "remove", dir.Pi())
	if err == nil && slices.Contains(piCopies(), dir.Pi()) {
		return errEntryLeft
	}
	return err
}
