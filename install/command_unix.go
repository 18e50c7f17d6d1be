//go:build unix

package install

import (
	"context"
	"os/exec"
)

func commandFor(ctx context.Context, program string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, program, args...)
}
