package corpus

import (
	"math"
	"strings"
	"testing"
)

func TestVisibleText(t *testing.T) {
	got, err := visibleText("# A\n\n1. un**tie**d [link](https://x.test) ![alt](i.png) \\*\n\n```go\na<b\n```\n\n|c|d|\n|-|-|")
	if got = strings.Join(strings.Fields(got), " "); err != nil || got != "A untied link * a<b c d" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestScore(t *testing.T) {
	for name, c := range map[string]struct {
		metric metric
		pages  [][2]string
		want   float64
	}{
		"words ignore case and order": {bagOfWords, [][2]string{{"B a", "a b"}}, 1},
		"a repeat counts once":        {bagOfWords, [][2]string{{"a a a", "a"}}, 0.5},
		"an empty page is wrong":      {bagOfWords, [][2]string{{"a", "a"}, {"", "a"}}, 0.5},
		"shingles need the order":     {shingles, [][2]string{{"d c b a", "a b c d"}}, 0},
		"shingles pool the pages":     {shingles, [][2]string{{"a b c d e", "a b c d"}, {"a b c d", "a b c d e"}}, 0.75},
	} {
		var pages []overlap
		for _, page := range c.pages {
			pages = append(pages, c.metric.compare(page[0], page[1]))
		}
		if got := c.metric.score(pages); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: %g, want %g", name, got, c.want)
		}
	}
}
