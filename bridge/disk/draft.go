package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"tabwire/bridge/wire"
)

func (d *Disk) write(request *wire.WritePiece) error {
	draft, err := d.draftFor(request)
	if err != nil {
		return err
	}
	if _, err = draft.Write(request.GetPiece()); err == nil && request.GetLast() {
		err = place(draft, request.GetPath(), request.GetReplace())
	}
	if err != nil || request.GetLast() {
		d.discard(request.GetKey())
	}
	return err
}

func (d *Disk) draftFor(request *wire.WritePiece) (*os.File, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.drafts == nil {
		return nil, wire.ErrClosed
	}
	if draft := d.drafts[request.GetKey()]; draft != nil {
		return draft, nil
	}
	folder, mode := filepath.Dir(request.GetPath()), fs.FileMode(0o777)
	if request.GetPrivate() {
		mode = 0o700
	}
	if err := os.MkdirAll(folder, mode); err != nil {
		return nil, err
	}
	draft, err := os.OpenFile(filepath.Join(folder, ".tabwire-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode&0o666)
	if err != nil {
		return nil, err
	}
	if old, err := os.Stat(request.GetPath()); err == nil {
		_ = draft.Chmod(old.Mode().Perm()) // some volumes have no modes
	}
	d.drafts[request.GetKey()] = draft
	return draft, nil
}

// place gives a whole draft its name in one step.
func place(draft *os.File, path string, replace bool) error {
	if replace {
		_ = draft.Sync() // so that a crash leaves one of the two; not every volume can
	}
	if err := draft.Close(); err != nil {
		return err
	}
	if !replace {
		// A link, unlike a rename, fails if the name is taken. Some volumes have no links.
		if os.Link(draft.Name(), path) == nil {
			return nil
		}
		if _, err := os.Lstat(path); err == nil {
			return errors.New("another program has just made a file of that name")
		}
	}
	return atomic.ReplaceFile(draft.Name(), path)
}

func (d *Disk) discard(key string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if draft := d.drafts[key]; draft != nil {
		throwAway(draft)
		delete(d.drafts, key)
	}
}

// Close throws away the drafts that were never finished.
func (d *Disk) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, draft := range d.drafts {
		throwAway(draft)
	}
	d.drafts = nil
}

func throwAway(draft *os.File) {
	draft.Close()
	os.Remove(draft.Name())
}
