//go:build ssh

package far

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

// The server runs on ssh's own streams in an empty network namespace, so no port opens. That takes root.
func TestOverRealSSHFromAnotherNetworkNamespace(t *testing.T) {
	chrome, far, keys := rig.Own(t, rig.Options{}), rig.OtherHome(t), t.TempDir()
	key, settings := filepath.Join(keys, "key"), filepath.Join(keys, "sshd_config")
	if out, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	write(t, settings, fmt.Sprintf("HostKey %s\nAuthorizedKeysFile %[1]s.pub\nStrictModes no\nUsePAM no\nSetEnv HOME=%s TABWIRE_HOME=%s\n", key, far.Dir, far.Home))
	server := "unshare --net --mount sh -c 'mount -t tmpfs none /run && mkdir /run/sshd && exec /usr/sbin/sshd -i -e -f " + settings + "'"
	rig.Forward(t, chrome.CLI, far, "--", "ssh", "-F", "none", "-i", key, "-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=no",
		"-o", "UserKnownHostsFile=/dev/null", "-o", "ProxyCommand="+server, "devbox")

	relay, _ := rig.RelayOf(far)
	theirs, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/net", relay.PID))
	if ours, _ := os.Readlink("/proc/self/ns/net"); theirs == "" || theirs == ours {
		t.Fatalf("the relay's namespace is %q, and ours %q", theirs, ours)
	}
	doTheJob(t, chrome, far, func(args ...string) string {
		command := exec.Command("nsenter", append([]string{"--net", "--target", fmt.Sprint(relay.PID), rig.Binary()}, args...)...)
		command.Env, command.Dir = far.Env, far.Dir
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", args, err, out)
		}
		return string(out)
	})
}
