package files

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// Limits of one session's spill files. The oldest go first.
const (
	MaxSpillBytes = 32 << 20
	maxSpillFiles = 100
	// spillLifetime catches the folders of sessions that never said goodbye.
	spillLifetime = 24 * time.Hour
)

// spillFolder is named by a digest, because a session's name is the client's to choose.
func spillFolder(places *wire.Places, session string) string {
	return join(places.GetSpill(), fmt.Sprintf("%.6x", sha256.Sum256([]byte(session))))
}

// Spill writes a file that only the user can read, and that lasts until the session ends or needs the room.
// The name gives the file's kind, as in "snapshot.txt".
func (a *Access) Spill(ctx context.Context, name string, content []byte) (path string, err error) {
	if len(content) > MaxSpillBytes {
		return "", fault.New(fault.TooLarge, "The result is over %d MB. Ask for a part of it.", MaxSpillBytes>>20)
	}
	places, err := a.where(ctx)
	if err != nil {
		return "", err
	}
	a.sweep(ctx, places)
	folder, size := spillFolder(places, a.caller.Session), len(content)
	for count, file := range a.list(ctx, folder) {
		if size += int(file.GetSize()); size > MaxSpillBytes || count+1 >= maxSpillFiles {
			a.remove(ctx, file.GetPath())
		}
	}
	suffix := filepath.Ext(name)
	path = join(folder, fmt.Sprintf("%s-%.8s%s", strings.TrimSuffix(name, suffix), strings.ToLower(rand.Text()), suffix))
	file := a.draft(ctx, Entry{path, &wire.DiskEntry{Path: path}}, true)
	if _, err = file.Write(content); err == nil {
		err = file.send(true, false)
	}
	if err != nil {
		return "", fault.New(fault.TooLarge, "The command ran, but its result is too long to return and cannot be saved. Free some space, or ask for a part of it. (%s)",
			strings.TrimSuffix(err.Error(), ". Give another path."))
	}
	return path, nil
}

// ForgetSpills removes the session's spill files. Those that it misses go after a day.
func (a *Access) ForgetSpills(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, tidyTimeout)
	defer cancel()
	if places, err := a.where(ctx); err == nil {
		a.remove(ctx, spillFolder(places, a.caller.Session))
		a.sweep(ctx, places)
	}
}

func (a *Access) sweep(ctx context.Context, places *wire.Places) {
	for _, folder := range a.list(ctx, places.GetSpill()) {
		if time.Since(time.UnixMilli(int64(folder.GetModified()))) > spillLifetime {
			a.remove(ctx, folder.GetPath())
		}
	}
}

// list puts the newest first. What cannot be listed needs no tidying.
func (a *Access) list(ctx context.Context, folder string) []*wire.DiskEntry {
	answer, _ := a.ask(ctx, &wire.DiskRequest{Op: &wire.DiskRequest_List{List: folder}})
	entries := answer.GetEntries()
	slices.SortFunc(entries, func(a, b *wire.DiskEntry) int { return cmp.Compare(b.GetModified(), a.GetModified()) })
	return entries
}

func (a *Access) remove(ctx context.Context, path string) {
	_, _ = a.ask(ctx, &wire.DiskRequest{Op: &wire.DiskRequest_Remove{Remove: path}}) // the next sweep tries again
}
