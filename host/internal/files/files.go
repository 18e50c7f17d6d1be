// Package files is the only way to a caller's files. It decides what may be touched, and the client does the I/O, piece by piece.
// So it works where the host lacks the caller's rights, or is not on the caller's machine.
//
// To read, Find a file and Open it. To write, Plan a destination before the work begins, and Create or Save it afterwards.
package files

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"tabwire/bridge/disk"
	"tabwire/bridge/home"
	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

// pieceBytes stays, in base64, within one frame.
const pieceBytes = 352 << 10

// Caller is the agent whose files these are.
type Caller struct {
	Session string
	// Client takes a request to the caller's disk.
	Client wire.Handler
	// Browser is where the user is asked. It is nil with no browser.
	Browser *chrome.Browser
	// Log writes a line of the activity log when no browser does.
	Log func(path, operation, decision string)
}

// Access is a caller's files for the length of one tool call. It may be used from many goroutines.
type Access struct {
	caller  Caller
	dir     home.Dir
	written ledger

	mu     sync.Mutex
	places *wire.Places
	// admitted keeps a call that is run again, after another answer, from asking twice.
	admitted sync.Map
}

// For returns the files of a caller. dir is the host's own folder.
func For(dir home.Dir, caller Caller) *Access {
	return &Access{caller: caller, dir: dir, written: ledger(filepath.Join(dir.Cache(), "written"))}
}

// Local returns the files of this process, for work that has no client. It has no workspace and nobody to ask.
func Local(dir home.Dir) *Access {
	user, _ := home.Expand("~") // with none, there is none to guard
	return For(dir, Caller{Client: disk.New(disk.Caller{Home: user, State: dir}).Answer, Log: func(_, _, _ string) {}})
}

func (a *Access) ask(ctx context.Context, request *wire.DiskRequest) (*wire.DiskAnswer, error) {
	response, err := a.caller.Client(ctx, &wire.Request{Op: &wire.Request_Disk{Disk: request}})
	return response.GetDisk(), err
}

func (a *Access) where(ctx context.Context) (*wire.Places, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.places == nil {
		answer, err := a.ask(ctx, &wire.DiskRequest{Op: &wire.DiskRequest_Places{Places: true}})
		if err != nil {
			return nil, err
		}
		a.places = answer.GetPlaces()
	}
	return a.places, nil
}

// Entry is what a path leads to. Having one gives no right to the content.
type Entry struct {
	// Path is as the caller knows it, made absolute.
	Path string
	disk *wire.DiskEntry
}

// Resolved is the path with its links followed. It is what is judged, shown to the user and touched.
func (e Entry) Resolved() string { return e.disk.GetPath() }

// Exists reports whether anything is there.
func (e Entry) Exists() bool { return e.disk.GetKind() != wire.DiskEntry_KIND_MISSING }

// IsFile reports whether an ordinary file is there.
func (e Entry) IsFile() bool { return e.disk.GetKind() == wire.DiskEntry_KIND_FILE }

// Size is in bytes.
func (e Entry) Size() int64 { return int64(e.disk.GetSize()) }

// Modified is in milliseconds since 1970.
func (e Entry) Modified() int64 { return int64(e.disk.GetModified()) }

// Find looks up a path as people type it: in quotes, from ~, or from the caller's folder.
func (a *Access) Find(ctx context.Context, typed string) (Entry, error) {
	return a.Stat(ctx, address.Unwrap(typed))
}

// Stat is Find for a path whose every character counts.
func (a *Access) Stat(ctx context.Context, path string) (Entry, error) {
	places, err := a.where(ctx)
	if err != nil {
		return Entry{}, err
	}
	start := places.GetCwd()
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		start, path = places.GetHome(), "."+path[1:]
	}
	// A host on Windows may serve a caller under WSL or over SSH.
	if isPOSIX(cmp.Or(places.GetCwd(), places.GetHome())) {
		path = filepath.ToSlash(path)
	} else if runtime.GOOS == "windows" {
		path = shellDrive.ReplaceAllString(path, "$1:/")
	}
	switch {
	case path == "":
		return Entry{}, fault.New(fault.BadInput, "The path is empty.")
	case filepath.IsAbs(path) || isPOSIX(path) && isPOSIX(cmp.Or(places.GetCwd(), places.GetHome())):
		path = join(path)
	case start == "":
		return Entry{}, fault.New(fault.BadInput, "%s is relative, and the caller has no folder to start from. Give a full path.", path)
	default:
		path = join(start, path)
	}
	answer, err := a.ask(ctx, &wire.DiskRequest{Op: &wire.DiskRequest_Stat{Stat: path}})
	if err != nil || len(answer.GetEntries()) != 1 {
		return Entry{}, fault.New(fault.CodeOf(err), "Cannot use %s: %v", path, err)
	}
	return Entry{path, answer.GetEntries()[0]}, nil
}

// shellDrive is how Git Bash, Cygwin and Pi write a drive: /c/project.
var shellDrive = lazy.Regexp(`^[/\\](?:cygdrive/|mnt/)?([a-zA-Z])(?:[/\\]|$)`)

func isPOSIX(path string) bool { return strings.HasPrefix(path, "/") }

// join spells a path as the caller's system does, which need not be the host's.
func join(parts ...string) string {
	if isPOSIX(parts[0]) {
		return filepath.ToSlash(filepath.Join(parts...))
	}
	return filepath.Join(parts...)
}

// Folder returns where the caller's relative paths start.
func (a *Access) Folder(ctx context.Context) string {
	places, _ := a.where(ctx) // it is only for messages
	return places.GetCwd()
}
