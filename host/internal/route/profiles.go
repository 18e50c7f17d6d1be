package route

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
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/launch"
)

// usualProfile is what Chrome calls its first profile's folder, and so what agent-browser's users ask for.
const usualProfile = "Default"

const endTimeout = 5 * time.Second

// whereabouts is kept on disk, so that after a restart of the host a session does not go on under another account.
type whereabouts struct {
	// Chosen holds a profile's id for the session ("") and for each session named within it.
	Chosen map[string]string `json:"chosen"`
	// Visited are the other profiles in which the session may have tabs.
	Visited []string `json:"visited"`
}

var whereaboutsLock sync.Mutex

func (r *Router) whereaboutsPath() string {
	digest := sha256.Sum256([]byte(r.Own.ID + " " + r.Hello.GetSession()))
	return filepath.Join(r.Home.Run(), hex.EncodeToString(digest[:6])+".profiles")
}

func (r *Router) whereabouts() (whereabouts, error) {
	known := whereabouts{Chosen: map[string]string{}}
	if err := home.ReadJSON(r.whereaboutsPath(), &known); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return known, err
	}
	return known, nil
}

func (r *Router) connect(ctx context.Context, label string) (socket.Host, error) {
	return launch.Connect(ctx, launch.Options{Home: r.Home, Profile: label, Executable: r.Settings.Executable})
}

// everydayProfile returns the id of the user's own profile.
func (r *Router) everydayProfile(ctx context.Context) (string, error) {
	if r.Own.Kind == socket.Everyday {
		return r.Own.ID, nil
	}
	if err := r.needBrowser("--auto-connect"); err != nil {
		return "", err
	}
	host, err := launch.Connect(ctx, launch.Options{Home: r.Home, Browser: socket.Everyday, Profile: r.Settings.Profile})
	return host.ID, err
}

func (r *Router) chooseProfile(ctx context.Context, name, label string) error {
	own := r.Own
	isOwn := label == own.ID || strings.EqualFold(label, own.Label) || strings.EqualFold(label, usualProfile)
	if isOwn && wire.IsFar(r.Hello.GetSession()) {
		return r.changeWhereabouts(func(known *whereabouts) { known.Chosen[name] = own.ID })
	}
	if err := r.needBrowser("--profile"); err != nil {
		return err
	}
	host, err := r.connect(ctx, label)
	if fault.Is(err, fault.NotFound) && strings.EqualFold(label, usualProfile) {
		host, err = own, nil
	}
	if err != nil {
		return err
	}
	return r.changeWhereabouts(func(known *whereabouts) {
		known.Chosen[name] = host.ID
		if host.ID != own.ID && !slices.Contains(known.Visited, host.ID) {
			known.Visited = append(known.Visited, host.ID)
		}
	})
}

func (r *Router) leaveProfile(name string) error {
	if chosen, err := r.chosenProfile(name); chosen == "" {
		return err
	}
	return r.changeWhereabouts(func(known *whereabouts) { delete(known.Chosen, name) })
}

func (r *Router) changeWhereabouts(edit func(*whereabouts)) error {
	whereaboutsLock.Lock()
	defer whereaboutsLock.Unlock()
	known, err := r.whereabouts()
	if err != nil {
		return err
	}
	edit(&known)
	return home.WriteJSON(r.whereaboutsPath(), known)
}

// chosenProfile returns no id if none was chosen.
func (r *Router) chosenProfile(name string) (id string, err error) {
	known, err := r.whereabouts()
	return known.Chosen[name], err
}

// endInProfiles ends the session in the other profiles that it has used.
func (r *Router) endInProfiles(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout) // a client that is quitting may hang up first
	defer cancel()
	known, unread := r.whereabouts()
	problems := []error{unread, os.RemoveAll(r.whereaboutsPath())}
	if len(known.Visited) == 0 {
		return errors.Join(problems...)
	}
	hosts, err := socket.Discover(r.Home)
	problems = append(problems, err)
	for _, host := range hosts {
		if !slices.Contains(known.Visited, host.ID) {
			continue
		}
		other, err := client.Dial(ctx, host.Socket, r.Hello)
		if err == nil {
			err = other.EndSession(ctx)
			other.Close()
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}
