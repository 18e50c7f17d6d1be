//go:build unix

package launch

import (
	"os/exec"
	"path/filepath"
	"testing"

	"tabwire/bridge/socket"
)

func TestWhatAManagedHostStartsIsNotManaged(t *testing.T) {
	t.Setenv(KindVariable, socket.Headless)
	t.Setenv(socket.ManagedVariable, persistent)
	t.Setenv("OTHER", "kept")
	command, log := exec.Command("sh", "-c", "echo $OTHER $"+KindVariable+" $"+socket.ManagedVariable), filepath.Join(t.TempDir(), "log")
	if err := startDetached(command, log, false); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); err != nil || lastWords(log) != "kept" {
		t.Errorf("it saw %q, %v", lastWords(log), err)
	}
}
