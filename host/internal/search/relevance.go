package search

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/lazy"
)

var (
	// Exclusions and operators name what a result need not mention.
	operator = lazy.Regexp(`(?i)(^|[\s(])(-("[^"]*"|\S+)|(site|filetype|ext|before|after|lang|loc):\S+|(intitle|inurl|intext|link|related):)`)

	stopTerms = passage.Terms(`a about an and are as at be by can do does for from how i if in is it me my
		not of on or should that the this to vs was what when where which who why will with you`)
)

// Subject returns a query without its operators.
func Subject(query string) string {
	return strings.TrimSpace(operator.ReplaceAllString(query, " "))
}

// keyTerms returns the distinct terms that say what a text is about.
func keyTerms(text string) []string {
	return slices.DeleteFunc(passage.Terms(Subject(text)), func(term string) bool {
		return slices.Contains(stopTerms, term)
	})
}

func termsOf(result Result) []string {
	address, _ := url.PathUnescape(result.URL)
	return passage.Terms(result.Title + " " + result.Snippet + " " + address)
}

// With fewer results than this, sharing no word with the query proves nothing.
const minDecoyResults = 3

// unrelated reports whether a page of results misses most of the query. Decoys often match a single
// word of it, so a longer query needs two or three to be somewhere on the page.
func unrelated(query string, results []Result) bool {
	wanted := keyTerms(query)
	if len(wanted) == 0 || len(results) < minDecoyResults {
		return false
	}
	var onPage []string
	for _, result := range results {
		onPage = append(onPage, termsOf(result)...)
	}
	found := 0
	for _, term := range wanted {
		if slices.ContainsFunc(onPage, func(other string) bool { return resembles(term, other) }) {
			found++
		}
	}
	return found < min(3, len(wanted)/3+1)
}

// resembles allows for the typing errors that engines correct, and for words run together in a host name.
func resembles(term, other string) bool {
	length := utf8.RuneCountInString(term)
	if length < 5 {
		return term == other
	}
	return strings.Contains(other, term) || term[0] == other[0] && levenshtein.ComputeDistance(term, other) <= min(2, length/3)
}
