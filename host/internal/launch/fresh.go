package launch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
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

// OfSession reports whether FreshFor started the host's browser.
func OfSession(host socket.Host) bool { return strings.HasPrefix(host.Managed, sessionPrefix) }

// FreshFor gives an agent session a Fresh browser, in place of any that it had.
func FreshFor(ctx context.Context, opts Options, session string) (socket.Host, error) {
	name := freshName(session)
	// A browser that was killed has left its profile behind.
	if err := errors.Join(End(ctx, opts.Home, name), os.RemoveAll(dataDir(opts.Home, name))); err != nil {
		return socket.Host{}, err
	}
	if err := home.WriteJSON(freshMark(opts.Home, session), name); err != nil {
		return socket.Host{}, err
	}
	return fresh(ctx, opts, name)
}

// IsFresh reports whether the session has moved to a throw-away browser.
func IsFresh(dir home.Dir, session string) bool {
	_, err := os.Stat(freshMark(dir, session))
	return err == nil
}

// FindFresh returns the host of the session's throw-away browser.
func FindFresh(ctx context.Context, dir home.Dir, session string) (socket.Host, error) {
	ctx, cancel := context.WithTimeout(ctx, hostRestartWait)
	defer cancel()
	host, err := await(ctx, dir, serves(freshName(session)))
	if err != nil {
		return host, fault.New(fault.TabGone,
			"This session's throw-away browser has ended. Start another with `open URL --fresh`, or use `close` to return to the usual browser.")
	}
	return host, nil
}

// EndFresh ends the session's throw-away browser, if it has one, and deletes its profile.
func EndFresh(ctx context.Context, dir home.Dir, session string) error {
	if !IsFresh(dir, session) {
		return nil
	}
	name := freshName(session)
	if err := End(ctx, dir, name); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(dataDir(dir, name)), os.RemoveAll(startLog(dir, name)), os.RemoveAll(freshMark(dir, session)))
}

// forgetFresh returns every session to the usual browser.
func forgetFresh(dir home.Dir) {
	entries, _ := os.ReadDir(dir.Run())
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == freshMarkSuffix {
			_ = os.Remove(filepath.Join(dir.Run(), entry.Name()))
		}
	}
}
