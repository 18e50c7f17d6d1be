package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// serverEntry is how a client starts us.
type serverEntry struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// read gives an empty file for one that is missing. Windows' editors may start it with a byte order mark.
func (c Client) read() ([]byte, error) {
	content, err := os.ReadFile(c.file)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return bytes.TrimPrefix(content, []byte("\ufeff")), err
}

func (c Client) servers() (map[string]any, error) {
	content, err := c.read()
	var settings map[string]any
	switch {
	case err != nil || len(bytes.TrimSpace(content)) == 0:
	case filepath.Ext(c.file) == ".toml":
		err = toml.Unmarshal(content, &settings)
	default:
		if content, err = hujson.Standardize(content); err == nil {
			err = json.Unmarshal(content, &settings)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w)", c.file, err)
	}
	servers, _ := settings[c.key].(map[string]any)
	return servers, nil
}

// entry returns the program that the client starts under our name.
func (c Client) entry() (program string, listed bool, err error) {
	servers, err := c.servers()
	entry, listed := servers[serverName].(map[string]any)
	program, _ = entry["command"].(string)
	return program, listed, err
}

// edit adds our entry or, given nil, removes it. The rest of the file stays as it is, comments included.
func (c Client) edit(entry *serverEntry) error {
	servers, err := c.servers()
	if err != nil {
		return err
	}
	content, _ := c.read()
	if len(bytes.TrimSpace(content)) == 0 {
		content = []byte("{}\n")
	}
	change := map[string]any{"op": "add", "path": "/" + c.key + "/" + serverName, "value": entry}
	if entry == nil {
		change = map[string]any{"op": "remove", "path": change["path"]}
	} else if servers == nil {
		change["path"], change["value"] = "/"+c.key, map[string]any{serverName: entry}
	}
	patch, _ := json.Marshal([]any{change})
	document, err := hujson.Parse(content)
	if err == nil {
		err = document.Patch(patch)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be changed (%w)", c.file, err)
	}
	// A file among someone's dotfiles may be a link, which is to stay one.
	path := c.file
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return writeFile(path, document.Pack())
}
