package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABatchFileRunsFromAFolderWithASpace(t *testing.T) {
	folder, err := os.MkdirTemp("", "Ada Byron")
	if err != nil {
		t.Fatal(err)
	}
	script := filepath.Join(folder, "pi.cmd")
	defer os.Remove(folder)
	defer os.Remove(script)
	if err := os.WriteFile(script, []byte("@echo [%~1] [%~2]\r\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	out, err := commandFor(t.Context(), script, "install", folder).CombinedOutput()
	if want := "[install] [" + folder + "]"; err != nil || strings.TrimSpace(string(out)) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}
