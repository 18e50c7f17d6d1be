package command

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
)

// destination is where a command is to save its file. The zero value is the session's own folder.
type destination struct {
	path     string
	isFolder bool
}

// destination checks that the path can be written, so that a command fails before it has done anything.
func (c *Call) destination(typed string) (destination, error) {
	if typed == "" {
		return destination{}, nil
	}
	path, err := c.Path(typed)
	if err != nil {
		return destination{}, err
	}
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return destination{}, fault.New(fault.BadInput, "%s is not an ordinary file. Give another path.", path)
	}
	to := destination{path: path, isFolder: err == nil && info.IsDir() || strings.HasSuffix(filepath.ToSlash(address.Unwrap(typed)), "/")}
	folder := path
	if !to.isFolder {
		folder = filepath.Dir(path)
	}
	if err := makeWritable(folder); err != nil {
		return destination{}, cannotSave(path, err)
	}
	return to, nil
}

func makeWritable(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	probe, err := os.CreateTemp(folder, ".tabwire-*")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func cannotSave(path string, err error) error {
	return fault.New(fault.BadInput, "Cannot save to %s: %v. Give another path.", path, err)
}

// pathFor never replaces a file that the caller did not name.
func (d destination) pathFor(name string) string {
	if !d.isFolder {
		return d.path
	}
	suffix := filepath.Ext(name)
	path := filepath.Join(d.path, name)
	for number := 2; ; number++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(d.path, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, suffix), number, suffix))
	}
}

// write replaces a file only once the new one is whole.
func (d destination) write(kind, name string, content io.Reader) (File, error) {
	path := d.pathFor(name)
	if err := atomic.WriteFile(path, content); err != nil {
		return File{}, cannotSave(path, err)
	}
	return Saved(kind, path)
}

// save writes a file of a kind such as "Screenshot". The name serves where the caller gave none.
func (c *Call) save(to destination, kind, name string, content []byte) (File, error) {
	if to.path != "" {
		return to.write(kind, name, bytes.NewReader(content))
	}
	path, err := c.job.spills.write(c.Session, name, content)
	if err != nil {
		return File{}, err
	}
	return Saved(kind, path)
}

// savedOutput is the output of a command whose result is one file.
func savedOutput(file File, note string) *Output {
	data := map[string]any{"path": file.Path, "sizeBytes": file.Size}
	if note != "" {
		data["note"] = note
	}
	return &Output{Files: []File{file}, Footer: note, Data: data}
}
