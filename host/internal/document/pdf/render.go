package pdf

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tabwire/host/internal/document/markdown"
)

const (
	// Lengths are multiples of the font size.
	headingSize   = 1.15
	paragraphGap  = 1.5
	codeCharWidth = 0.6

	maxHeadingBytes = 150
	maxHeadingLevel = 4
	maxIndent       = 80
)

func render(pages [][]line) string {
	dropRunningLines(pages)
	levels := headingLevels(pages)
	var blocks []string
	for i, lines := range pages {
		blocks = append(blocks, fmt.Sprintf("[Page %d]", i+1))
		if len(lines) == 0 {
			blocks = append(blocks, "(No text on this page. It may be blank or scanned.)")
		}
		for len(lines) > 0 {
			n := 1
			for n < len(lines) && continues(lines[n-1], lines[n], levels) {
				n++
			}
			blocks, lines = append(blocks, renderBlock(lines[:n], levels)), lines[n:]
		}
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func continues(above, below line, levels map[float64]int) bool {
	gap := above.lastY - below.y
	if above.isCode || below.isCode {
		return above.isCode == below.isCode
	}
	return levels[above.size] == levels[below.size] && math.Abs(gap) < paragraphGap*max(above.size, below.size)
}

var markdownStructure = regexp.MustCompile("^(?:#{1,6}(?:\\s|$)|[>\\s]*(?:```|~~~)|[-=]+$)")

func renderBlock(lines []line, levels map[float64]int) string {
	if lines[0].isCode {
		return renderCode(lines)
	}
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = markdownStructure.ReplaceAllString(l.text, `\$0`)
	}
	title := strings.Join(texts, " ")
	if level := levels[lines[0].size]; level > 0 && len(title) <= maxHeadingBytes && hasWord(title) {
		return strings.Repeat("#", level) + " " + title
	}
	// Line breaks stay: they are all that holds a table or a list together.
	return strings.Join(texts, "\n")
}

func hasWord(text string) bool {
	return len(text) > 1 && strings.ContainsFunc(text, unicode.IsLetter)
}

func renderCode(lines []line) string {
	margin := lines[0].x
	for _, l := range lines {
		margin = min(margin, l.x)
	}
	var code strings.Builder
	for i, l := range lines {
		if i > 0 && lines[i-1].lastY-l.y > paragraphGap*l.size {
			code.WriteByte('\n')
		}
		indent := min(math.Round((l.x-margin)/(codeCharWidth*max(l.size, 1))), maxIndent)
		code.WriteString(strings.Repeat(" ", max(int(indent), 0)) + l.text + "\n")
	}
	return markdown.Fenced(strings.TrimSuffix(code.String(), "\n"), "")
}

// headingLevels ranks the font sizes that are clearly larger than that of most text.
func headingLevels(pages [][]line) map[float64]int {
	amount := map[float64]int{}
	var body float64
	for _, lines := range pages {
		for _, l := range lines {
			if l.isCode || !hasWord(l.text) {
				continue
			}
			if amount[l.size] += len(l.text); amount[l.size] > amount[body] {
				body = l.size
			}
		}
	}
	levels := map[float64]int{}
	for _, size := range slices.Backward(slices.Sorted(maps.Keys(amount))) {
		if size > body*headingSize {
			levels[size] = min(len(levels)+1, maxHeadingLevel)
		}
	}
	return levels
}
