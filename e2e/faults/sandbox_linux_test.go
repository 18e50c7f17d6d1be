package faults

import (
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"tabwire/e2e/rig"
)

// sandboxed runs a command with one system call refused, as agents' sandboxes do it.
func sandboxed(t *testing.T, cli *rig.CLI, refused uint32, args ...string) string {
	printed := make(chan string)
	go func() {
		runtime.LockOSThread() // and never unlocked, so that the filter ends with the thread
		filter := []unix.SockFilter{
			{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
			{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: refused, Jf: 1},
			{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
			{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
		}
		program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) // the next call fails if this has
		if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program))); errno != 0 {
			printed <- "no filter: " + errno.Error()
			return
		}
		out, _ := cli.Command(t.Context(), args...).CombinedOutput()
		printed <- string(out)
	}()
	return <-printed
}

func TestASandboxIsNamed(t *testing.T) {
	cli, site := rig.WithoutBrowser(t), rig.Loopback(t, rig.HTML(page("Tides")))
	for _, refused := range []uint32{unix.SYS_SOCKET, unix.SYS_CONNECT} {
		out := sandboxed(t, cli, refused, "read", site)
		rig.Contains(t, out, "sandbox", "tabwire mcp")
		rig.Lacks(t, out, "doctor")
	}
	cli.Read(t, site)
	rig.Contains(t, sandboxed(t, cli, unix.SYS_CONNECT, "doctor"), "an agent's sandbox")
}
