package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tabwire/host/internal/fault"
)

// ProjectFile is the name of a project's settings, looked for in the working directory and above it.
const ProjectFile = ".tabwire.json"

const maxFileBytes = 1 << 20

// nearest returns the path of name in dir or the closest folder above it, or "".
func nearest(dir, name string) string {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// readSmall refuses what a cloned repository could hang the host with: a link to a pipe or a device, or a huge file.
func readSmall(path string) ([]byte, error) {
	info, err := os.Stat(path) // merely opening a pipe would block
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file; remove or replace it", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(content) > maxFileBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB; remove or replace it", path, maxFileBytes>>20)
	}
	return content, err
}

// readObject returns the members of a JSON settings file. A missing or empty file has none.
func readObject(path string) (map[string]json.RawMessage, error) {
	saved, err := readSmall(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var text []byte
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), saved)
	}
	if err != nil {
		return nil, fault.New(fault.BadInput, "cannot read the settings: %v", err)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	var members map[string]json.RawMessage
	err = json.Unmarshal(text, &members)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		return nil, fault.New(fault.BadInput, "%s, line %d, is not valid JSON: %v", path, line, err)
	}
	if err != nil {
		return nil, fault.New(fault.BadInput, "%s must hold one JSON object, in { }", path)
	}
	return members, nil
}

func (c *Config) applyFile(path string, project bool) error {
	members, err := readObject(path)
	if err != nil {
		return err
	}
	var version int
	if json.Unmarshal(members["version"], &version) == nil && version > FormatVersion {
		return fault.New(fault.BadInput, "%s has format version %d, from a newer tabwire; upgrade tabwire", path, version)
	}
	if err := c.applyMembers(members, "", project); err != nil {
		return fault.New(fault.BadInput, "%s: %v", path, err)
	}
	return nil
}

func (c *Config) applyMembers(members map[string]json.RawMessage, prefix string, project bool) error {
	settings := map[string]setting{}
	for _, setting := range c.settings() {
		settings[setting.key] = setting
	}
	delete(settings, "")
	keys := slices.Sorted(maps.Keys(settings))

	for _, name := range slices.Sorted(maps.Keys(members)) {
		key := prefix + name
		setting, known := settings[key]
		var err error
		switch {
		case known && project && setting.tag.Get("project") != "yes":
			err = errors.New("cannot be set by a project; move it to your own config.json")
		case known:
			err = setting.set(members[name])
		case slices.ContainsFunc(keys, func(other string) bool { return strings.HasPrefix(other, key+".") }):
			var group map[string]json.RawMessage
			if json.Unmarshal(members[name], &group) != nil {
				err = errors.New("must be an object, in { }")
			} else if err := c.applyMembers(group, key+".", project); err != nil {
				return err
			}
		default:
			return fmt.Errorf("%q is not a setting; did you mean %q?", key, fault.Nearest(key, withGroups(keys)))
		}
		if err != nil {
			return fmt.Errorf("%q %w", key, err)
		}
	}
	return nil
}

func withGroups(keys []string) []string {
	for _, key := range keys {
		if group, _, nested := strings.Cut(key, "."); nested {
			keys = append(keys, group)
		}
	}
	return keys
}
