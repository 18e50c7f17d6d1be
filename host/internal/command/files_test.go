package command

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	_ "tabwire/host/internal/fetch" // lifts mimetype's limit, as in the host
)

func TestAFileIsJudgedByItsStart(t *testing.T) {
	const size = 64 << 20
	path := filepath.Join(t.TempDir(), "large")
	if err := os.WriteFile(path, []byte("%PDF-1.7\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, size); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := mediaTypeOf(path)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; got != "application/pdf" || allocated > size/4 {
		t.Errorf("got %s, with %d bytes allocated", got, allocated)
	}
	if got := mediaTypeOf(path + "-gone"); got != "application/octet-stream" {
		t.Errorf("a missing file is %s", got)
	}
}
