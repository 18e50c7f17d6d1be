// Package disk is the client's half of file access: it does on its own disk what the host asks, and decides nothing.
// bridge/pi/disk.ts does the same for Pi.
package disk

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"tabwire/bridge/home"
	"tabwire/bridge/wire"
)

const (
	maxPieceBytes = 1 << 20
	maxLinks      = 40
)

// Caller says whose disk it is.
type Caller struct {
	CommandLine bool
	Cwd         string
	// Home is the user's home folder, and State is tabwire's.
	Home  string
	State home.Dir
	// Roots returns the folders that the agent works in. With none, that is Cwd.
	Roots func(context.Context) []string
}

// Disk serves one link. Close it when the link ends.
type Disk struct {
	caller Caller

	mu     sync.Mutex
	drafts map[string]*os.File // by key; nil once closed
}

// New returns the disk of a caller.
func New(caller Caller) *Disk { return &Disk{caller: caller, drafts: map[string]*os.File{}} }

// Answer is the wire.Handler for the host's disk requests.
func (d *Disk) Answer(ctx context.Context, request *wire.Request) (*wire.Response, error) {
	answer := &wire.DiskAnswer{}
	var err error
	switch op := request.GetDisk().GetOp().(type) {
	case *wire.DiskRequest_Places:
		answer.Places = d.places(ctx)
	case *wire.DiskRequest_Stat:
		answer.Entries = make([]*wire.DiskEntry, 1)
		answer.Entries[0], err = stat(op.Stat)
	case *wire.DiskRequest_List:
		answer.Entries = list(op.List)
	case *wire.DiskRequest_Remove:
		err = d.remove(op.Remove)
	case *wire.DiskRequest_Read:
		answer.Piece, err = read(op.Read)
	case *wire.DiskRequest_Write:
		err = d.write(op.Write)
	case *wire.DiskRequest_Discard:
		d.discard(op.Discard)
	default:
		return nil, wire.ErrUnknownOperation
	}
	if err != nil {
		return nil, &wire.Fault{Code: "bad_input", Message: strings.ToValidUTF8(err.Error(), "\uFFFD")}
	}
	return &wire.Response{Result: &wire.Response_Disk{Disk: answer}}, nil
}

func (d *Disk) places(ctx context.Context) *wire.Places {
	places := &wire.Places{
		CommandLine: d.caller.CommandLine, Cwd: d.caller.Cwd, Temporary: []string{resolve(os.TempDir())},
		Home: resolve(d.caller.Home), State: resolve(string(d.caller.State)), Spill: resolve(d.caller.State.Spill()),
	}
	if runtime.GOOS == "darwin" { // where TMPDIR is never the /tmp that agents name
		places.Temporary = append(places.Temporary, resolve("/tmp"))
	}
	if d.caller.Roots != nil {
		for _, root := range d.caller.Roots(ctx) {
			places.Workspace = append(places.Workspace, resolve(root))
		}
	}
	cwd := resolve(d.caller.Cwd)
	if len(places.Workspace) == 0 {
		places.Workspace = []string{cwd}
	}
	for _, root := range places.Workspace {
		if _, inside := Within(root, cwd); inside {
			return places
		}
	}
	places.Cwd = places.Workspace[0] // a desktop app starts its servers anywhere
	return places
}

// Within reports whether path is folder or lies below it, and returns the rest of the path.
func Within(folder, path string) (rest string, inside bool) {
	rest, err := filepath.Rel(folder, path)
	return rest, folder != "" && err == nil && filepath.IsLocal(rest)
}

// resolve follows every link in a path whose end may not exist.
func resolve(path string) string { return follow(path, maxLinks) }

func follow(path string, links int) string {
	if path == "" || path == filepath.Dir(path) {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	folder := follow(filepath.Dir(path), links)
	path = filepath.Join(folder, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || links == 0 {
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(folder, target)
	}
	return follow(filepath.Clean(target), links-1)
}

func stat(path string) (*wire.DiskEntry, error) {
	info, err := os.Stat(path) // first, since it fails at once on a circle of links
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return &wire.DiskEntry{Path: resolve(path), Kind: wire.DiskEntry_KIND_MISSING}, nil
	case err != nil:
		return nil, err
	}
	return entryOf(resolve(path), info), nil
}

func entryOf(path string, info fs.FileInfo) *wire.DiskEntry {
	kind := wire.DiskEntry_KIND_OTHER
	if info.IsDir() {
		kind = wire.DiskEntry_KIND_FOLDER
	} else if info.Mode().IsRegular() {
		kind = wire.DiskEntry_KIND_FILE
	}
	return &wire.DiskEntry{Path: path, Kind: kind, Size: float64(info.Size()), Modified: float64(info.ModTime().UnixMicro()) / 1000}
}

// list leaves out what it cannot see, which needs no tidying.
func list(folder string) (entries []*wire.DiskEntry) {
	names, _ := os.ReadDir(folder)
	for _, name := range names {
		if info, err := name.Info(); err == nil {
			entries = append(entries, entryOf(filepath.Join(folder, name.Name()), info))
		}
	}
	return entries
}

func (d *Disk) remove(path string) error {
	if _, inside := Within(resolve(d.caller.State.Spill()), resolve(path)); !inside {
		return errors.New("only spill files are removed")
	}
	return os.RemoveAll(path)
}

func read(request *wire.ReadPiece) ([]byte, error) {
	file, err := os.Open(request.GetPath())
	if err != nil {
		return nil, err
	}
	defer file.Close()
	piece := make([]byte, min(request.GetLength(), maxPieceBytes))
	length, err := file.ReadAt(piece, int64(request.GetOffset()))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return piece[:length], err
}
