//go:build unix

package install

import (
	"context"
	"os/exec"
)

// commandFor runs another program's own command, such as Pi's.
func commandFor(ctx context.Context, program string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, program, args...)
}
