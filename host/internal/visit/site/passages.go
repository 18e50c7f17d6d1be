package site

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/text"
)

const (
	maxHeading = 160
	// labelRoom is what a passage's heading and address usually take.
	labelRoom = 200
	// confirmRounds bounds how often the ranking is done again because a page was different in a tab.
	confirmRounds = 3
)

// Passage is a part of one page.
type Passage struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Heading string `json:"heading"`
	// Offset is nil where a read of the page may count differently.
	Offset *int   `json:"offset,omitempty"`
	Text   string `json:"text"`

	entry *entry
}

func (p Passage) String() string {
	label := p.Heading
	if p.Offset != nil {
		label += fmt.Sprintf(" (offset %d)", *p.Offset)
	}
	return "[" + label + "]\nURL: " + p.URL + "\n" + p.Text
}

// find returns the best passages, and how many pages that match were left out because they could not be seen in a tab.
func (c *crawl) find(ctx context.Context) (passages []Passage, unseen int) {
	for round := 0; ; round++ {
		passages = c.rank()
		var drafts []*entry
		for _, p := range passages {
			if p.entry.content.isDraft && !slices.Contains(drafts, p.entry) {
				drafts = append(drafts, p.entry)
			}
		}
		if len(drafts) == 0 {
			return passages, 0
		}
		if round == confirmRounds || c.stop == Challenged || !c.confirm(ctx, drafts) {
			return slices.DeleteFunc(passages, func(p Passage) bool { return p.entry.content.isDraft }), len(drafts)
		}
	}
}

// confirm reads pages as a read of each alone would, and reports whether any could be.
func (c *crawl) confirm(ctx context.Context, drafts []*entry) (confirmed bool) {
	wire.Report(ctx, "Rendering the best %s in background tabs", text.Plural(len(drafts), "page"))
	outcomes := make([]outcome, len(drafts))
	var loads sync.WaitGroup
	for i, e := range drafts {
		loads.Go(func() { outcomes[i] = c.load(ctx, e.url, forPage, false) })
	}
	loads.Wait()
	for i, got := range outcomes {
		if got.content != nil {
			c.keep(drafts[i], got.content)
			confirmed = true
		}
	}
	return confirmed
}

// rank returns the best passages that fit the budget.
func (c *crawl) rank() (passages []Passage) {
	room, size := math.MaxInt, 0
	if c.request.MaxChars > 0 {
		room = budget.ForPassages(c.request.MaxChars)
		size = max(room-labelRoom, room/2, 1)
	}
	var entries []*entry
	var sources []passage.Source
	for _, e := range c.entries {
		if e.state == read {
			entries, sources = append(entries, e), append(sources, passage.Source{Title: e.content.title, Markdown: e.content.markdown})
		}
	}
	for _, found := range passage.FindAcross(sources, c.request.Find, size) {
		e := entries[found.Source]
		p := Passage{URL: address.Short(e.content.url), Title: text.Field(e.content.title), Heading: headingOf(found.Path), Text: found.Text, entry: e}
		if !e.content.mayVary {
			p.Offset = &found.Offset
		}
		if chars := utf8.RuneCountInString(p.String()); chars <= room || len(passages) == 0 {
			passages, room = append(passages, p), room-chars-len("\n\n")
		}
	}
	return passages
}

// headingOf gives the page's title and the nearest headings.
func headingOf(path []string) string {
	path = slices.Clone(path)
	for len(path) > 2 && utf8.RuneCountInString(strings.Join(path, " > ")) > maxHeading {
		path = slices.Delete(path, 1, 2)
	}
	for i := range path {
		path[i] = text.Clip(text.OneLine(path[i]), maxHeading/2)
	}
	return strings.Join(path, " > ")
}
