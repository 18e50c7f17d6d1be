// Package webext embeds the built extension. `make build` writes dist before Go compiles this.
package webext

import (
	"embed"
	"io/fs"
)

// ID follows from the key in manifest.json, so it is the same wherever the extension is unpacked.
const ID = "nbihpaphfdpclphgdggfgdabldipmkmj"

var (
	//go:embed dist
	built embed.FS
	//go:embed dist/build.txt
	digest string
)

// Files returns the unpacked extension.
func Files() fs.FS {
	files, _ := fs.Sub(built, "dist") // fails only for an invalid name
	return files
}

// Build returns the digest that the embedded extension reports in its hello.
func Build() string { return digest }
