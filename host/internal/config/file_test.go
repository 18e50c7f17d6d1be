//go:build unix

package config

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/fault"
)

func TestOnlyASmallRegularFileIsRead(t *testing.T) {
	pipe, huge := filepath.Join(t.TempDir(), "pipe"), filepath.Join(t.TempDir(), "huge")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(syscall.Mkfifo(pipe, 0o600))
	must(os.WriteFile(huge, []byte("{}"+strings.Repeat(" ", maxFileBytes)), 0o600))
	for target, want := range map[string]string{pipe: "not a regular file", t.TempDir(): "not a regular file", huge: "limit of 1 MB"} {
		dir, project := home.Dir(t.TempDir()), t.TempDir()
		must(os.Mkdir(filepath.Join(project, ".pi"), 0o700))
		must(os.Symlink(target, filepath.Join(project, ".pi", "free-web-search.json")))
		settings, err := Load(dir, project, nil)
		must(err)
		if !strings.Contains(strings.Join(settings.Ignored, ""), want) {
			t.Errorf("a predecessor's link to %s: ignored %q", target, settings.Ignored)
		}
		must(os.Symlink(target, filepath.Join(project, ProjectFile)))
		if _, err := Load(dir, project, nil); !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("a project's link to %s: %v", target, err)
		}
	}
}
