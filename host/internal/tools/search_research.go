package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/search"
	"tabwire/host/internal/text"
	"tabwire/host/internal/visit"
)

const (
	usualPagesRead = 5
	// maxFailure and maxSection bound the lines around the passages.
	maxFailure, maxSection = 120, 50
)

// Finding is a search result, and what reading its page gave.
type Finding struct {
	search.Result
	// Source is the address that the passages came from, after redirects.
	Source   string      `json:"source,omitempty"`
	Passages []Quote     `json:"passages,omitempty"`
	Error    *wire.Fault `json:"error,omitempty"`
	// Notes say which part of the page could not be searched.
	Notes []string `json:"notes,omitempty"`

	// text is all of it as a model gets it.
	text string
}

// NoteLines gives each note in brackets, after a line break.
func (f Finding) NoteLines() (lines string) {
	for _, note := range f.Notes {
		lines += "\n[" + note + "]"
	}
	return lines
}

// Quote is a verbatim part of a page's Markdown.
type Quote struct {
	Section string `json:"section,omitempty"`
	Offset  int    `json:"offset"`
	Text    string `json:"text"`
}

func (q Quote) String() string {
	label := strings.TrimSpace(fmt.Sprintf("%s (offset %d)", text.ClipWords(q.Section, maxSection), q.Offset))
	return "\n[" + label + "]\n" + q.Text
}

// Research returns results with the passages of their pages that best match words.
func (s *Session) Research(ctx context.Context, results []search.Result, words string) []Finding {
	findings := listWithin(results, 0, 0)
	research(ctx, s, findings, search.Subject(words), budget.Research)
	return findings
}

// research reads the first findings' pages side by side, and adds to each the passages that best
// match words. The findings' texts then fit in maxChars, unless that is 0.
func research(ctx context.Context, session *Session, findings []Finding, words string, maxChars int) {
	read := findings[:min(len(findings), maxURLs)]
	pages := readAll(ctx, session, read)
	left, waiting := maxChars, 0
	for i := range findings {
		switch finding := &findings[i]; {
		case finding.Error != nil:
			finding.text += fmt.Sprintf("\n[Not read (%s): %s]", finding.Error.GetCode(), text.ClipWords(text.OneLine(finding.Error.GetMessage()), maxFailure))
		case i < len(read):
			waiting++
			if finding.Source != finding.URL {
				finding.text += "\n[Read from " + address.Short(text.OneLine(finding.Source)) + "]"
			}
			finding.text += finding.NoteLines()
		}
		left -= findings[i].size()
	}
	// From the bottom up, so that what a page leaves of its share goes to the better results.
	for i := range slices.Backward(read) {
		if finding := &read[i]; finding.Error == nil {
			share := budget.Quoted
			if maxChars > 0 {
				share = min(share, left/waiting)
			}
			before := finding.size()
			finding.quote(pages[i], words, share)
			left, waiting = left-(finding.size()-before), waiting-1
		}
	}
}

// readAll returns each finding's page as Markdown, and sets its Source and Notes, or its Error.
func readAll(ctx context.Context, session *Session, findings []Finding) []string {
	pages := make([]string, len(findings))
	read := func(i int) (err error) {
		defer wire.Recover(&err)
		request := visit.Request{Target: findings[i].URL, Timeout: session.Config.Search.ContentTimeoutMs.Duration()}
		document, err := session.Visits.Load(ctx, session.Fetch.ForFound(), request)
		if err == nil {
			pages[i], findings[i].Source, findings[i].Notes = document.Markdown, document.URL, document.Gaps()
		}
		return err
	}
	var reads sync.WaitGroup
	for i := range findings {
		reads.Go(func() {
			if err := read(i); err != nil {
				findings[i].Error = fault.From(err)
			}
		})
	}
	reads.Wait()
	return pages
}

// quote adds the best passages that fit in share characters, in the page's order.
func (f *Finding) quote(markdown, words string, share int) {
	const labelLength = maxSection + len("\n[ (offset 1000000)]\n")
	if share <= labelLength {
		return
	}
	matches := passage.Find(markdown, words, share-labelLength)
	if len(matches) == 0 && len(f.Notes) > 0 {
		f.text += "\n[No passage matches in the part that was read.]"
	} else if len(matches) == 0 {
		f.text += "\n[No passage of the main content matches. visit_page with find searches the whole page.]"
	}
	for _, match := range matches {
		quote := Quote{Offset: match.Offset, Text: strings.TrimRight(match.Text, "\n")}
		if len(match.Path) > 0 {
			quote.Section = match.Path[len(match.Path)-1]
		}
		if size := utf8.RuneCountInString(quote.String()); size <= share {
			f.Passages, share = append(f.Passages, quote), share-size
		}
	}
	slices.SortFunc(f.Passages, func(a, b Quote) int { return a.Offset - b.Offset })
	for _, quote := range f.Passages {
		f.text += quote.String()
	}
}
