// Package socket lets clients find and reach the running hosts: one per Chrome profile, each for its own user only.
//
// A host holds a lock for as long as it lives, and beside the lock keeps a record that names its socket.
// The lock, which the system drops however the host ends, is the only evidence that a record is current.
package socket

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"tabwire/bridge/home"
)

// The kinds of host.
const (
	Everyday = "everyday"
	Visible  = "visible"
	Headless = "headless"
	None     = "none"
)

// Host describes a running host.
type Host struct {
	// ID is the Chrome profile's random id, or any fixed word for a host with no browser.
	ID string `json:"id"`
	// Label is what the user passes to --profile.
	Label string `json:"label"`
	Kind  string `json:"kind"`
	// Browser is the brand, such as "Google Chrome".
	Browser string `json:"browser,omitempty"`
	Socket  string `json:"socket"`
	PID     int    `json:"pid"`
	// Managed names the managed profile that the host serves, if it serves one.
	Managed string `json:"managed,omitempty"`
}

// FreshPrefix starts the name of a managed profile that is thrown away when its browser ends.
const FreshPrefix = "fresh-"

// Fresh reports whether the host serves a throw-away profile.
func (h Host) Fresh() bool { return strings.HasPrefix(h.Managed, FreshPrefix) }

// RelayPrefix starts the id of a socket that leads to a browser on another machine.
const RelayPrefix = "relay-"

// IsRelay reports whether the host is on another machine.
func (h Host) IsRelay() bool { return strings.HasPrefix(h.ID, RelayPrefix) }

const (
	recordSuffix = ".host.json"
	lockSuffix   = ".lock"
)

// stem is the common start of a host's file names. The id comes from the extension, so it is never used as a path.
func stem(dir home.Dir, id string) string {
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(dir.Run(), hex.EncodeToString(sum[:6]))
}

// Discover returns the running hosts, sorted by label. It writes nothing and connects to nothing.
func Discover(dir home.Dir) ([]Host, error) {
	entries, err := os.ReadDir(dir.Run())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	hosts := []Host{}
	for _, entry := range entries {
		path := filepath.Join(dir.Run(), entry.Name())
		base, isRecord := strings.CutSuffix(path, recordSuffix)
		var host Host
		// An unreadable record belongs to a host that has just left.
		if isRecord && Held(base+lockSuffix) && home.ReadJSON(path, &host) == nil {
			hosts = append(hosts, host)
		}
	}
	slices.SortFunc(hosts, func(a, b Host) int { return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.ID, b.ID)) })
	return hosts, nil
}

// Held reports whether a live process holds the lock file at path.
func Held(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}
