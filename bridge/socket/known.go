package socket

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"tabwire/bridge/home"
)

// Profile is an everyday Chrome profile that has connected at some time.
type Profile struct {
	ID      string `json:"id"`
	Browser string `json:"browser"`
	// Label is the user's own name for the profile, else Default.
	Label string `json:"label"`
	// Default is given out once, so that it never comes to mean another profile.
	Default string `json:"default"`
}

type knownFile struct {
	Format   int       `json:"format"`
	Profiles []Profile `json:"profiles"`
}

// Known returns the everyday profiles that have connected, in the order in which they first did.
func Known(dir home.Dir) ([]Profile, error) {
	var file knownFile
	if err := home.ReadJSON(dir.Known(), &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; delete it, and profiles will be listed again as they connect", err)
	}
	return file.Profiles, nil
}

// remember notes an everyday profile with the label that its user chose, if any, and returns the label to show.
func remember(dir home.Dir, host Host, chosen string) (string, error) {
	lock := flock.New(filepath.Join(dir.Run(), "profiles"+lockSuffix))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	profiles, _ := Known(dir) // A damaged list must not keep the browser from connecting.
	at := slices.IndexFunc(profiles, func(p Profile) bool { return p.ID == host.ID })
	if at < 0 {
		at = len(profiles)
		profiles = append(profiles, Profile{ID: host.ID, Browser: host.Browser, Default: unusedLabel(profiles, host.Browser)})
	}
	if chosen == "" {
		chosen = profiles[at].Default
	}
	if profiles[at].Label == chosen {
		return chosen, nil
	}
	profiles[at].Label = chosen
	return chosen, home.WriteJSON(dir.Known(), knownFile{Format: 1, Profiles: profiles})
}

// unusedLabel gives "chrome" to the first profile of Google Chrome, "chrome-2" to the second, and so on.
func unusedLabel(profiles []Profile, brand string) string {
	name := "browser"
	if words := strings.Fields(strings.ToLower(brand)); len(words) > 0 {
		name = words[len(words)-1]
	}
	for label, n := name, 2; ; label, n = fmt.Sprintf("%s-%d", name, n), n+1 {
		taken := func(p Profile) bool { return p.Default == label || strings.EqualFold(p.Label, label) }
		if !slices.ContainsFunc(profiles, taken) {
			return label
		}
	}
}
