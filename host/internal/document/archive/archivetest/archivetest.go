// Package archivetest builds archives for tests.
package archivetest

import (
	"archive/zip"
	"bytes"
	"io"
	"testing"

	"tabwire/host/internal/document/archive"
)

// Open returns an archive with these parts, by name.
func Open(t testing.TB, parts map[string]string) *archive.Archive {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	for name, content := range parts {
		part, err := writer.CreateHeader(&zip.FileHeader{Name: name})
		must(err)
		_, err = io.WriteString(part, content)
		must(err)
	}
	must(writer.Close())
	opened, err := archive.Open(t.Context(), data.Bytes())
	must(err)
	return opened
}
