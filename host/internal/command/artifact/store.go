// Package artifact saves the files that commands produce, and keeps each session's list of them.
package artifact

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"tabwire/host/internal/files"
)

const (
	spillKind = "spill"
	// spillTimeout is apart from the call's own deadline: a command that ran out of time still has output to keep.
	spillTimeout = 30 * time.Second
)

// File is a file that a command saved.
type File struct {
	// Kind is such as "Screenshot".
	Kind, Path string
	Size       int64
	Replaced   bool
}

func (f File) String() string {
	line := fmt.Sprintf("✓ %s saved to %s (%d bytes)", f.Kind, f.Path, f.Size)
	if f.Replaced {
		line += ". It replaced the file that was there."
	}
	return line
}

// Store writes the files of one command, or of all the commands of one batch.
type Store struct {
	files   *files.Access
	spilled []File
	// typed is how each absolute path was asked for.
	typed map[string]string
}

// NewStore returns a Store that writes to a caller's disk.
func NewStore(disk *files.Access) *Store { return &Store{files: disk, typed: map[string]string{}} }

// Plan checks where a file is to be saved. With no path it returns nil, which stands for the session's spill files.
func (s *Store) Plan(ctx context.Context, typed string, output files.Output) (to *files.Destination, err error) {
	if typed == "" {
		return nil, nil
	}
	if to, err = s.files.Plan(ctx, typed, output); err == nil {
		s.typed[to.Path] = typed
	}
	return to, err
}

// Save writes a file of a kind such as "Screenshot". The name serves where the caller gave none.
func (s *Store) Save(ctx context.Context, to *files.Destination, kind, name string, content []byte) (File, error) {
	if to == nil {
		return s.Keep(kind, name, content)
	}
	saved, err := to.Save(ctx, name, bytes.NewReader(content))
	return File{kind, saved.Path, saved.Size, saved.Replaced}, err
}

// Keep puts a file among the session's spill files.
func (s *Store) Keep(kind, name string, content []byte) (File, error) {
	ctx, cancel := context.WithTimeout(context.Background(), spillTimeout)
	defer cancel()
	path, err := s.files.Spill(ctx, name, content)
	return File{Kind: kind, Path: path, Size: int64(len(content))}, err
}

// Spill keeps a result that is too long to return, and returns its path. The name gives the file's kind, as in "snapshot.txt".
func (s *Store) Spill(name string, content []byte) (string, error) {
	file, err := s.Keep(spillKind, name, content)
	if err == nil {
		s.spilled = append(s.spilled, file)
	}
	return file.Path, err
}
