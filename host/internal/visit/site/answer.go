package site

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tabwire/host/internal/address"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/text"
)

// maxNamed is how many of the pages that failed, or were held back, are named.
const maxNamed = 3

// Answer is what a search found, and what it left out.
type Answer struct {
	// URL is the folder that was searched, and Title and Route are those of its first page.
	URL, Title string
	Route      fetch.Route
	// Shown is the site's text, and Notes are in our own words.
	Shown    string
	Notes    []string
	Passages []Passage
	Outline  []Page
	Coverage
	// Age is that of a kept index, and zero for a new one.
	Age time.Duration
	// Refusal is set if some pages wait for the user's approval.
	Refusal error
}

// Coverage counts the pages that are known to be under the address.
type Coverage struct {
	Read   int `json:"pagesRead"`
	Unread int `json:"pagesUnread"`
	Failed int `json:"pagesFailed"`
	// Skipped links may act, or are closed to crawlers.
	Skipped int `json:"linksSkipped"`
	// Complete means that all that was found was read whole, but for links that plainly act.
	Complete bool `json:"complete"`
	Stopped  Stop `json:"stopped,omitempty"`
}

// Page is one line of the list of pages.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Read  bool   `json:"read"`
}

// tally sorts an index's entries by what became of them.
type tally struct {
	read, unread, failed, acting, forbidden, partial []*entry
}

func (x *index) tally() (t tally) {
	for _, e := range x.entries {
		switch {
		case e.state == read:
			if t.read = append(t.read, e); e.content.isPartial {
				t.partial = append(t.partial, e)
			}
		case e.state == spare:
		case e.mayAct():
			t.acting = append(t.acting, e)
		case e.state == failed:
			t.failed = append(t.failed, e)
		case x.isForbidden(e):
			t.forbidden = append(t.forbidden, e)
		default:
			t.unread = append(t.unread, e)
		}
	}
	return t
}

func (c *crawl) answer(ctx context.Context, start *url.URL, age time.Duration) *Answer {
	first := c.entries[0].content
	a := &Answer{URL: address.Short(c.scope.root.String()), Title: first.title, Route: first.route, Age: age, Refusal: c.refusal}
	unseen := 0
	if c.request.Find != "" {
		a.Passages, unseen = c.find(ctx)
	}
	t := c.tally()
	a.Coverage = Coverage{Read: len(t.read), Unread: len(t.unread), Failed: len(t.failed), Skipped: len(t.acting) + len(t.forbidden)}
	a.Complete = a.Unread+a.Failed+len(t.partial)+len(t.forbidden)+unseen == 0 && !c.isListCut && c.hasGuides &&
		!slices.ContainsFunc(t.acting, func(e *entry) bool { return !e.has(acts) })
	if !a.Complete && (a.Unread > 0 || c.stop != AtLimit && c.stop != OutOfTime) {
		a.Stopped = c.stop
	}
	if c.request.Find == "" {
		a.list(c, t)
	} else {
		a.quote(c, unseen)
	}
	a.noteCoverage(c, t)
	a.nameMissing(c, t)
	if c.scope.root.String() != scopeOf(start).root.String() {
		a.note("The address redirects, so the pages are those under the URL shown.")
	}
	if len(c.entries) == 1 && c.leadsOut {
		a.note("This page links to none under its own address; for the pages beside it, give a shorter address.")
	}
	if age > 0 {
		a.note("From an index begun %v ago and kept for %d minutes, with %s read just now; read a page itself for its present text.",
			age, int(keptFor.Minutes()), text.Plural(c.fresh, "page"))
	}
	if a.Refusal != nil {
		a.note("Some pages wait for approval: %v", a.Refusal)
	}
	return a
}

func (a *Answer) note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

func (a *Answer) quote(c *crawl, unseen int) {
	var blocks []string
	for _, p := range a.Passages {
		blocks = append(blocks, p.String())
	}
	a.Shown = strings.Join(blocks, "\n\n")
	where, wider := "the main content of ", ", or clean=false (--full)"
	if c.request.Whole {
		where, wider = "", ""
	} else if c.request.Selector != "" {
		where, wider = "the selected parts of ", ""
	}
	switch {
	case len(blocks) > 0:
		a.note("The best passages, best first. Read around one with its URL and offset.")
	case unseen > 0:
	case a.Complete:
		a.note("Nothing in %sthe %s matches %q. Try other words%s.", where, text.Plural(a.Read, "page"), c.request.Find, wider)
	default:
		a.note("No match for %q in %sthe %s read, but the site was read only in part, so the answer may be on another page.",
			c.request.Find, where, text.Plural(a.Read, "page"))
	}
	if unseen > 0 {
		a.note("Left out: %s that matched, but could not be checked in a tab; repeat the call.", text.Plural(unseen, "page"))
	}
}

func (a *Answer) list(c *crawl, t tally) {
	// Those that were read come first, since the budget may not reach the others.
	var lines []string
	size := 0
	for _, e := range slices.Concat(t.read, t.unread) {
		page, mark := Page{URL: address.Short(e.url.String()), Title: text.Field(e.name)}, "(not read)"
		if e.state == read {
			page, mark = Page{URL: address.Short(e.content.url), Title: text.Field(e.content.title), Read: true}, ""
		}
		line := text.OneLine("- " + page.Title + " " + page.URL + " " + mark)
		if size += utf8.RuneCountInString(line) + 1; c.request.MaxChars > 0 && size > c.request.MaxChars {
			a.note("Cut: the list has %d of %d pages. Raise maxChars, give a longer address, or use find.", len(lines), a.Read+a.Unread)
			break
		}
		lines, a.Outline = append(lines, line), append(a.Outline, page)
	}
	a.Shown = strings.Join(lines, "\n")
}

func (a *Answer) noteCoverage(c *crawl, t tally) {
	switch known := a.Read + a.Unread + a.Failed; {
	case a.Complete:
		a.note("Read %s, all that were found under this address.", text.Plural(known, "page"))
	case known == a.Read:
		a.note("Read %s under this address.", text.Plural(known, "page"))
	default:
		a.note("Read %d of the %d pages found under this address.", a.Read, known)
	}
	if a.Unread > 0 {
		a.note("%s not read, and may link to more.", countedWere(a.Unread, "page"))
	}
	if a.Stopped != "" {
		a.note("%s", c.whyStopped())
	}
	if c.isListCut || !c.hasGuides {
		a.note("The site's list of pages was read only in part, so there may be others.")
	}
	if a.Failed > 0 {
		reasons := map[string]int{}
		for _, e := range t.failed {
			reasons[e.failure]++
		}
		var parts []string
		for _, reason := range slices.Sorted(maps.Keys(reasons)) {
			parts = append(parts, fmt.Sprintf("%s: %d", reason, reasons[reason]))
		}
		a.note("%s failed (%s).", text.Plural(a.Failed, "page"), strings.Join(parts, "; "))
	}
	if len(t.partial) > 0 {
		a.note("%s read only in part: the rest had not loaded, is not text, or may need scripts.", countedWere(len(t.partial), "page"))
	}
	if len(t.acting) > 0 {
		a.note("%s not followed, in case of signing out or changing something.", countedWere(len(t.acting), "link"))
	}
	if len(t.forbidden) > 0 {
		a.note("%s left alone, as robots.txt asks.", countedWere(len(t.forbidden), "page"))
	}
}

func (c *crawl) whyStopped() string {
	switch c.stop {
	case OutOfTime:
		return "Time ran out; repeat the call to go on."
	case RateLimited:
		left, _ := c.pace.rest()
		return fmt.Sprintf("Stopped because the site limits the rate of requests (HTTP 429, or 503 with Retry-After); wait %v before you go on.", max(left.Round(time.Second), time.Second))
	case Challenged:
		return `Stopped at a challenge to prove that you are human; to let the user pass it, run agent_browser open on that page and then handover "pass the check".`
	case Failing:
		return fmt.Sprintf("Stopped after %d failures in a row.", maxFailures)
	case OutOfRoom:
		return fmt.Sprintf("Stopped at the index's limit of %d MB; give a longer address.", maxIndexBytes>>20)
	default:
		return "The likeliest came first; raise maxPages (--max-pages) for more."
	}
}

// nameMissing adds the addresses of pages that failed, and of those held back that may be about the question.
func (a *Answer) nameMissing(c *crawl, t tally) {
	query := passage.NewQuery(c.request.Find)
	var lines []string
	name := func(entries []*entry, why func(*entry) string) {
		for _, e := range entries[:min(len(entries), maxNamed)] {
			lines = append(lines, "- "+address.Short(e.url.String())+" ("+why(e)+")")
		}
	}
	slices.SortStableFunc(t.failed, func(x, y *entry) int { return cmp.Compare(rankOf(x), rankOf(y)) })
	name(t.failed, func(e *entry) string { return e.failure })
	name(slices.DeleteFunc(t.acting, func(e *entry) bool {
		held, _ := query.In(e.name + " " + c.scope.below(e.url))
		return e.has(acts) || held == 0
	}), func(*entry) string { return "may act; read it only if it is plainly a page" })
	if len(lines) > 0 {
		a.Shown = strings.TrimLeft(a.Shown+"\n\nAmong the pages not read:\n"+strings.Join(lines, "\n"), "\n")
	}
}

// rankOf puts first the failures that the agent can do something about.
func rankOf(e *entry) int {
	if e.isLasting {
		return 1
	}
	return 0
}

func countedWere(count int, noun string) string {
	if count == 1 {
		return text.Plural(count, noun) + " was"
	}
	return text.Plural(count, noun) + " were"
}
