package passage

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

// Source is one of several documents that are searched together.
type Source struct{ Title, Markdown string }

// Found is a passage of the source at an index. Its path begins with the source's title.
type Found struct {
	Passage
	Source int
}

const (
	// linkPenalty is how much of its score a passage loses if it is all links: it names a subject and does not explain it.
	linkPenalty = 0.8
	// repeatPenalty is what is left of a passage's score for each better one from its source, so that several sources are heard.
	repeatPenalty = 0.85
	// pairBonus is for having side by side all the words that the query has side by side.
	pairBonus = 0.5
	maxFound  = 40
)

// FindAcross returns the passages of several documents that best match query, best first. None is longer than
// maxChars, unless that is 0, and a text that the documents repeat is given once.
func FindAcross(sources []Source, query string, maxChars int) []Found {
	size := min(passageChars, cmp.Or(maxChars, passageChars))
	var passages []Passage
	var owners []int
	lists := make([]bool, len(sources))
	for i, source := range sources {
		lists[i] = isList(source.Markdown)
		for _, p := range (document{source.Markdown, parse(source.Markdown)}).passages(size) {
			if len(p.Path) == 0 || p.Path[0] != source.Title {
				p.Path = append([]string{source.Title}, p.Path...)
			}
			passages, owners = append(passages, p), append(owners, i)
		}
	}
	score(passages, query)

	var found []Found
	for i, p := range passages {
		if p.Score > 0 {
			found = append(found, Found{p, owners[i]})
		}
	}
	// Each step costs more than the one before, and is taken for fewer passages.
	found = best(found, 50*maxFound)
	for i, f := range found {
		share := 1.0
		if !lists[f.Source] {
			share = linkShare(f.Text)
		}
		found[i].Score *= 1 - linkPenalty*share
	}
	found = best(found, 5*maxFound)
	wanted := NewQuery(query)
	for i, f := range found {
		found[i].Score *= 1 + pairBonus*wanted.pairsIn(f.Path[len(f.Path)-1]+" "+plain(f.Text))
	}
	seen, taken := map[string]bool{}, map[int]int{}
	found = slices.DeleteFunc(best(found, len(found)), func(f Found) bool {
		text := plain(f.Text)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
	for i, f := range found {
		for range taken[f.Source] {
			found[i].Score *= repeatPenalty
		}
		taken[f.Source]++
	}
	found = best(found, maxFound)
	return slices.DeleteFunc(slices.Clone(found), func(f Found) bool { return f.Score < found[0].Score*relevanceFloor })
}

func best(found []Found, count int) []Found {
	slices.SortStableFunc(found, func(a, b Found) int { return cmp.Compare(b.Score, a.Score) })
	return found[:min(len(found), count)]
}

// isList reports whether a long document is an index or a table of contents: most of its lines are a few words and a link.
func isList(md string) bool {
	const fewestLines, shortLine = 100, 150
	var all, listed int
	for line := range strings.Lines(md) {
		if isBlank(line) {
			continue
		}
		all++
		if at := strings.Index(line, "]("); at >= 0 && at < shortLine && strings.HasSuffix(strings.TrimSpace(line), ")") {
			listed++
		}
	}
	return all >= fewestLines && listed*5 > all*3
}

// linkShare is the part of a text that is links, or the few words beside a link in a list.
func linkShare(md string) float64 {
	if !strings.Contains(md, "](") {
		return 0
	}
	const shortLine = 40
	var all, listed int
	for line := range strings.Lines(md) {
		whole, outside := len(Letters(plain(line))), len(Letters(link.ReplaceAllString(line, "")))
		all += whole
		if listed += whole - outside; outside < whole && outside < shortLine {
			listed += outside
		}
	}
	return float64(listed) / float64(max(all, 1))
}

// Query tells which of a question's words a text holds, as Find compares them. It is not safe for concurrent use.
type Query struct {
	matcher
	// Words are those of the question, each once and without the likes of "how". There are at most 64.
	Words   []string
	indexes []int // in the matcher
}

// NewQuery reads a question.
func NewQuery(question string) *Query {
	q := &Query{matcher: newMatcher(question)}
	for word := range words(question) {
		if index := q.terms[termOf(word)]; q.weights[index] > fillerWeight && !slices.Contains(q.indexes, index) && len(q.Words) < 64 {
			q.Words, q.indexes = append(q.Words, word), append(q.indexes, index)
		}
	}
	return q
}

// In returns a bit for each of Words that text holds, and the number of words in text.
func (q *Query) In(text string) (held uint64, length int) {
	counts := make([]float64, len(q.terms))
	length = int(q.count(text, 1, counts))
	for bit, index := range q.indexes {
		if counts[index] > 0 {
			held |= 1 << bit
		}
	}
	return held, length
}

// pairsIn returns the share of the question's neighbouring Words that are neighbours in text too, in either order.
func (q *Query) pairsIn(text string) float64 {
	q.In(text) // so that its words are known
	var pairs uint64
	last := -1
	for word := range words(text) {
		if english.IsStopWord(strings.ToLower(word)) {
			continue
		}
		at := slices.Index(q.indexes, q.known[word])
		if at >= 0 && last >= 0 && (at == last+1 || at == last-1) {
			pairs |= 1 << min(at, last)
		}
		last = at
	}
	return float64(bits.OnesCount64(pairs)) / float64(max(len(q.Words)-1, 1))
}
