package files

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	ledgerFormat   = 1
	ledgerLifetime = 30 * 24 * time.Hour
)

// ledger is the folder in which the hosts note what they wrote: for each path, one line with the format, the size and the SHA-256.
// A note that is lost only makes a caller say --overwrite, so its failures are ignored.
type ledger string

func (l ledger) noteOn(path string) string {
	return filepath.Join(string(l), fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
}

func (l ledger) add(path string, size int64, digest []byte) {
	notes, _ := os.ReadDir(string(l))
	for _, note := range notes {
		if info, err := note.Info(); err == nil && time.Since(info.ModTime()) > ledgerLifetime {
			os.Remove(filepath.Join(string(l), note.Name()))
		}
	}
	_ = os.MkdirAll(string(l), 0o700)
	_ = os.WriteFile(l.noteOn(path), fmt.Appendf(nil, "%d %d %x", ledgerFormat, size, digest), 0o600)
}

// wrote reports whether a file holds exactly what tabwire last put there.
func (a *Access) wrote(ctx context.Context, file Entry) bool {
	note, _ := os.ReadFile(a.written.noteOn(file.Resolved()))
	noted, sameSize := strings.CutPrefix(string(note), fmt.Sprintf("%d %d ", ledgerFormat, file.Size()))
	if !sameSize {
		return false
	}
	digest := sha256.New()
	_, err := io.Copy(digest, a.content(ctx, file))
	return err == nil && noted == fmt.Sprintf("%x", digest.Sum(nil))
}
