package install

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// firefoxHolds reports whether a running Firefox has the profile locked.
func firefoxHolds(profile string) bool {
	file, err := os.Open(filepath.Join(profile, "parent.lock"))
	if err == nil {
		file.Close()
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
