package webext

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"

	"tabwire/bridge/wire"
)

// StoreID is the id that the Chrome Web Store gives the listing. It is empty until there is one.
const StoreID = ""

// StoreFiles returns the extension as the store takes it, by path.
func StoreFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(Files(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != "build.txt" {
			files[path], err = fs.ReadFile(Files(), path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	digest := []byte(`"` + Build() + `"`)
	if !bytes.Contains(files["worker.js"], digest) {
		return nil, errors.New("the extension's worker lacks its digest: run `make extension`")
	}
	files["worker.js"] = bytes.ReplaceAll(files["worker.js"], digest, []byte(`"`+wire.StoreBuild+`"`))

	var manifest map[string]json.RawMessage
	if err := json.Unmarshal(files["manifest.json"], &manifest); err != nil {
		return nil, err
	}
	// The store signs with a key of its own, and rejects a manifest that brings one.
	delete(manifest, "key")
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(manifest)
	files["manifest.json"] = text.Bytes()
	return files, err
}
