package command

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tabwire/host/internal/fault"
)

// Limits of one session's spill files. The oldest go first.
const (
	maxSpillBytes = 32 << 20
	maxSpillFiles = 100
	// spillLifetime catches the folders of sessions that never said goodbye.
	spillLifetime = 24 * time.Hour
)

// spillStore keeps results that are too long to return, where only the user can read them.
type spillStore struct {
	root string
	mu   sync.Mutex
}

// Spill writes a file that lasts until the session ends or needs the room, and returns its path.
// The name gives the file's kind, as in "snapshot.txt".
func (c *Call) Spill(name string, content []byte) (string, error) {
	path, err := c.job.spills.write(c.Session, name, content)
	if err == nil {
		c.trail.spilled = append(c.trail.spilled, File{Kind: spillKind, Path: path, Size: int64(len(content))})
	}
	return path, err
}

// folder is named by a digest, because a session's name is the client's to choose.
func (s *spillStore) folder(session string) string {
	digest := sha256.Sum256([]byte(session))
	return filepath.Join(s.root, hex.EncodeToString(digest[:6]))
}

func (s *spillStore) write(session, name string, content []byte) (string, error) {
	if len(content) > maxSpillBytes {
		return "", fault.New(fault.TooLarge, "The result is over %d MB. Ask for a part of it.", maxSpillBytes>>20)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sweep()
	folder := s.folder(session)
	makeRoom(folder, int64(len(content)))
	path, err := createPrivate(folder, name, content)
	if err != nil {
		return "", fault.New(fault.TooLarge, "The command ran, but its result is too long to return and cannot be saved: %v. Free some space, or ask for a part of it.", err)
	}
	return path, nil
}

func createPrivate(folder, name string, content []byte) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	suffix := filepath.Ext(name)
	file, err := os.CreateTemp(folder, name[:len(name)-len(suffix)]+"-*"+suffix)
	if err != nil {
		return "", err
	}
	if _, err := file.Write(content); err != nil {
		file.Close()
		os.Remove(file.Name())
		return "", err
	}
	return file.Name(), file.Close()
}

// entriesOf lists a folder, newest first. What cannot be listed needs no tidying.
func entriesOf(folder string) []os.FileInfo {
	entries, _ := os.ReadDir(folder)
	var infos []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

func makeRoom(folder string, size int64) {
	for count, file := range entriesOf(folder) {
		if size += file.Size(); size > maxSpillBytes || count+1 >= maxSpillFiles {
			os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}

func (s *spillStore) sweep() {
	for _, folder := range entriesOf(s.root) {
		if time.Since(folder.ModTime()) > spillLifetime {
			os.RemoveAll(filepath.Join(s.root, folder.Name()))
		}
	}
}

func (s *spillStore) forget(session string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	os.RemoveAll(s.folder(session))
	s.sweep()
}
