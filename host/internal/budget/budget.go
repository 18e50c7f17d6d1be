// Package budget says how much of a result a caller gets: the default sizes, how one is shared out, and how a cut is
// worded. Sizes count characters, and a budget of 0 sets no limit.
package budget

import "fmt"

// The default sizes.
const (
	// Page is for one read or one list of results, until read.maxChars says otherwise.
	Page = 20_000
	// Research is for a list of results and the passages of their pages together.
	Research = 8000
	// Quoted keeps one page's passages to the point, however much of Research is left.
	Quoted = 4000
	// FailedSummary is how much of a page stands in for its summary. The caller asked to be spared the whole.
	FailedSummary = 4000
	// Command is for a browser command: about 4,000 tokens, as Weigh counts.
	Command = 12_500
	// Predecessors is where the packages that tabwire replaces cut a page.
	Predecessors = 50_000
)

// Share splits a budget that the caller named between pages.
func Share(total, pages int) int { return max(total/pages, min(total, 1)) }

// DefaultShare is Share for a default budget, which gives way so that each page is long enough to be of use.
func DefaultShare(total, pages int) int { return max(total/pages, min(total, 2000)) }

// ForPassages keeps the answer to a question smaller than a page.
func ForPassages(total int) int { return max(total/3, min(total, 3000)) }

// ForOutline is for the outline that goes with a part of a page.
func ForOutline(total int) int { return Share(total, 10) }

// Spelling is how a caller writes the ways to the rest of a page.
type Spelling struct{ Offset, Find string }

// The spellings of visit_page and of the browser command `read`.
var (
	Parameters = Spelling{Offset: "offset=", Find: "find"}
	Flags      = Spelling{Offset: "--offset ", Find: "--filter"}
)

// CutPage words a part of a page that stops before its end.
func (s Spelling) CutPage(start, end, total int) string {
	return fmt.Sprintf("Cut: characters %d to %d of %d. Go on with %s%d, or use %s.", start, end, total, s.Offset, end, s.Find)
}

// EndOfPage words the last part of a page.
func (s Spelling) EndOfPage(start, total int) string {
	return fmt.Sprintf("Characters %d to %d, the end. %s0 gives the start.", start, total, s.Offset)
}

// CutWithoutOffset is CutPage for a tool that takes no offset itself.
func CutWithoutOffset(end, total int) string {
	return fmt.Sprintf("Cut at %d of %d characters. visit_page goes on with offset=%[1]d.", end, total)
}

// CutSummary words a summary that did not fit.
func CutSummary(end, total int) string {
	return fmt.Sprintf("Cut at %d of its %d characters; raise maxChars for the rest.", end, total)
}

// CutResults words a list of results that did not fit.
func CutResults(left int) string {
	return fmt.Sprintf("Cut: %d more results did not fit. Raise maxChars.", left)
}

// Spilled words an output whose whole is in a file.
func Spilled(shown, total int, path string) string {
	return fmt.Sprintf("[truncated: %d of %d characters. Full output path: %s]", shown, total, path)
}
