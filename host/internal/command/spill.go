package command

import (
	"context"
	"time"

	"tabwire/host/internal/files"
)

const (
	maxSpillBytes = files.MaxSpillBytes
	// spillPatience is apart from the call's own deadline: a command that ran out of time still has output to keep.
	spillPatience = 30 * time.Second
)

// Spill keeps a result that is too long to return, and returns its path. The name gives the file's kind, as in "snapshot.txt".
func (c *Call) Spill(name string, content []byte) (string, error) {
	file, err := c.keep(spillKind, name, content)
	if err == nil {
		c.trail.spilled = append(c.trail.spilled, file)
	}
	return file.Path, err
}

// keep puts a file among the session's spill files.
func (c *Call) keep(kind, name string, content []byte) (File, error) {
	ctx, cancel := context.WithTimeout(context.Background(), spillPatience)
	defer cancel()
	path, err := c.Files.Spill(ctx, name, content)
	return File{Kind: kind, Path: path, Size: int64(len(content))}, err
}
