//go:build unix

package launch

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func detach(command *exec.Cmd, _ bool) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// With no locale Chromium cannot spell a path that is not ASCII, and MCP clients pass on none.
	if runtime.GOOS == "linux" && os.Getenv("LANG")+os.Getenv("LC_CTYPE")+os.Getenv("LC_ALL") == "" {
		command.Env = append(command.Env, "LC_CTYPE=C.UTF-8")
	}
	return nil
}

// terminate asks for an orderly exit. Chrome takes SIGTERM for a system shutdown, and loses its latest cookies.
func terminate(process *os.Process) error { return process.Signal(syscall.SIGINT) }

// passPipe hands the pipe over as descriptors 3 and 4.
func passPipe(browser *exec.Cmd, in, out *os.File) error {
	browser.ExtraFiles = []*os.File{in, out}
	return nil
}
