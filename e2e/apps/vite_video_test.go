//go:build apps

package apps

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

func TestAFixInAViteAppIsRecorded(t *testing.T) {
	for _, name := range []string{"fix.webm", "fix.gif"} {
		t.Run(name, func(t *testing.T) {
			app := startVite(t, "react")
			a, path := app.open(t), filepath.Join(t.TempDir(), name)
			beforeStart := time.Now()
			a.OK("record", "start", path)
			started := time.Now()
			a.Says("Paid 27", "click", "Buy Kettle")
			const sheet = "src/product.css"
			must(t, os.WriteFile(filepath.Join(app.Dir, sheet), []byte(strings.Replace(app.source(t, sheet), "0, 90, 200", "0, 200, 0", 1)), 0o600))
			a.OK("wait", "--fn", `getComputedStyle(Kettle).backgroundColor === "rgb(0, 200, 0)"`)
			least := time.Since(started)
			rig.Lacks(t, a.Says("✓ Video saved", "record", "stop"), "cut short")
			most := time.Since(beforeStart) + 200*time.Millisecond

			film := rig.Shared(t).Play(t, path, rig.Colors{"blue": {0, 90, 200}, "green": {0, 200, 0}, "click": {214, 35, 30}})
			if length := time.Duration(film.Ms) * time.Millisecond; length < least || length > most {
				t.Errorf("the video lasts %v, want %v to %v", length, least, most)
			}
			first, last := film.Stills[0].Colors, film.Last().Colors
			if first["blue"].Pixels < 2000 || first["green"].Pixels > 0 || last["green"].Pixels < 2000 || last["blue"].Pixels > 100 {
				t.Errorf("the buttons should turn from blue to green, and the video goes from %v to %v", first, last)
			}
			film.Shows(t, "click", 50)
		})
	}
}
