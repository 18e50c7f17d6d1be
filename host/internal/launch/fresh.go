package launch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
)

const (
	sessionPrefix   = socket.FreshPrefix + "session-"
	freshMarkSuffix = ".session"
	// hostRestartWait covers a browser that is between two hosts.
	hostRestartWait = 3 * time.Second
)

// freshName follows from the agent session, so that a host that has restarted finds the browser again.
func freshName(session string) string {
	digest := sha256.Sum256([]byte(session))
	return sessionPrefix + hex.EncodeToString(digest[:4])
}

// freshMark outlasts a browser that crashes. Without it, the session would go on in the user's own, with their logins.
func freshMark(dir home.Dir, session string) string {
	return filepath.Join(dir.Run(), freshName(session)+freshMarkSuffix)
}

// Mark says which browser a session has moved to, and how to start it again.
type Mark struct {
	// Lasting names a profile that is kept. Empty is a throw-away one.
	Lasting   string `json:"lasting,omitempty"`
	UserAgent string `json:"userAgent,omitempty"`
	Headed    bool   `json:"headed,omitempty"`
	// State is the file that --state has loaded, as it was typed.
	State string `json:"state,omitempty"`
}

func readMark(path string) (mark Mark) {
	_ = home.ReadJSON(path, &mark) // one that cannot be read still keeps the session out of the user's browser
	return mark
}

// MarkOf returns the zero Mark for a session that has not moved.
func MarkOf(dir home.Dir, session string) Mark { return readMark(freshMark(dir, session)) }

// NoteState records the file that was loaded into the session's browser.
func NoteState(dir home.Dir, session, path string) error {
	mark := MarkOf(dir, session)
	mark.State = path
	return home.WriteJSON(freshMark(dir, session), mark)
}

func (m Mark) name(session string) string {
	if m.Lasting != "" {
		return namedPrefix + m.Lasting
	}
	return freshName(session)
}

func (m Mark) start(ctx context.Context, opts Options, session string) (socket.Host, error) {
	if opts.UserAgent = m.UserAgent; m.Headed {
		opts.Browser = socket.Visible
	}
	if m.Lasting == "" {
		return fresh(ctx, opts, m.name(session))
	}
	if opts.Browser != socket.Visible {
		opts.Browser = socket.Headless
	}
	return managed(ctx, opts, m.name(session))
}

// OfSession reports whether FreshFor started the host's browser.
func OfSession(host socket.Host) bool {
	return strings.HasPrefix(host.Managed, sessionPrefix) || strings.HasPrefix(host.Managed, namedPrefix)
}

// FreshFor gives an agent session a browser of its own, in place of any that it had. One with a lasting profile may be running already.
func FreshFor(ctx context.Context, opts Options, session string, wanted Mark) error {
	old := MarkOf(opts.Home, session)
	if wanted.Lasting != "" && wanted.Lasting == old.Lasting {
		return nil
	}
	if err := home.WriteJSON(freshMark(opts.Home, session), wanted); err != nil {
		return err
	}
	// A browser that was killed has left its profile behind.
	if err := errors.Join(leave(ctx, opts.Home, session, old), leave(ctx, opts.Home, session, Mark{})); err != nil {
		return err
	}
	_, err := wanted.start(ctx, opts, session)
	return err
}

// IsFresh reports whether the session has moved to a browser of its own.
func IsFresh(dir home.Dir, session string) bool {
	_, err := os.Stat(freshMark(dir, session))
	return err == nil
}

// FindFresh returns the host of the session's own browser, which must have been started as the call wants it.
func FindFresh(ctx context.Context, opts Options, session string, wanted Mark) (host socket.Host, err error) {
	mark := MarkOf(opts.Home, session)
	if mark.Lasting != "" {
		host, err = mark.start(ctx, opts, session)
	} else {
		ctx, cancel := context.WithTimeout(ctx, hostRestartWait)
		defer cancel()
		if host, err = await(ctx, opts.Home, serves(mark.name(session))); err != nil {
			err = fault.New(fault.TabGone,
				"This session's throw-away browser has ended. Start another with `open URL --fresh`, or use `close` to return to the usual browser.")
		}
	}
	if err != nil {
		return host, err
	}
	var started supervisorRecord
	_ = home.ReadJSON(supervisorFile(opts.Home, host.Managed), &started)
	if wanted.Headed && host.Kind != socket.Visible || wanted.UserAgent != "" && wanted.UserAgent != started.UserAgent {
		return host, fault.New(fault.BadInput, "--headed and --user-agent apply when a browser starts, and this session's is running without that. Use `close` first.")
	}
	return host, nil
}

// EndFresh returns a session to its usual browser.
func EndFresh(ctx context.Context, dir home.Dir, session string) error {
	if !IsFresh(dir, session) {
		return nil
	}
	if err := leave(ctx, dir, session, MarkOf(dir, session)); err != nil {
		return err
	}
	return os.RemoveAll(freshMark(dir, session))
}

// Lasting returns the host of the session's browser if that has a lasting profile, which other sessions may share.
func Lasting(dir home.Dir, session string) (socket.Host, bool) {
	host, found := RunningFresh(dir, session)
	return host, found && MarkOf(dir, session).Lasting != ""
}

// RunningFresh returns the host of the browser that was started for the session, if that is running.
func RunningFresh(dir home.Dir, session string) (socket.Host, bool) {
	return running(dir, serves(MarkOf(dir, session).name(session)))
}

// leave ends a browser that no other session uses, and deletes a throw-away profile.
func leave(ctx context.Context, dir home.Dir, session string, mark Mark) error {
	name := mark.name(session)
	isShared := mark.Lasting != "" && slices.ContainsFunc(marks(dir), func(path string) bool {
		return path != freshMark(dir, session) && readMark(path).Lasting == mark.Lasting
	})
	if isShared {
		return nil
	}
	if err := End(ctx, dir, name); err != nil || mark.Lasting != "" {
		return err
	}
	return errors.Join(os.RemoveAll(dataDir(dir, name)), os.RemoveAll(startLog(dir, name)))
}

func marks(dir home.Dir) (paths []string) {
	entries, _ := os.ReadDir(dir.Run())
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == freshMarkSuffix {
			paths = append(paths, filepath.Join(dir.Run(), entry.Name()))
		}
	}
	return paths
}

// forgetFresh returns every session to the usual browser.
func forgetFresh(dir home.Dir) {
	for _, path := range marks(dir) {
		_ = os.Remove(path)
	}
}
