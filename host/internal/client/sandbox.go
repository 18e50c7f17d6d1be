package client

import (
	"context"
	"errors"
	"path/filepath"
	"syscall"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
)

// CheckSandbox fails where no socket may be used, so that no browser is started that could never be reached.
// Only a sandbox answers "not permitted" for a socket that does not exist.
func CheckSandbox(ctx context.Context, dir home.Dir) error {
	conn, err := socket.Dial(ctx, filepath.Join(dir.Run(), "absent"))
	if err == nil {
		return conn.Close()
	}
	if errors.Is(err, syscall.EPERM) {
		return sandboxed(err)
	}
	return nil
}

func sandboxed(err error) error {
	return fault.New(fault.NoBrowser, "this process may not use tabwire's socket (%v), as happens in an agent's sandbox; "+
		"ask the user to add `tabwire mcp` as an MCP server, which runs outside it, or to approve running this command outside it", err)
}
