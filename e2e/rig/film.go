package rig

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/at-wat/ebml-go"
	"github.com/at-wat/ebml-go/webm"
)

//go:embed film.html
var player string

// Colors are those to look for, by name, in red, green and blue.
type Colors map[string][3]int

// Patch is where a colour is in a frame.
type Patch struct{ Pixels, Left, Top, Right, Bottom int }

// Still is one decoded frame.
type Still struct {
	Ms     int
	Colors map[string]Patch
}

// Film is a video as Chromium decodes it.
type Film struct {
	Ms, Width, Height int
	Stills            []Still
	// Middle is the colour of the last frame's middle pixel, as a player shows it.
	Middle [3]int
	// Sheet is a PNG of some of the frames.
	Sheet []byte
}

// Play has Chromium decode every frame of a WebM or a GIF. It also seeks in a WebM, and plays that to its end.
// With go test -artifacts, a sheet of the frames is kept.
func (c *Chrome) Play(t testing.TB, path string, colors Colors) (film Film) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	order := map[string]any{"colors": colors}
	if strings.EqualFold(filepath.Ext(path), ".webm") {
		order["chunks"] = chunksOf(t, content)
	}
	arguments, err := json.Marshal(order)
	if err != nil {
		t.Fatal(err)
	}
	screen := c.Visit(t, Loopback(t, Paths{"/": HTML(player), "/film": Reply(http.StatusOK, "application/octet-stream", string(content))}))
	defer screen.Close()
	if err := c.Evaluate(screen.Session, fmt.Sprintf("play(%s)", arguments), &film); err != nil {
		t.Fatalf("%s does not play: %v", path, err)
	}
	if err := os.WriteFile(filepath.Join(t.ArtifactDir(), filepath.Base(path)+".png"), film.Sheet, 0o600); err != nil {
		t.Fatal(err)
	}
	return film
}

// chunksOf takes a WebM apart, since a video element may skip frames.
func chunksOf(t testing.TB, content []byte) (chunks []map[string]any) {
	var file struct {
		Header  webm.EBMLHeader `ebml:"EBML"`
		Segment webm.Segment
	}
	if err := ebml.Unmarshal(bytes.NewReader(content), &file); err != nil {
		t.Fatal(err)
	}
	for _, cluster := range file.Segment.Cluster {
		for _, block := range cluster.SimpleBlock {
			chunks = append(chunks, map[string]any{"ms": int(cluster.Timecode) + int(block.Timecode), "key": block.Keyframe, "data": block.Data[0]})
		}
	}
	return chunks
}

// First returns the first frame with at least so many pixels of a colour.
func (f Film) First(color string, pixels int) (Still, bool) {
	at := slices.IndexFunc(f.Stills, func(still Still) bool { return still.Colors[color].Pixels >= pixels })
	if at < 0 {
		return Still{}, false
	}
	return f.Stills[at], true
}

// Shows is First for a colour that must be there.
func (f Film) Shows(t testing.TB, color string, pixels int) Still {
	t.Helper()
	still, found := f.First(color, pixels)
	if !found {
		t.Fatalf("none of %d frames has %d pixels of %s", len(f.Stills), pixels, color)
	}
	return still
}

// Last returns the last frame.
func (f Film) Last() Still { return f.Stills[len(f.Stills)-1] }
