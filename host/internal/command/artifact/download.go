package artifact

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"slices"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

// MoveDownload takes a file from the browser's disk to the caller's: an extension can save only within the Downloads folder.
// It also returns the start of the content.
func (s *Store) MoveDownload(ctx context.Context, from, mediaType string, to *files.Destination) (File, []byte, error) {
	const kind = "Download"
	source, err := os.Open(from)
	if err != nil {
		return File{}, nil, fault.New(fault.NotFound, "The browser saved the download as %s, but it cannot be read there: %v", from, err)
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return File{}, nil, err
	}
	content := bufio.NewReaderSize(source, files.StartBytes)
	start, _ := content.Peek(files.StartBytes) // the file may be shorter
	start = slices.Clone(start)
	if to == nil || s.isThere(ctx, from, info, to) {
		return File{Kind: kind, Path: from, Size: info.Size()}, start, nil
	}
	var saved files.Saved
	if err = to.Accepts(from, mediaType, start); err == nil {
		saved, err = to.Save(ctx, filepath.Base(from), content)
	}
	if err != nil {
		return File{}, nil, fault.New(fault.CodeOf(err), "%v The download is still at %s.", err, from)
	}
	source.Close() // Windows removes no open file
	os.Remove(from)
	return File{kind, saved.Path, saved.Size, saved.Replaced}, start, nil
}

// isThere reports whether the caller asked for the very place in which the browser put the file.
func (s *Store) isThere(ctx context.Context, from string, info os.FileInfo, to *files.Destination) bool {
	path := to.Path
	if to.IsFolder {
		path = filepath.Join(path, filepath.Base(from))
	}
	file, unseen := s.files.Stat(ctx, path)
	own, unresolved := filepath.EvalSymlinks(from)
	return unseen == nil && unresolved == nil && file.Resolved() == own && file.IsFile() && file.Size() == info.Size()
}
