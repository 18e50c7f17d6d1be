// Package journal keeps the activity log: one JSON object a line, shared by the hosts of all profiles.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"tabwire/bridge/home"
	"tabwire/bridge/wire"
)

// maxFileBytes bounds the current file, and so the one earlier file that is kept.
const maxFileBytes = 1 << 20

// Entry is one line of the log.
type Entry struct {
	Time      time.Time `json:"time"`
	Profile   string    `json:"profile"`
	Session   string    `json:"session"`
	Agent     string    `json:"agent"`
	Site      string    `json:"site"`
	Operation string    `json:"operation"`
	Decision  string    `json:"decision"`
}

func files(dir home.Dir) (earlier, current string) {
	return filepath.Join(dir.Logs(), "activity.1.jsonl"), filepath.Join(dir.Logs(), "activity.jsonl")
}

// Append adds what a profile's extension has reported.
func Append(dir home.Dir, profile string, activity *wire.Activity) error {
	at, err := time.Parse(time.RFC3339, activity.GetTime())
	if err != nil {
		return err
	}
	line, err := json.Marshal(Entry{
		at, profile, activity.GetSession(), activity.GetAgent(), activity.GetSite(), activity.GetOperation(), activity.GetDecision(),
	})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir.Logs(), 0o700); err != nil {
		return err
	}
	// Rotating writers assume one process to a file, and each profile has a host of its own.
	lock := flock.New(filepath.Join(dir.Logs(), "activity.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	earlier, current := files(dir)
	if info, err := os.Stat(current); err == nil && info.Size()+int64(len(line)) >= maxFileBytes {
		if err := os.Rename(current, earlier); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(current, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// Read returns the log, oldest first. A line that a crash cut short is left out.
func Read(dir home.Dir) ([]Entry, error) {
	earlier, current := files(dir)
	entries := []Entry{}
	for _, path := range []string{earlier, current} {
		text, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read the activity log: %w", err)
		}
		for line := range bytes.Lines(text) {
			var entry Entry
			if json.Unmarshal(line, &entry) == nil {
				entries = append(entries, entry)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return entries, nil
}
