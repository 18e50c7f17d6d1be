package install

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const commandTimeout = time.Minute

var errEntryLeft = errors.New("its command left the entry")

// runCommand runs another program's own command, so that it alone writes its settings.
func runCommand(ctx context.Context, name string, args ...string) error {
	program, err := exec.LookPath(name)
	if err != nil {
		return fmt.Errorf("%s is not on PATH", name)
	}
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	command := commandFor(ctx, program, args...)
	command.WaitDelay = time.Second
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %.300s", name, args[0], err, strings.Join(strings.Fields(string(output)), " "))
	}
	return nil
}
