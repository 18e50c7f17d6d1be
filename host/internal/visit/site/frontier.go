package site

import (
	"math"
	"math/bits"
	"path"
	"strings"

	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/lazy"
)

const (
	// Every exploreEvery-th page is the one nearest the front, since tables of contents tell what the other pages are about.
	exploreEvery = 3
	// rescoreEvery is how many picks go by before the words' rarity is worked out again.
	rescoreEvery = 16

	contextWeight = 0.7
	// inheritedWeight is how much of a page's promise passes to those that it links to.
	inheritedWeight = 0.25
	// shortestJoined keeps "set" from being found in "offset".
	shortestJoined = 5
	// sampleBytes is how much of a page is enough to tell what it is about.
	sampleBytes = 4000
)

// A book's index names more pages, by more words, than any other page.
var contentsLabel = lazy.Regexp(`(?i)^((general|alphabetical|full|complete|keyword) )?(index|(table of )?contents|site ?map|all (pages|articles|topics))$`)

// frontier chooses the page that is likeliest to answer one question.
type frontier struct {
	index *index
	query *passage.Query
	leads []lead // by an entry's order
	// holders counts, for each word of the question, the pages whose labels hold it.
	holders []int
	rarity  []float64
	picks   int
}

// lead is what speaks for a page.
type lead struct {
	// clues has the weight of the best label for each set of the question's words.
	clues      map[uint64]float64
	words      uint64
	labelsSeen int
	inherited  float64
	score      float64
	isContents bool
	isSeen     bool
	isTaken    bool
	isOpen     bool
}

func newFrontier(x *index, question string) *frontier {
	query := passage.NewQuery(question)
	f := &frontier{index: x, query: query, holders: make([]int, len(query.Words)), rarity: make([]float64, len(query.Words))}
	f.update(x.entries, 0)
	return f
}

// update takes in what has been learnt of some entries, from a page of the given promise.
func (f *frontier) update(entries []*entry, promise float64) {
	f.leads = append(f.leads, make([]lead, len(f.index.entries)-len(f.leads))...)
	// A page with hundreds of links says little for any one of them.
	inherited := inheritedWeight * promise / max(1, math.Log10(float64(len(entries))))
	for _, e := range entries {
		l := &f.leads[e.order]
		if !l.isSeen {
			l.isSeen = true
			f.note(l, f.inAddress(e), 1)
		}
		for _, said := range e.labels[l.labelsSeen:] {
			held, length := f.query.In(said.text)
			weight := 1 / (1 + float64(length)/50)
			if said.isContext {
				weight *= contextWeight
			}
			f.note(l, held, weight)
			l.isContents = l.isContents || contentsLabel.MatchString(said.text)
		}
		l.labelsSeen, l.inherited = len(e.labels), max(l.inherited, inherited)
		l.isOpen = e.state == read || f.index.mayRead(e)
		f.score(e)
	}
}

func (f *frontier) inAddress(e *entry) uint64 {
	name := f.index.scope.below(e.url)
	name = strings.TrimSuffix(name, path.Ext(name)) + " " + e.url.RawQuery + " " + e.url.Fragment
	held, _ := f.query.In(name)
	for bit, word := range f.query.Words {
		if len(word) >= shortestJoined && strings.Contains(strings.ToLower(name), strings.ToLower(word)) {
			held |= 1 << bit
		}
	}
	return held
}

func (f *frontier) note(l *lead, held uint64, weight float64) {
	if held == 0 {
		return
	}
	if l.clues == nil {
		l.clues = map[uint64]float64{}
	}
	l.clues[held] = max(l.clues[held], weight)
	for fresh := held &^ l.words; fresh != 0; fresh &= fresh - 1 {
		f.holders[bits.TrailingZeros64(fresh)]++
	}
	l.words |= held
}

func (f *frontier) worth(held uint64) (sum float64) {
	for ; held != 0; held &= held - 1 {
		sum += f.rarity[bits.TrailingZeros64(held)]
	}
	return sum
}

// score values words that one label holds together above the same words scattered over many.
func (f *frontier) score(e *entry) {
	l := &f.leads[e.order]
	best := 0.0
	for held, weight := range l.clues {
		best = max(best, weight*f.worth(held))
	}
	l.score = (best + f.worth(l.words)/2 + l.inherited) * plainness(e)
}

// plainness is less for addresses that tend to be endless, large, or copies.
func plainness(e *entry) float64 {
	suffix := suffixOf(e.url.Path)
	switch {
	case suffix == "pdf" || strings.HasSuffix(e.url.Path, "/llms-full.txt"):
		return 0.5
	case e.url.RawQuery != "" || suffix != "" && !staticSuffixes[suffix] && !scriptSuffixes[suffix]:
		return 0.8
	default:
		return 1
	}
}

// promiseOf says how near a page that has been read comes to the question.
func (f *frontier) promiseOf(page *content) float64 {
	inTitle, _ := f.query.In(page.title)
	inText, _ := f.query.In(page.markdown[:min(len(page.markdown), sampleBytes)])
	return f.worth(inTitle) + f.worth(inText)/2
}

// next takes the best page that has not been taken, or nil. It may be one that was read for an earlier question.
func (f *frontier) next() *entry {
	if f.picks%rescoreEvery == 0 || f.picks < rescoreEvery {
		for word, holders := range f.holders {
			f.rarity[word] = math.Log(1 + float64(len(f.leads))/float64(1+holders))
		}
		for _, e := range f.index.entries {
			f.score(e)
		}
	}
	explores := f.picks%exploreEvery == 0
	var best *entry
	for _, e := range f.index.entries {
		if l := &f.leads[e.order]; l.isOpen && !l.isTaken && (best == nil || f.isBetter(e, best, explores)) {
			best = e
		}
	}
	if best != nil {
		f.leads[best.order].isTaken = true
		f.picks++
	}
	return best
}

func (f *frontier) isBetter(a, b *entry, explores bool) bool {
	first, second := &f.leads[a.order], &f.leads[b.order]
	switch {
	case explores && first.isContents != second.isContents:
		return first.isContents
	case explores && a.depth != b.depth:
		return a.depth < b.depth
	case first.score != second.score:
		return first.score > second.score
	case (a.state == read) != (b.state == read):
		return a.state == read
	case plainness(a) != plainness(b):
		return plainness(a) > plainness(b)
	default:
		return a.depth < b.depth
	}
}
