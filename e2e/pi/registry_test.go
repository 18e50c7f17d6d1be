//go:build release

package pi

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

// registry stands in for npm's, on loopback, with the tarballs in folder.
func registry(t *testing.T, folder string) string {
	t.Helper()
	tarballs, _ := filepath.Glob(filepath.Join(folder, "*.tgz"))
	paths := rig.Paths{}
	for _, path := range tarballs {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		manifest, download := manifestIn(t, content), "/-/"+filepath.Base(path)
		name, _ := manifest["name"].(string)
		version, _ := manifest["version"].(string)
		if manifest["scripts"] != nil {
			t.Errorf("%s has scripts: %v", name, manifest["scripts"])
		}
		digest := sha512.Sum512(content)
		paths[download] = func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) }
		paths["/"+name] = func(w http.ResponseWriter, r *http.Request) {
			manifest := maps.Clone(manifest)
			manifest["dist"] = map[string]string{"tarball": "http://" + r.Host + download, "integrity": "sha512-" + base64.StdEncoding.EncodeToString(digest[:])}
			_ = json.NewEncoder(w).Encode(map[string]any{ // npm reports a broken answer
				"name": name, "dist-tags": map[string]string{"latest": version}, "versions": map[string]any{version: manifest},
			})
		}
	}
	return rig.Loopback(t, paths)
}

func manifestIn(t *testing.T, tarball []byte) (manifest map[string]any) {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	for archive := tar.NewReader(unzipped); err == nil && manifest == nil; {
		var header *tar.Header
		if header, err = archive.Next(); err == nil && header.Name == "package/package.json" {
			err = json.NewDecoder(archive).Decode(&manifest)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}
