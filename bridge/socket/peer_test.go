//go:build unix

package socket

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tabwire/bridge/home"
)

func TestAnotherUserIsDroppedEvenWhenTheModesAreOpen(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can start a process as another user; .ci/run does")
	}
	folder, err := os.MkdirTemp("/tmp", "tabwire-test-")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	dir := home.Dir(folder)
	path := greeter(t, dir, chrome("secret")).Host().Socket

	// The test binary itself is in a folder that the other user cannot enter.
	program, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	copied := filepath.Join(folder, "client")
	if err := os.WriteFile(copied, program, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, open := range []string{folder, dir.Run(), path, copied} {
		if err := os.Chmod(open, 0o777); err != nil {
			t.Fatal(err)
		}
	}

	for uid, want := range map[uint32]string{65534: `connected and heard ""`, 0: `connected and heard "secret"`} {
		client := exec.Command(copied)
		client.Dir, client.Env = folder, []string{"TEST_CLIENT_OF=" + path}
		client.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		if said, err := client.CombinedOutput(); err != nil || !strings.Contains(string(said), want) {
			t.Errorf("user %d: %s, %v; want %s", uid, said, err, want)
		}
	}
}
