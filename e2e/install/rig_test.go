// Package install_test checks how tabwire is installed, started, chosen between and stopped, in real Chromium.
package install_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tabwire/bridge/socket"
	"tabwire/e2e/rig"
	"tabwire/install"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), mode); err != nil {
		t.Fatal(err)
	}
}

// offline keeps a Chromium on loopback.
const offline = `--no-proxy-server --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1" --disable-background-networking --disable-component-update`

// browserOnPath puts a script first on PATH under the given name. It notes each start in the returned file,
// runs prelude, and then runs the real Chromium.
func browserOnPath(t *testing.T, cli *rig.CLI, name, prelude string) (_ *rig.CLI, starts string) {
	t.Helper()
	folder := filepath.Join(cli.Dir, "path")
	starts = filepath.Join(folder, "starts")
	write(t, filepath.Join(folder, name), fmt.Sprintf("#!/bin/sh\necho $$ >>%s\nPATH=%s\n%s\nexec chromium %s \"$@\"\n",
		install.ShellWord(starts), install.ShellWord(os.Getenv("PATH")), prelude, offline), 0o755)
	return cli.With("PATH=" + folder), starts
}

// pids returns the processes that browserOnPath's script has become.
func pids(starts string) []int {
	text, _ := os.ReadFile(starts)
	var all []int
	for line := range strings.FieldsSeq(string(text)) {
		var pid int
		_, _ = fmt.Sscan(line, &pid)
		all = append(all, pid)
	}
	return all
}

// alive does not count a zombie, which a container's first process may never collect.
func alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func newCLI(t *testing.T, mode string) *rig.CLI {
	cli := must(rig.NewCLI(mode))
	t.Cleanup(cli.Close)
	return cli
}

func up(t *testing.T, cli *rig.CLI, args ...string) (host socket.Host) {
	t.Helper()
	if err := json.Unmarshal([]byte(cli.OK(t, append([]string{"up", "--json"}, args...)...)), &host); err != nil {
		t.Fatal(err)
	}
	return host
}

// accounts is a site on which /login?as=NAME signs in for good, and /me says who is signed in.
func accounts(t *testing.T) string {
	page := func(w http.ResponseWriter, r *http.Request, name string) {
		rig.Reply(http.StatusOK, "text/plain", "Signed in as "+name+".")(w, r)
	}
	return rig.Loopback(t, rig.Paths{
		"/login": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("as"), MaxAge: 3600})
			page(w, r, r.FormValue("as"))
		},
		"/me": func(w http.ResponseWriter, r *http.Request) {
			name := "nobody"
			if cookie, err := r.Cookie("user"); err == nil {
				name = cookie.Value
			}
			page(w, r, name)
		},
	})
}

// expectUser reads /me under a new query each time, so that no cache can answer.
func expectUser(t *testing.T, cli *rig.CLI, site, name string, args ...string) {
	t.Helper()
	rig.Contains(t, cli.Read(t, append([]string{site + "/me?" + rand.Text()}, args...)...).Markdown, "Signed in as "+name+".")
}

// display starts an X server for the length of a test.
func display(t *testing.T) string {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	output := must(server.StdoutPipe())
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	var number int
	must(fmt.Fscan(output, &number))
	return fmt.Sprintf("DISPLAY=:%d", number)
}
