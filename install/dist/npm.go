package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"tabwire/bridge/home"
	"tabwire/bridge/wire"
)

// npmRoot is the folder that npm expects at the top of a tarball.
const npmRoot = "package/"

var inNodesWords = strings.NewReplacer("windows", "win32", "amd64", "x64", "/", "-")

// platformPackage is the name that bridge/npm/binary.ts looks for.
func platformPackage(platform string) string { return "@tabwire/" + inNodesWords.Replace(platform) }

// npmBinary returns the tarball that holds one platform's program.
func npmBinary(platform string, program file) (string, []file, error) {
	target := inNodesWords.Replace(platform)
	system, processor, _ := strings.Cut(target, "-")
	files, err := npmPackage(map[string]any{
		"name":        platformPackage(platform),
		"description": "The tabwire program for " + target + ". Install tabwire, which picks the right one",
		"os":          []string{system},
		"cpu":         []string{processor},
		// Yarn would keep the program in a zip, from which it cannot run.
		"preferUnplugged": true,
	})
	program.name = npmRoot + path.Base(program.name)
	return fmt.Sprintf("tabwire-%s-%s.tgz", target, wire.Version), append(files, program), err
}

// npmLauncher returns the tarball that users install, which is also the Pi package.
func npmLauncher() (string, []file, error) {
	var fields map[string]any
	if err := home.ReadJSON("package.json", &fields); err != nil {
		return "", nil, err
	}
	delete(fields, "devDependencies")
	binaries := map[string]string{}
	for _, platform := range everyPlatform {
		binaries[platformPackage(platform)] = wire.Version
	}
	const fromPi = "@earendil-works/pi-tui"
	maps.Copy(fields, map[string]any{
		"bin":                  map[string]string{"tabwire": "launcher.js"},
		"engines":              map[string]string{"node": ">=20"},
		"optionalDependencies": binaries,
		"peerDependencies":     map[string]string{fromPi: "*"},
		// Pi supplies it, and npx must not fetch it.
		"peerDependenciesMeta": map[string]any{fromPi: map[string]bool{"optional": true}},
	})
	bundler := exec.Command(filepath.Join("node_modules", ".bin", "esbuild"), "bridge/npm/launcher.ts", "--bundle", "--platform=node", "--format=esm", "--target=node20")
	bundler.Stderr = os.Stderr
	launcher, err := bundler.Output()
	if err != nil {
		return "", nil, err
	}
	files, err := npmPackage(fields, "README.md", "CHANGELOG.md", "bridge/pi/tabwire.gen.js", "bridge/pi/skills", "bridge/pi/prompts")
	return "tabwire-" + wire.Version + ".tgz", append(files, file{npmRoot + "launcher.js", 0o755, launcher}), err
}

// npmPackage adds what every package has to the fields of its package.json and to its files.
func npmPackage(fields map[string]any, roots ...string) ([]file, error) {
	fields["version"], fields["license"] = wire.Version, "MIT"
	// npm accepts a package's provenance only if the package names the repository that built it.
	if repository := os.Getenv("GITHUB_REPOSITORY"); repository != "" {
		fields["repository"] = map[string]string{"type": "git", "url": "git+https://github.com/" + repository + ".git"}
	}
	manifest, err := json.MarshalIndent(fields, "", "  ")
	if err != nil {
		return nil, err
	}
	files, err := collect(os.DirFS("."), npmRoot, append(roots, "LICENSE")...)
	return append(files, file{npmRoot + "package.json", 0o644, manifest}), err
}
