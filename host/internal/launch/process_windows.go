package launch

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// tied has nothing to add: on Windows the browser always has a DevTools pipe, and quits when that closes.
func tied() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }

// terminate kills, as Windows has no signals. Killing a supervisor closes the pipe, so its browser still exits in order.
func terminate(process *os.Process) error { return process.Kill() }

// passPipe hands the pipe over as inherited handles, named on the command line.
func passPipe(browser *exec.Cmd, in, out *os.File) error {
	for _, end := range []*os.File{in, out} {
		if err := windows.SetHandleInformation(windows.Handle(end.Fd()), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
		browser.SysProcAttr.AdditionalInheritedHandles = append(browser.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(end.Fd()))
	}
	browser.Args = append(browser.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in.Fd(), out.Fd()))
	return nil
}
