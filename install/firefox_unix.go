//go:build unix

package install

import (
	"os"
	"path/filepath"
	"syscall"
)

// firefoxHolds reports whether a running Firefox has the profile locked.
func firefoxHolds(profile string) bool {
	file, err := os.Open(filepath.Join(profile, ".parentlock"))
	if err != nil {
		return false
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	return syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock) == nil && lock.Type != syscall.F_UNLCK
}
