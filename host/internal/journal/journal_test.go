package journal

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/wire"
)

func activity(second int, site string) *wire.Activity {
	return &wire.Activity{Time: time.Unix(int64(second), 0).UTC().Format(time.RFC3339), Site: site}
}

func TestTheLogIsBoundedAndKeepsTheNewest(t *testing.T) {
	dir := home.Dir(t.TempDir())
	const written = 400
	for i := range written {
		if err := Append(dir, "chrome", activity(i, strings.Repeat("x", 10_000))); err != nil {
			t.Fatal(err)
		}
	}
	entries, err := Read(dir)
	if err != nil || len(entries) < 100 || len(entries) > 2*maxFileBytes/10_000 {
		t.Fatalf("read %d entries of %d, %v", len(entries), written, err)
	}
	for i, entry := range entries {
		if want := int64(written - len(entries) + i); entry.Time.Unix() != want {
			t.Fatalf("entry %d is from second %d, want %d", i, entry.Time.Unix(), want)
		}
	}
}

func TestWritersAtOnceLoseNothingAndADamagedLineCostsOnlyItself(t *testing.T) {
	dir := home.Dir(t.TempDir())
	var writers sync.WaitGroup
	for i := range 40 {
		writers.Go(func() {
			if err := Append(dir, "chrome", activity(i, fmt.Sprint(i))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	_, current := files(dir)
	text, _ := os.ReadFile(current)
	if err := os.WriteFile(current, append([]byte("{\"time\":\"20\n"), text...), 0o600); err != nil {
		t.Fatal(err)
	}
	entries, err := Read(dir)
	if err != nil || len(entries) != 40 || entries[0].Site != "0" || entries[39].Site != "39" {
		t.Fatalf("read %v, %v", entries, err)
	}
}
