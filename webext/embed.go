// Package webext embeds the built extension. `make build` writes dist before Go compiles this.
package webext

import (
	"embed"
	"io/fs"
)

// ID follows from the key in manifest.json, so it is the same wherever the extension is unpacked.
const ID = "nbihpaphfdpclphgdggfgdabldipmkmj"

// The pattern also matches dist.txt, so that the package compiles before the extension is built.
//
//go:embed dist*
var built embed.FS

// Files returns the unpacked extension.
func Files() fs.FS {
	files, _ := fs.Sub(built, "dist") // fails only for an invalid name
	return files
}

// Build returns the digest that the embedded extension reports in its hello, or "" if none was built.
func Build() string {
	digest, _ := built.ReadFile("dist/build.txt")
	return string(digest)
}
