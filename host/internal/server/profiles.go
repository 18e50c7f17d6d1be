package server

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/client"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/tools"
)

// usualProfile is what Chrome calls its first profile's folder, and so what agent-browser's users ask for.
const usualProfile = "Default"

// whereabouts is kept on disk, so that after a restart of the host a session does not go on under another account.
type whereabouts struct {
	// Chosen holds a profile's id for the session ("") and for each session named within it.
	Chosen map[string]string `json:"chosen"`
	// Visited are the other profiles in which the session may have tabs.
	Visited []string `json:"visited"`
}

var whereaboutsLock sync.Mutex

// profiles lets a client that is connected to this host work in another profile, through that profile's host.
type profiles struct {
	*connection
	executable string
}

func (p profiles) path() string {
	digest := sha256.Sum256([]byte(p.listener.Host().ID + " " + p.client.GetSession()))
	return filepath.Join(p.services.Home.Run(), hex.EncodeToString(digest[:6])+".profiles")
}

func (p profiles) read() (whereabouts, error) {
	known := whereabouts{Chosen: map[string]string{}}
	if err := home.ReadJSON(p.path(), &known); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return known, err
	}
	return known, nil
}

func (p profiles) connect(ctx context.Context, label string) (socket.Host, error) {
	return launch.Connect(ctx, launch.Options{Home: p.services.Home, Profile: label, Executable: p.executable})
}

func (p profiles) Choose(ctx context.Context, name, label string) error {
	if err := p.needBrowser("--profile"); err != nil {
		return err
	}
	own := p.listener.Host()
	host, err := p.connect(ctx, label)
	if fault.Is(err, fault.NotFound) && strings.EqualFold(label, usualProfile) {
		host, err = own, nil
	}
	if err != nil {
		return err
	}
	return p.change(func(known *whereabouts) {
		known.Chosen[name] = host.ID
		if host.ID != own.ID && !slices.Contains(known.Visited, host.ID) {
			known.Visited = append(known.Visited, host.ID)
		}
	})
}

func (p profiles) Leave(name string) error {
	if chosen, _, err := p.Chosen(name); chosen == "" {
		return err
	}
	return p.change(func(known *whereabouts) { delete(known.Chosen, name) })
}

func (p profiles) change(edit func(*whereabouts)) error {
	whereaboutsLock.Lock()
	defer whereaboutsLock.Unlock()
	known, err := p.read()
	if err != nil {
		return err
	}
	edit(&known)
	return home.WriteJSON(p.path(), known)
}

func (p profiles) Chosen(name string) (id string, elsewhere bool, err error) {
	known, err := p.read()
	id = known.Chosen[name]
	return id, id != "" && id != p.listener.Host().ID, err
}

func (p profiles) Relay(ctx context.Context, id, tool string, args any) (*tools.Result, error) {
	return p.relay(ctx, launch.Options{Home: p.services.Home, Profile: id, Executable: p.executable}, tool, args)
}

// end ends the session in the other profiles that it has used.
func (p profiles) end(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout) // a client that is quitting may hang up first
	defer cancel()
	known, unread := p.read()
	problems := []error{unread, os.RemoveAll(p.path())}
	if len(known.Visited) == 0 {
		return errors.Join(problems...)
	}
	hosts, err := socket.Discover(p.services.Home)
	problems = append(problems, err)
	for _, host := range hosts {
		if !slices.Contains(known.Visited, host.ID) {
			continue
		}
		other, err := client.Dial(ctx, host.Socket, p.client)
		if err == nil {
			err = other.EndSession(ctx)
			other.Close()
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}
