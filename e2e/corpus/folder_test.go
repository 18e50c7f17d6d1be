//go:build corpus

package corpus

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

var folder = flag.String("folder", rig.Root("..", "shared"), "the folder that holds sites/, sites-new/ and corpus/")

func TestMain(m *testing.M) { rig.Main(m) }

func readIndex(t *testing.T, into any, names ...string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(*folder, filepath.Join(names...)))
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatalf("%v; name the folder with `make corpus CORPUS=path`", err)
	}
}

func readGzip(names ...string) ([]byte, error) {
	file, err := os.Open(filepath.Join(*folder, filepath.Join(names...)))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}
