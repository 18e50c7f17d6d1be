package webext

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"time"
)

// FirefoxID is the add-on's id in worker/browser/firefox/manifest.json.
const FirefoxID = "tabwire@tabwire.dev"

// FirefoxAddOn returns the extension packed for Firefox, as an unsigned XPI. One build always gives the same bytes.
func FirefoxAddOn() ([]byte, error) {
	files := map[string][]byte{}
	for _, folder := range []string{"dist", "dist-firefox"} {
		err := fs.WalkDir(built, folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[path[len(folder)+1:]], err = built.ReadFile(path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = entry.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
