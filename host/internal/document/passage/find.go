package passage

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Passage is a verbatim part of one section.
type Passage struct {
	Path   []string // the headings above it, outermost first
	Text   string
	Offset int
	Score  float64
}

const (
	passageChars = 1200

	// The usual BM25 constants.
	saturation    = 1.2
	lengthPenalty = 0.75

	// A word of a passage's own heading counts as this many in its text; one further up counts as less than one.
	headingWeight  = 2.0
	ancestorWeight = 0.3
	// A section's first sentence says what it is about, so its words count this much extra.
	openingWeight = 1.5
	phraseBonus   = 1.5
	// Passages that score under this share of the best matched only the query's common words.
	relevanceFloor = 0.3
)

// Find returns the passages that best match the words of query, best first, whose texts together fit in maxChars.
// 0 sets no limit.
func Find(md, query string, maxChars int) []Passage {
	size := passageChars
	if maxChars > 0 {
		size = min(size, maxChars)
	}
	passages := document{md, parse(md)}.passages(size)
	score(passages, query)
	slices.SortStableFunc(passages, func(a, b Passage) int { return cmp.Compare(b.Score, a.Score) })

	var found []Passage
	used := 0
	for _, p := range passages {
		if p.Score == 0 || p.Score < passages[0].Score*relevanceFloor {
			break
		}
		if chars := utf8.RuneCountInString(p.Text); maxChars <= 0 || used+chars <= maxChars {
			found = append(found, p)
			used += chars
		}
	}
	return found
}

// passages divides the text under each heading into windows of at most size characters.
func (d document) passages(size int) []Passage {
	var (
		passages []Passage
		levels   []int
		path     []string
		at       int
		offset   int
	)
	moveTo := func(end int) {
		offset += utf8.RuneCountInString(d.md[at:end])
		at = end
	}
	collect := func(stop int) {
		for at < stop {
			text, end := d.window(at, stop, size)
			if !isBlank(text) {
				passages = append(passages, Passage{Path: path, Text: strings.TrimRight(text, "\r\n"), Offset: offset})
			}
			moveTo(end)
		}
	}
	for i, b := range d.blocks {
		title := plainTitle(b.title)
		if title == "" {
			continue
		}
		collect(b.start)
		depth, _ := slices.BinarySearch(levels, b.level)
		levels, path = append(levels[:depth], b.level), append(path[:depth:depth], title)
		// A heading with nothing under it is its own passage, or it could not be found.
		if i+1 < len(d.blocks) && b.introduces(d.blocks[i+1]) {
			moveTo(b.end)
		}
	}
	collect(len(d.md))
	return passages
}

// score sets each passage's BM25 score, raised where it holds the query word for word.
func score(passages []Passage, query string) {
	wanted := newMatcher(query)
	counts := make([][]float64, len(passages))
	lengths := make([]float64, len(passages))
	holders := make([]float64, len(wanted.terms))
	var totalLength float64
	for i, p := range passages {
		counts[i] = make([]float64, len(wanted.terms))
		lengths[i] = wanted.count(plain(p.Text), 1, counts[i])
		if len(p.Path) > 0 {
			// The parameters of a signature are not what it is about.
			name, parameters, _ := strings.Cut(p.Path[len(p.Path)-1], "(")
			lengths[i] += wanted.count(name, headingWeight, counts[i])
			wanted.count(parameters, ancestorWeight, counts[i])
			if i == 0 || !slices.Equal(p.Path, passages[i-1].Path) {
				wanted.count(firstSentence(plain(p.Text)), openingWeight, counts[i])
			}
		}
		totalLength += lengths[i]
		for term, count := range counts[i] {
			holders[term] += min(count, 1)
		}
		for _, ancestor := range p.Path[:max(len(p.Path)-1, 0)] {
			wanted.count(ancestor, ancestorWeight, counts[i])
		}
	}

	total := float64(len(passages))
	phrase := strings.ToLower(strings.Trim(query, "\"' \t\n"))
	for i := range passages {
		p := &passages[i]
		damping := saturation * (1 - lengthPenalty + lengthPenalty*lengths[i]*total/max(totalLength, 1))
		held := 0.0
		for term, count := range counts[i] {
			rarity := math.Log(1 + (total-holders[term]+0.5)/(holders[term]+0.5))
			p.Score += wanted.weights[term] * rarity * count * (saturation + 1) / (count + damping)
			held += wanted.weights[term] * min(count, 1)
		}
		// An answer has most of the question's words, and not one of them many times.
		p.Score *= 1 + held/max(wanted.weight, 1)
		// A query with no words, such as an operator, can only match as it was typed.
		if (p.Score > 0 || len(wanted.terms) == 0) && phrase != "" && strings.Contains(strings.ToLower(p.Text), phrase) {
			p.Score = cmp.Or(p.Score, 1) * phraseBonus
		}
	}
}

func firstSentence(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	sentence, _, _ := strings.Cut(line, ". ")
	return sentence
}
