package rig

import (
	"syscall"
	"testing"
)

// Freeze stops the browser's main process until thaw is called, or the test ends.
func (c *Chrome) Freeze(t testing.TB) (thaw func()) { return Freeze(t, c.process.Process.Pid) }

// Freeze stops a process that the test started until thaw is called, or the test ends.
func Freeze(t testing.TB, pid int) (thaw func()) {
	t.Helper()
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	thaw = func() { _ = syscall.Kill(pid, syscall.SIGCONT) } // it may have gone
	t.Cleanup(thaw)
	return thaw
}
