package command

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"tabwire/bridge/home"
	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
)

// File is a file that a command saved, and that was seen to exist.
type File struct {
	// Kind is such as "Screenshot".
	Kind string `json:"kind"`
	Path string `json:"absolutePath"`
	Size int64  `json:"sizeBytes"`
}

func (f File) String() string {
	return fmt.Sprintf("✓ %s saved to %s (%d bytes)", f.Kind, f.Path, f.Size)
}

// Saved looks at a file that was just written.
func Saved(kind, path string) (File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return File{}, fault.New(fault.NotFound, "The %s is not at %s: %v", strings.ToLower(kind), path, err)
	}
	return File{Kind: kind, Path: path, Size: info.Size()}, nil
}

// Path makes a path, as people type it, absolute from the caller's folder.
func (c *Call) Path(typed string) (absolute string, err error) {
	defer func() { c.trail.typed[absolute] = typed }()
	path := address.Unwrap(typed)
	switch {
	case path == "":
		return "", fault.New(fault.BadInput, "The path is empty.")
	case filepath.IsAbs(path) || path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/"):
		return home.Expand(path)
	case c.Cwd == "":
		return "", fault.New(fault.BadInput, "%s is relative, and the caller has no working folder. Give a full path.", path)
	}
	return filepath.Join(c.Cwd, path), nil
}

// sniffFile judges a file by its start. mimetype.DetectFile would read all of it, since package fetch lifts the library's limit.
func sniffFile(path string) *mimetype.MIME {
	const enough = 4 << 10
	file, err := os.Open(path)
	if err != nil {
		return mimetype.Lookup("application/octet-stream")
	}
	defer file.Close()
	detected, _ := mimetype.DetectReader(io.LimitReader(file, enough)) // a failure gives application/octet-stream
	return detected
}
