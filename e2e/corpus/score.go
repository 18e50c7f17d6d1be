// Package corpus is the regression run over pages saved from the real web, which are kept outside the
// project. `make corpus` runs it; docs/search.md describes the folder.
package corpus

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
)

var (
	commonMark = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	inlineTag = regexp.MustCompile(`</?(a|em|strong|code|del)\b[^>]*>`)
	otherTag  = regexp.MustCompile(`<[^>]*>`)
	word      = regexp.MustCompile(`[\pL\pN_]+`)
)

// visibleText returns what a reader of the rendered Markdown would see.
func visibleText(markdown string) (string, error) {
	var rendered strings.Builder
	if err := commonMark.Convert([]byte(markdown), &rendered); err != nil {
		return "", err
	}
	return html.UnescapeString(otherTag.ReplaceAllString(inlineTag.ReplaceAllString(rendered.String(), ""), " ")), nil
}

// metric is how a corpus's authors compare an extraction with its label.
type metric struct {
	// length is the number of consecutive words that make a unit.
	length   int
	foldCase bool
	// pooled takes the F1 of the mean precision and recall, not the mean of the pages' F1.
	pooled bool
}

var (
	shingles   = metric{length: 4, pooled: true}
	bagOfWords = metric{length: 1, foldCase: true}
)

// overlap counts the units of an extraction, of its label, and those that they share.
type overlap struct{ got, want, shared int }

func (m metric) units(text string) []string {
	if m.foldCase {
		text = strings.ToLower(text)
	}
	words := word.FindAllString(text, -1)
	length := min(m.length, len(words))
	var units []string
	for i := 0; length > 0 && i+length <= len(words); i++ {
		units = append(units, strings.Join(words[i:i+length], " "))
	}
	return units
}

func (m metric) compare(got, want string) overlap {
	var o overlap
	unmatched := map[string]int{}
	for _, unit := range m.units(want) {
		o.want++
		unmatched[unit]++
	}
	for _, unit := range m.units(got) {
		o.got++
		if unmatched[unit] > 0 {
			unmatched[unit]--
			o.shared++
		}
	}
	return o
}

func (o overlap) f1() float64 {
	return ratio(2*o.shared, o.got+o.want)
}

// score counts an empty extraction as wrong in both precision and recall.
func (m metric) score(pages []overlap) float64 {
	var precision, recall, f1 float64
	for _, page := range pages {
		precision += ratio(page.shared, page.got) / float64(len(pages))
		recall += ratio(page.shared, page.want) / float64(len(pages))
		f1 += page.f1() / float64(len(pages))
	}
	if m.pooled && precision+recall > 0 {
		return 2 * precision * recall / (precision + recall)
	}
	return f1
}

func ratio(part, whole int) float64 {
	return float64(part) / float64(max(whole, 1))
}
