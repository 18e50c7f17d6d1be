//go:build unix

package socket

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
)

const (
	// maxPath is what fits in sun_path on macOS; Linux allows four bytes more.
	maxPath = 103
	// shortPrefix starts the name of the private folder in /tmp that holds a socket whose own path would not fit.
	shortPrefix = "tabwire-socket-"
)

func listen(base string) (net.Listener, error) {
	path := base + ".sock"
	if len(path) > maxPath {
		// Not os.TempDir, which is long on macOS and may be the very folder that did not fit.
		short, err := os.MkdirTemp("/tmp", shortPrefix)
		if err != nil {
			return nil, err
		}
		path = filepath.Join(short, filepath.Base(path))
	}
	_ = os.Remove(path) // A predecessor may have died before it wrote its record.
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func unlink(path string) {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		_ = os.Remove(path)
	}
	if folder := filepath.Dir(path); strings.HasPrefix(filepath.Base(folder), shortPrefix) {
		_ = os.Remove(folder)
	}
}

// Dial connects to a host of this user.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	if err := checkPeer(conn); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), conn.Close())
	}
	return conn, nil
}

// checkPeer asks the kernel who is at the other end. File modes alone would not stop root, or survive a careless chmod.
func checkPeer(conn net.Conn) error {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return err
	}
	var uid uint32
	var asked error
	if err := errors.Join(raw.Control(func(fd uintptr) { uid, asked = peerUser(int(fd)) }), asked); err != nil {
		return fmt.Errorf("cannot tell the peer's user: %w", err)
	}
	if int(uid) != os.Geteuid() {
		return fmt.Errorf("the peer runs as user %d, not as user %d", uid, os.Geteuid())
	}
	return nil
}
