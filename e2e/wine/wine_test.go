//go:build wine

// Package wine runs the Windows build under Wine. There is no browser there, so it reads over plain HTTP.
package wine

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tabwire/e2e/rig"
	"tabwire/install"
)

const installed = `C:\Ada Byron\.tabwire\bin\tabwire.exe`

var forWindows = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")

// windows is a Wine prefix, whose user has a space in their name.
type windows struct {
	*testing.T
	drive string
	env   []string
}

// run sends output to a file, since a pipe would be held open by the processes that outlive the command.
func (w windows) run(folder string, env []string, words ...string) string {
	w.Helper()
	output, err := os.CreateTemp(filepath.Dir(w.drive), "output")
	if err != nil {
		w.Fatal(err)
	}
	defer output.Close()
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env, command.Stdout, command.Stderr = folder, env, output, output
	err = command.Run()
	said, _ := os.ReadFile(output.Name())
	if err != nil {
		w.Fatalf("%q: %v\n%s", words, err, said)
	}
	return string(said)
}

func (w windows) wine(words ...string) string {
	w.Helper()
	return w.run(filepath.Join(w.drive, "project"), w.env, append([]string{"wine"}, words...)...)
}

func (w windows) write(name, content string) {
	path := filepath.Join(w.drive, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		w.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		w.Fatal(err)
	}
}

func boot(t *testing.T) windows {
	prefix := t.TempDir()
	w := windows{t, filepath.Join(prefix, "drive_c"), []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + prefix, "LANG=C.UTF-8", "WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree=;mshtml=",
		`TABWIRE_HOME=C:\Ada Byron\.tabwire`, "TABWIRE_BROWSER=none",
	}}
	t.Cleanup(func() { w.run(prefix, w.env, "sh", "-c", "wineserver -k; wineserver -w") })
	w.run(prefix, w.env, "wineboot", "-i")
	// Go needs a DLL that Wine 8 lacks. One that only forwards the call will do.
	w.run(prefix, w.env, "sh", "-ec", `dll=drive_c/windows/system32/bcryptprimitives.dll; [ ! -e $dll ] || exit 0
		printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >b.def
		echo | as -o e.o; objcopy -O pe-x86-64 e.o e.obj; ld -m i386pep --shared -e 0 -o $dll e.obj b.def`)
	w.write("project/notes.html", "<title>Notes</title><p>Kept on the Windows side.")
	return w
}

func TestTheWindowsBuild(t *testing.T) {
	w := boot(t)
	rig.Contains(t, w.run(rig.Root(), forWindows, "make", "-n", "build"), "bin/tabwire.exe")
	w.run(rig.Root(), forWindows, "go", "build", "-trimpath", "-o", filepath.Join(w.drive, "tabwire.exe"), "./host")
	w.run(rig.Root(), forWindows, "go", "test", "-trimpath", "-vet=off", "-c", "-o", w.drive+"/", "./install", "./host/internal/launch")
	rig.Contains(t, w.wine(`C:\install.test.exe`, "-test.v", "-test.run=BatchFile"), "--- PASS")
	rig.Contains(t, w.wine(`C:\launch.test.exe`, "-test.v", "-test.run=AsAServer"), "--- PASS")

	w.wine(`C:\tabwire.exe`, "install", "--no-pi", "--user-data-dir", `C:\Ada Byron\Chrome`)
	rig.Contains(t, w.wine("reg", "query", `HKCU\Software\Google\Chrome\NativeMessagingHosts\`+install.HostName), `C:\Ada Byron\.tabwire`)
	// Wine, unlike Windows, gives the first client the instance that only holds the pipe's name, and nobody reads that.
	w.run(w.drive, w.env, "sh", "-c", `wine "$0" up || true`, installed)
	rig.Contains(t, w.wine(installed, "up"), `\\.\pipe\tabwire-`)
	site := rig.Loopback(t, rig.Reply(http.StatusOK, "text/plain", "Read through the pipe."))
	rig.Contains(t, w.wine(installed, "read", site), "Read through the pipe.")
	for _, path := range []string{"notes.html", `C:\project\notes.html`, "/c/project/notes.html", "file://C:/project/notes.html", "file:///C:/project/notes.html"} {
		rig.Contains(t, w.wine(installed, "read", path), "Kept on the Windows side.")
	}

	// An agent under WSL has paths of its own kind.
	far := rig.OtherHome(t)
	w.write("path/tabwire.exe", fmt.Sprintf("#!/bin/sh\n/bin/cat | /usr/bin/env -i %s wine %s \"$@\" | /bin/cat\n", quoted(w.env), install.ShellWord(installed)))
	if err := os.WriteFile(filepath.Join(far.Dir, "own.txt"), []byte("Kept on the Linux side."), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if relay, listens := rig.RelayOf(far); listens {
			_ = syscall.Kill(relay.PID, syscall.SIGINT)
		}
	})
	far = far.With("WSL_DISTRO_NAME=Debian", "PATH="+filepath.Join(w.drive, "path"))
	for _, path := range []string{"own.txt", "~/own.txt", filepath.Join(far.Dir, "own.txt"), "file://" + far.Dir + "/own.txt"} {
		rig.Contains(t, far.Read(t, path).Markdown, "Kept on the Linux side.")
	}
}

func TestTheInstalledProgramTakesItselfAway(t *testing.T) {
	w := boot(t)
	w.run(rig.Root(), forWindows, "go", "build", "-trimpath", "-o", filepath.Join(w.drive, "tabwire.exe"), "./host")
	w.wine(`C:\tabwire.exe`, "install", "--no-pi", "--user-data-dir", `C:\Ada Byron\Chrome`)
	// Wine 8 lacks the call with which Go deletes in folders, so those stay and the exit status is 1.
	rig.Contains(t, w.run(w.drive, w.env, "sh", "-c", `wine "$0" uninstall || true`, installed), "Program, moved")
	if left, err := os.ReadDir(filepath.Join(w.drive, "Ada Byron", ".tabwire", "bin")); !os.IsNotExist(err) {
		t.Errorf("the program's folder is still there, with %v", left)
	}
}

func quoted(words []string) string {
	var all []string
	for _, word := range words {
		all = append(all, install.ShellWord(word))
	}
	return strings.Join(all, " ")
}
