package rig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// ManagedProgram returns a value for TABWIRE_EXECUTABLE with which the browsers that tabwire starts find this web and no other.
// Any rules for their host resolver come before the web's own.
func (c *Chrome) ManagedProgram(t testing.TB, rules ...string) string {
	t.Helper()
	path := filepath.Join(c.Dir, "managed-chromium")
	if _, err := os.Stat(path); err == nil {
		return path
	}
	script := "#!/bin/sh\nexec chromium '" + strings.Join(c.Flags(), "' '") + "' \"$@\"\n"
	for _, rule := range rules {
		script = strings.Replace(script, "-rules=", "-rules="+rule+", ", 1)
	}
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}
