package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"tabwire/e2e/rig"
)

// installPeer fetches one version of an npm package, once, into a folder that git ignores, and returns its directory.
func installPeer(name, version string) (string, error) {
	prefix := rig.Root(".peers", filepath.Base(name)+"-"+version)
	installed := filepath.Join(prefix, "node_modules", name)
	if _, err := os.Stat(installed); err == nil {
		return installed, nil
	}
	npm := exec.Command("npm", "install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", name+"@"+version)
	if out, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("installing %s: %w\n%s", name, err, out)
	}
	return installed, nil
}
