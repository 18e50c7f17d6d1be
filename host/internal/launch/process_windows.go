package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"tabwire/install"
)

// detach also takes the command out of a job that would end it with the agent, as MCP clients put their servers in.
// With mustOutlive, it is an error if that cannot be done.
func detach(command *exec.Cmd, mustOutlive bool) error {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
	// Chrome starts its hosts through COMSPEC, which MCP clients leave out of a server's variables.
	if os.Getenv("COMSPEC") == "" {
		command.Env = append(command.Env, "COMSPEC="+install.Shell())
	}
	switch {
	case !endsWithJob():
	case mayLeaveJob():
		command.SysProcAttr.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB
	case mustOutlive:
		return errors.New("it would end with this agent, whose client allows nothing to outlive it; start it yourself")
	}
	return nil
}

// endsWithJob holds in a job, unless that is known to spare its processes.
func endsWithJob() bool {
	var inJob int32
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob").Call(uintptr(windows.CurrentProcess()), 0, uintptr(unsafe.Pointer(&inJob)))
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	_ = windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	flags := limits.BasicLimitInformation.LimitFlags
	isSpared := flags&windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK != 0 || flags != 0 && flags&windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE == 0
	return inJob != 0 && !isSpared
}

// mayLeaveJob tries it, since a job within another tells only of its own limits.
func mayLeaveJob() bool {
	probe := exec.Command(install.Shell(), "/d", "/c", "exit")
	probe.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_BREAKAWAY_FROM_JOB}
	return probe.Run() == nil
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
