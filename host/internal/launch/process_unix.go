//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// terminate asks for an orderly exit. Chrome takes SIGTERM for a system shutdown, and loses its latest cookies.
func terminate(process *os.Process) error { return process.Signal(syscall.SIGINT) }

// passPipe hands the pipe over as descriptors 3 and 4.
func passPipe(browser *exec.Cmd, in, out *os.File) error {
	browser.ExtraFiles = []*os.File{in, out}
	return nil
}
