package passage

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// matcher counts a query's terms in texts.
type matcher struct {
	terms   map[string]int // a term's index
	known   map[string]int // the index for each word seen so far, or -1; stemming is the costly step
	weights []float64      // by index
	weight  float64        // of all terms
}

// fillerWeight is for words such as "how" and "does", which are rare in a manual but say nothing of the answer.
const fillerWeight = 0.25

func newMatcher(query string) matcher {
	m := matcher{terms: map[string]int{}, known: map[string]int{}}
	for word := range words(query) {
		if _, seen := m.terms[termOf(word)]; !seen {
			m.terms[termOf(word)] = len(m.terms)
			weight := 1.0
			if english.IsStopWord(strings.ToLower(word)) {
				weight = fillerWeight
			}
			m.weights, m.weight = append(m.weights, weight), m.weight+weight
		}
	}
	return m
}

// count adds weight to counts for each of the query's terms in text, and returns the number of words in text.
func (m matcher) count(text string, weight float64, counts []float64) (length float64) {
	for word := range words(text) {
		length++
		index, seen := m.known[word]
		if !seen {
			if index, seen = m.terms[termOf(word)]; !seen {
				index = -1
			}
			m.known[word] = index
		}
		if index >= 0 {
			counts[index] += weight
		}
	}
	return length
}

// Terms returns the distinct words of text, in the form in which Find compares them.
func Terms(text string) []string {
	var terms []string
	for word := range words(text) {
		terms = append(terms, termOf(word))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// termOf makes the spellings of a word equal: case, accents, width, English endings, snake_case and camelCase.
func termOf(word string) string {
	folded := strings.Map(func(r rune) rune {
		if r == '_' || r >= 0x300 && r <= 0x36f {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
	return english.Stem(folded, false)
}

// words yields each word, and after an identifier its parts. Scripts written without spaces give single characters
// and overlapping pairs.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsFuncSeq(text, isSeparator) {
			for field != "" {
				end := strings.IndexFunc(field, isUnspaced)
				split := identifierParts
				if end == 0 {
					end = strings.IndexFunc(field, func(r rune) bool { return !isUnspaced(r) })
					split = characterPairs
				}
				if end < 0 {
					end = len(field)
				}
				for _, word := range split(field[:end]) {
					if !yield(word) {
						return
					}
				}
				field = field[end:]
			}
		}
	}
}

func isSeparator(r rune) bool {
	return r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

// isUnspaced includes Hangul, whose particles are joined to their words.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func characterPairs(run string) []string {
	characters := strings.Split(run, "")
	grams := characters
	for i := 1; i < len(characters); i++ {
		grams = append(grams, characters[i-1]+characters[i])
	}
	return grams
}

func identifierParts(word string) []string {
	var parts []string
	for piece := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '_' }) {
		start, afterLower := 0, false
		for i, r := range piece {
			if afterLower && unicode.IsUpper(r) {
				parts = append(parts, piece[start:i])
				start = i
			}
			afterLower = unicode.IsLower(r)
		}
		parts = append(parts, piece[start:])
	}
	if len(parts) > 1 {
		parts = append(parts, word)
	}
	return parts
}

// Letters reduces text to what stays the same between a heading and the title or link that names it.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}
