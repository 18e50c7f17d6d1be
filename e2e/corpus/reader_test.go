//go:build corpus

package corpus

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"tabwire/e2e/rig"
)

const overall = "overall"

// corpora are the folders under corpus/, with the lowest F1 accepted for a type of page.
var corpora = []struct {
	name   string
	metric metric
	floors map[string]float64
}{
	{"articles", shingles, map[string]float64{overall: 0.95}},
	{"mixed", bagOfWords, map[string]float64{overall: 0.85, "documentation": 0.935, "forum": 0.77}},
}

// label is an entry of truth.json.
type label struct{ URL, Type, Text string }

func TestReader(t *testing.T) {
	for _, corpus := range corpora {
		t.Run(corpus.name, func(t *testing.T) {
			var labels map[string]label
			readIndex(t, &labels, "corpus", corpus.name, "truth.json")
			ids := slices.Sorted(maps.Keys(labels))
			texts := readAll(t, corpus.name, ids, labels)

			byID, byType := map[string]overlap{}, map[string][]overlap{overall: nil}
			for i, id := range ids {
				byID[id] = corpus.metric.compare(texts[i], labels[id].Text)
				for _, group := range []string{overall, labels[id].Type} {
					byType[group] = append(byType[group], byID[id])
				}
			}
			for _, group := range slices.Sorted(maps.Keys(byType)) {
				score := corpus.metric.score(byType[group])
				t.Logf("%-14s %4d pages  F1 %.3f", group, len(byType[group]), score)
				if score < corpus.floors[group] {
					t.Errorf("%s is below its floor of %.3f", group, corpus.floors[group])
				}
			}
			slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(byID[a].f1(), byID[b].f1()) })
			for _, id := range ids[:min(len(ids), 5)] {
				t.Logf("worst: %s  F1 %.3f  %s", id, byID[id].f1(), labels[id].URL)
			}
		})
	}
}

// readAll returns the text of each page as `tabwire read` gives it, which is none for a page that it refuses.
func readAll(t *testing.T, corpus string, ids []string, labels map[string]label) []string {
	cli := rig.WithoutBrowser(t)
	texts := make([]string, len(ids))
	var reads errgroup.Group
	reads.SetLimit(runtime.NumCPU())
	for i, id := range ids {
		reads.Go(func() error {
			page, err := readGzip("corpus", corpus, id+".html.gz")
			if err != nil {
				return err
			}
			saved := filepath.Join(cli.Dir, id+".html")
			if err := os.WriteFile(saved, page, 0o600); err != nil {
				return err
			}
			defer os.Remove(saved)
			texts[i], err = visibleText(cli.JSON(t, "read", saved, "--max-chars", "0", "--url", labels[id].URL).Markdown)
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		t.Fatal(err)
	}
	return texts
}
