package install

import (
	"errors"
	"os"
	"path/filepath"

	"tabwire/bridge/home"
	"tabwire/webext"
)

// HostName is the name by which the extension asks its browser for the host.
const HostName = "dev.tabwire.host"

// manifest is Chrome's native messaging host manifest.
type manifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins,omitempty"`
	// AllowedExtensions is Firefox's field. It rejects a manifest that also has Chrome's.
	AllowedExtensions []string `json:"allowed_extensions,omitempty"`
}

func (b Browser) writeManifest(dir home.Dir, path string) error {
	m := manifest{
		Name:           HostName,
		Description:    "Connects coding agents to this browser",
		Path:           dir.Binary(),
		Type:           "stdio",
		AllowedOrigins: extensionOrigins(dir),
	}
	if b.Firefox {
		m.AllowedOrigins, m.AllowedExtensions = nil, []string{webext.FirefoxID}
	}
	return home.WriteJSON(path, m)
}

// hostNamedIn returns the program that a manifest starts, or "" if there is no readable manifest.
func hostNamedIn(path string) string {
	var m manifest
	_ = home.ReadJSON(path, &m)
	return m.Path
}

// manifests returns the files that register the host with b.
func (b Browser) manifests(dir home.Dir) []string {
	if b.isOpenFirefox() {
		return []string{b.firefoxManifest(dir)}
	}
	if b.registry != "" {
		return []string{dir.Join(HostName + ".json")}
	}
	var paths []string
	for _, folder := range b.hostDirs {
		paths = append(paths, filepath.Join(folder, "NativeMessagingHosts", HostName+".json"))
	}
	return paths
}

func registryKey(vendor string) string {
	return `Software\` + vendor + `\NativeMessagingHosts\` + HostName
}

// register makes b start this home's binary, and returns what it wrote.
func (b Browser) register(dir home.Dir) (written []Change, err error) {
	for _, path := range b.manifests(dir) {
		change := Change{What: b.Name, Where: path}
		previous := hostNamedIn(path)
		if err := b.writeManifest(dir, path); err != nil {
			return written, err
		}
		if b.registry != "" {
			key := registryKey(b.registry)
			previous, change.Where = hostNamedIn(readRegistry(key)), `HKCU\`+key
			if err := writeRegistry(key, path); err != nil {
				return written, err
			}
		}
		if previous != "" && previous != dir.Binary() {
			change.Note = "replaces the copy at " + previous
		}
		written = append(written, change)
	}
	return written, nil
}

// renewManifests rewrites the manifests that start this home's binary, and no other copy's.
func renewManifests(dir home.Dir, browsers []Browser) (err error) {
	for _, browser := range browsers {
		for _, path := range browser.manifests(dir) {
			if hostNamedIn(path) == dir.Binary() {
				err = errors.Join(err, browser.writeManifest(dir, path))
			}
		}
	}
	return err
}

// unregister undoes register, but leaves a registration that another copy of tabwire has since taken over.
func (b Browser) unregister(dir home.Dir) (removed []Change, err error) {
	for _, path := range b.manifests(dir) {
		if key := registryKey(b.registry); b.registry != "" && readRegistry(key) == path {
			if err := deleteRegistry(key); err != nil {
				return removed, err
			}
			removed = append(removed, Change{What: b.Name, Where: `HKCU\` + key})
		}
		if hostNamedIn(path) == dir.Binary() {
			if err := os.Remove(path); err != nil {
				return removed, err
			}
			removed = append(removed, Change{What: b.Name, Where: path})
		}
	}
	return removed, nil
}
