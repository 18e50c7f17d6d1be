package files

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"hash"
	"io"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// tidyTimeout bounds tidying up, which goes on after a call is cancelled.
const tidyTimeout = 2 * time.Second

// Saved is a file that is whole and in its place.
type Saved struct {
	Path string
	Size int64
	// Replaced says that another file was there. A result must pass that on.
	Replaced bool
}

// Writer writes one file, which nobody sees before Commit. Defer Discard.
type Writer struct {
	*draft
	to *Destination
}

// Create begins the file. The name serves when the destination is a folder.
func (d *Destination) Create(ctx context.Context, name string) (*Writer, error) {
	file, err := d.next(ctx, name)
	if err != nil {
		return nil, err
	}
	return &Writer{d.access.draft(ctx, file, d.output.Private), d}, nil
}

// Save is Create, a copy and Commit.
func (d *Destination) Save(ctx context.Context, name string, content io.Reader) (Saved, error) {
	writer, err := d.Create(ctx, name)
	if err != nil {
		return Saved{}, err
	}
	defer writer.Discard()
	if _, err := io.Copy(writer, content); err != nil {
		return Saved{}, err
	}
	return writer.Commit()
}

// Commit puts the file in its place in one step.
func (w *Writer) Commit() (Saved, error) {
	// Minutes may have passed since the plan, and someone may have made or changed the file.
	now, err := w.access.Stat(w.ctx, w.file.Resolved())
	if err == nil && !w.to.IsFolder {
		err = w.to.check(w.ctx, now)
	}
	replaces := !w.to.IsFolder && now.Exists()
	if err == nil {
		err = w.send(true, replaces)
	}
	if err != nil {
		return Saved{}, err
	}
	w.access.written.add(w.file.Resolved(), w.size, w.digest.Sum(nil))
	right := toSave
	if replaces {
		right = toReplace
	}
	return Saved{w.file.Path, w.size, replaces}, w.access.admit(context.WithoutCancel(w.ctx), right, w.file.Resolved(), "")
}

// draft is an unfinished file on the caller's disk. It holds its call's context, because io.Writer takes none.
type draft struct {
	ctx     context.Context
	access  *Access
	file    Entry
	key     string
	private bool

	unsent []byte
	size   int64
	digest hash.Hash
	// ended is why the draft takes no more. A lost piece must not leave a file with a gap.
	ended error
}

func (a *Access) draft(ctx context.Context, file Entry, private bool) *draft {
	return &draft{ctx: ctx, access: a, file: file, key: rand.Text(), private: private, digest: sha256.New()}
}

// Write holds at most one piece in memory.
func (d *draft) Write(content []byte) (written int, err error) {
	for written < len(content) && err == nil {
		end := min(len(content), written+pieceBytes-len(d.unsent))
		d.unsent, written = append(d.unsent, content[written:end]...), end
		if len(d.unsent) == pieceBytes {
			err = d.send(false, false)
		}
	}
	return written, err
}

func (d *draft) send(last, replace bool) error {
	if d.ended != nil {
		return d.ended
	}
	piece := &wire.WritePiece{Key: d.key, Path: d.file.Resolved(), Piece: d.unsent, Private: d.private, Last: last, Replace: replace}
	if _, err := d.access.ask(d.ctx, &wire.DiskRequest{Op: &wire.DiskRequest_Write{Write: piece}}); err != nil {
		d.Discard()
		d.ended = fault.New(fault.CodeOf(err), "Cannot save to %s: %v. Give another path.", d.file.Path, err)
		return d.ended
	}
	d.digest.Write(d.unsent)
	d.size, d.unsent = d.size+int64(len(d.unsent)), d.unsent[:0]
	if last {
		d.ended = io.ErrClosedPipe
	}
	return nil
}

// Discard throws away a file that was not committed.
func (d *draft) Discard() {
	if d.ended != nil {
		return
	}
	d.ended = io.ErrClosedPipe
	ctx, cancel := context.WithTimeout(context.WithoutCancel(d.ctx), tidyTimeout)
	defer cancel()
	_, _ = d.access.ask(ctx, &wire.DiskRequest{Op: &wire.DiskRequest_Discard{Discard: d.key}}) // a client that has gone did so itself
}
