package socket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"tabwire/bridge/home"
)

// ManagedVariable carries a managed profile's name from the launcher, through the browser, to the host.
const ManagedVariable = "TABWIRE_MANAGED_PROFILE"

// predecessorWait outlasts the two seconds for which Chrome lets an old host linger after a reload.
const predecessorWait = 4 * time.Second

// ErrTaken means that another host with the same id is running and did not leave.
var ErrTaken = errors.New("another host already serves this profile")

// Listener is a host's endpoint, together with the record that lets clients find it.
type Listener struct {
	net.Listener
	dir  home.Dir
	lock *flock.Flock

	mu     sync.Mutex // guards the fields below, and the record on disk
	host   Host
	closed bool
}

// Listen opens the endpoint for host.ID and announces it. It fills in Socket, PID and Managed, and an empty Label.
func Listen(dir home.Dir, host Host) (*Listener, error) {
	if err := os.MkdirAll(dir.Run(), 0o700); err != nil {
		return nil, err
	}
	if err := os.Chmod(dir.Run(), 0o700); err != nil {
		return nil, err
	}
	base := stem(dir, host.ID)
	lock := flock.New(base + lockSuffix)
	ctx, cancel := context.WithTimeout(context.Background(), predecessorWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrTaken
	} else if err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	withdraw(base)

	endpoint, err := listen(base)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	host.Socket, host.PID = endpoint.Addr().String(), os.Getpid()
	if host.Kind == Visible || host.Kind == Headless {
		host.Managed = os.Getenv(ManagedVariable)
	}
	l := &Listener{Listener: endpoint, dir: dir, lock: lock, host: host}
	if err := l.announce(host.Label); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// withdraw removes a host's record and endpoint. Only the holder of its lock may call it.
func withdraw(base string) {
	var old Host
	_ = home.ReadJSON(base+recordSuffix, &old)
	_ = os.Remove(base + recordSuffix)
	unlink(old.Socket)
}

// Accept returns the next connection from this user, dropping any other's.
func (l *Listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if err = checkPeer(conn); err == nil {
			return conn, nil
		}
		slog.Warn("refused a connection", "error", err)
		_ = conn.Close()
	}
}

// Host returns the host as clients see it.
func (l *Listener) Host() Host {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.host
}

// SetLabel renames the host. An empty label brings back the default.
func (l *Listener) SetLabel(label string) {
	if err := l.announce(label); err != nil {
		slog.Warn("the new label was not saved", "error", err)
	}
}

func (l *Listener) announce(label string) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return net.ErrClosed
	}
	if l.host.Kind == Everyday && !l.host.IsRelay() {
		if label, err = remember(l.dir, l.host, label); err != nil {
			return err
		}
	}
	l.host.Label = cmp.Or(label, l.host.Managed, l.host.Kind)
	return home.WriteJSON(stem(l.dir, l.host.ID)+recordSuffix, l.host)
}

// Close withdraws the host and lets a successor start. Accepted connections stay open.
func (l *Listener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil
	}
	l.closed = true
	withdraw(stem(l.dir, l.host.ID))
	if l.host.Fresh() {
		defer os.Remove(l.lock.Path()) // or one would pile up for every profile
	}
	return errors.Join(l.Listener.Close(), l.lock.Close())
}
