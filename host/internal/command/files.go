package command

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"tabwire/host/internal/chrome"
	"tabwire/host/internal/files"
)

// File is a file that a command saved.
type File struct {
	// Kind is such as "Screenshot".
	Kind     string `json:"kind"`
	Path     string `json:"absolutePath"`
	Size     int64  `json:"sizeBytes"`
	Replaced bool   `json:"replaced,omitempty"`
}

func (f File) String() string {
	line := fmt.Sprintf("✓ %s saved to %s (%d bytes)", f.Kind, f.Path, f.Size)
	if f.Replaced {
		line += ". It replaced the file that was there."
	}
	return line
}

// openFile waits for the user's answer where a file needs one.
func (c *Call) openFile(ctx context.Context, file files.Entry) (io.Reader, error) {
	return chrome.Patiently(ctx, c.Browser, func(ctx context.Context) (io.Reader, error) { return c.Files.Open(ctx, file) })
}

// destination plans where a command saves its file. With no path it is nil, which stands for the session's spill files.
func (c *Call) destination(ctx context.Context, typed string, output files.Output) (to *files.Destination, err error) {
	if typed == "" {
		return nil, nil
	}
	output.Overwrite = c.On("overwrite")
	if to, err = c.Files.Plan(ctx, typed, output); err == nil {
		c.trail.typed[to.Path] = typed
	}
	return to, err
}

// save writes a file of a kind such as "Screenshot". The name serves where the caller gave none.
func (c *Call) save(ctx context.Context, to *files.Destination, kind, name string, content []byte) (File, error) {
	if to == nil {
		return c.keep(kind, name, content)
	}
	saved, err := to.Save(ctx, name, bytes.NewReader(content))
	return File{kind, saved.Path, saved.Size, saved.Replaced}, err
}

// savedOutput is the output of a command whose result is one file.
func savedOutput(file File, note string) *Output {
	data := map[string]any{"path": file.Path, "sizeBytes": file.Size}
	if file.Replaced {
		data["replaced"] = true
	}
	if note != "" {
		data["note"] = note
	}
	return &Output{Files: []File{file}, Footer: note, Data: data}
}
