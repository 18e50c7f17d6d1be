package visit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/address"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// View says which part of a document to show. Sizes and offsets count characters.
type View struct {
	// Offset is nil to start at the top, or at the URL's fragment.
	Offset *int
	// MaxChars is the budget; 0 sets none.
	MaxChars int
	Find     string
	Outline  bool
	// ForCommand is for the browser command `read`, whose budget counts weight and whose options are flags.
	ForCommand bool
}

func (v View) spelling() budget.Spelling {
	if v.ForCommand {
		return budget.Flags
	}
	return budget.Parameters
}

// Excerpt is the shown part of a document.
type Excerpt struct {
	*Document
	// Shown is page text. Outline goes with a cut, covers the whole page, and is page text too.
	Shown, Outline string
	// Advice says, in our own words, what was left out and how to get it.
	Advice string
	// Total is only an estimate for a long PDF whose later pages were not needed.
	Total      int
	IsEstimate bool
	// Pictures are pages of a PDF.
	Pictures []Image
	// Next is the offset to go on from, or 0 when there is no more.
	Next int
}

func (v View) continues() bool { return v.Find == "" && v.Offset != nil && *v.Offset > 0 }

// reach is how many characters a view needs, or 0 for all. A command saves the whole text to a file.
func (v View) reach() int {
	if v.MaxChars == 0 || v.Find != "" || v.Outline || v.ForCommand {
		return 0
	}
	// Concealing a secret may shorten the text.
	const spare = 1000
	if v.Offset != nil {
		return *v.Offset + v.MaxChars + spare
	}
	return v.MaxChars + spare
}

// wholeOption asks for the whole page, in a tool call and in a command.
const wholeOption = "clean=false (--full)"

// Of takes the view of a document.
func (v View) Of(document *Document) (*Excerpt, error) {
	if v.ForCommand {
		v.MaxChars = budget.InCharacters(v.MaxChars, document.Markdown)
	}
	document = new(*document)
	document.Notes = slices.Clone(document.Notes)
	excerpt := &Excerpt{Document: document, Total: utf8.RuneCountInString(document.Markdown)}
	switch {
	case document.Image != nil:
	case v.Find != "":
		excerpt.find(v)
	case v.Outline:
		excerpt.outline(v)
	case v.Offset != nil && *v.Offset > 0 && *v.Offset >= excerpt.Total:
		return nil, fault.New(fault.BadInput, "offset %d is past the end of %s, which has %d characters", *v.Offset, address.Short(document.URL), excerpt.Total)
	default:
		excerpt.window(v)
	}
	return excerpt, nil
}

func (e *Excerpt) window(view View) {
	start := e.Start
	if view.Offset != nil {
		start = *view.Offset
	}
	window := passage.Cut(e.Markdown, start, view.MaxChars)
	e.Shown = window.Text
	switch {
	case window.End < window.Total:
		e.Next = window.End
		if e.pdf.isPartial() {
			e.estimateTotal(view)
		} else if view.Offset == nil {
			e.Outline = view.wholeOutline(e.Markdown)
		}
		e.Advice = view.spelling().CutPage(window.Start, window.End, e.Total)
	case window.Start > 0:
		e.Advice = view.spelling().EndOfPage(window.Start, window.Total)
	}
}

// maxPath is the most that a passage's label shows of the headings above it. labelFrame is room for the rest of a label.
const (
	maxPath    = 120
	labelFrame = len("[ (offset 10000000)]\n")
)

func (e *Excerpt) find(view View) {
	room, pathRoom, textRoom := math.MaxInt, maxPath, 0
	if view.MaxChars > 0 {
		room = budget.ForPassages(view.MaxChars)
		pathRoom = min(maxPath, room/4)
		textRoom = max(room-pathRoom-labelFrame, 1)
	}
	passages := passage.Find(e.Markdown, view.Find, textRoom)
	advice := fmt.Sprintf("The best passages in %d characters, best first. Read around one with its offset.", e.Total)
	searched := max(e.Total, utf8.RuneCountInString(e.wholePage))
	if wider := passage.Find(e.wholePage, view.Find, textRoom); len(wider) > 0 && (len(passages) == 0 || e.contentLacks(view.Find, wider[0])) {
		passages = wider
		advice = fmt.Sprintf("The best match is outside the main content, so these passages are from the whole page's %d characters. "+
			"Their offsets hold only with %s.", searched, wholeOption)
	}
	if len(passages) == 0 {
		e.Outline = view.wholeOutline(e.Markdown)
		e.Advice = fmt.Sprintf("Nothing in the page's %d characters matches %q. Try other words, or leave out %s.", searched, view.Find, view.spelling().Find)
		if e.Extracted {
			e.Advice = fmt.Sprintf("Nothing in the %d characters that the site's extractor gave matches %q. Try other words, or search the whole page with %s.", e.Total, view.Find, wholeOption)
		}
		return
	}
	var blocks []string
	for _, found := range passages {
		label := strings.TrimSpace(fmt.Sprintf("%s (offset %d)", pathWithin(found.Path, pathRoom), found.Offset))
		block := "[" + label + "]\n" + strings.TrimRight(found.Text, "\n")
		if size := utf8.RuneCountInString(block); size <= room || len(blocks) == 0 {
			blocks, room = append(blocks, block), room-size-len("\n\n")
		}
	}
	e.Shown = strings.Join(blocks, "\n\n")
	e.Advice = advice
}

// contentLacks reports whether a passage has a word of the query that is nowhere in the main content.
func (e *Excerpt) contentLacks(query string, found passage.Passage) bool {
	content, text := strings.ToLower(e.Markdown), strings.Join(found.Path, " ")+" "+found.Text
	return slices.ContainsFunc(strings.Fields(strings.ToLower(query)), func(word string) bool {
		return !strings.Contains(content, word) && len(passage.Find(text, word, 0)) > 0 && len(passage.Find(e.Markdown, word, 0)) == 0
	})
}

// pathWithin joins headings, giving up the outermost first and then the end of the last.
func pathWithin(headings []string, maxChars int) string {
	for ; len(headings) > 0; headings = headings[1:] {
		if path := strings.Join(headings, " > "); utf8.RuneCountInString(path) <= maxChars {
			return path
		}
		if len(headings) == 1 {
			return text.Clip(headings[0], maxChars)
		}
	}
	return ""
}

// wholeOutline is the outline that goes with a part of the page.
func (v View) wholeOutline(markdown string) string {
	outline, _ := outlineWithin(passage.Outline(markdown), "", budget.ForOutline(v.MaxChars))
	return outline
}

func (e *Excerpt) outline(view View) {
	headings := passage.Outline(e.Markdown)
	var listed int
	e.Shown, listed = outlineWithin(headings, "", view.MaxChars)
	e.Advice = fmt.Sprintf("%d of %d headings in %d characters. Read a section with its offset.", listed, len(headings), e.Total)
	if len(headings) == 0 {
		e.Advice = fmt.Sprintf("The page has no headings in its %d characters.", e.Total)
	}
}

// outlineWithin lists headings with their offsets, dropping the deepest levels and then the last ones until they fit.
func outlineWithin(headings []passage.Heading, beforeOffset string, maxChars int) (outline string, listed int) {
	for len(headings) > 0 {
		byLevel := func(a, b passage.Heading) int { return a.Level - b.Level }
		top, deepest := slices.MinFunc(headings, byLevel).Level, slices.MaxFunc(headings, byLevel).Level
		var lines []string
		size := 0
		for _, heading := range headings {
			line := fmt.Sprintf("%s- %s (%s%d)", strings.Repeat("  ", heading.Level-top), heading.Text, beforeOffset, heading.Offset)
			if size += utf8.RuneCountInString(line) + 1; maxChars > 0 && size > maxChars {
				break
			}
			lines = append(lines, line)
		}
		shallower := slices.DeleteFunc(slices.Clone(headings), func(h passage.Heading) bool { return h.Level == deepest })
		if len(lines) == len(headings) || len(shallower) < 2 {
			return strings.Join(lines, "\n"), len(lines)
		}
		headings = shallower
	}
	return "", 0
}

// startAtHeading finds the heading that a fragment names, as Markdown renderers derive one from the other.
func (d *Document) startAtHeading(fragment string) {
	// A fragment with these in it is an app's route or a text directive.
	if fragment == "" || strings.ContainsAny(fragment, "/!=") {
		return
	}
	unnumbered := -1
	for _, heading := range passage.Outline(d.Markdown) {
		if passage.Letters(heading.Text) == passage.Letters(fragment) {
			d.Start = heading.Offset
			return
		}
		if unnumbered < 0 && strings.TrimLeft(passage.Letters(heading.Text), "0123456789") == passage.Letters(fragment) {
			unnumbered = heading.Offset
		}
	}
	if unnumbered >= 0 {
		d.Start = unnumbered
		return
	}
	d.Notes = append(d.Notes, fmt.Sprintf("No section %q was found; this starts at the top.", "#"+fragment))
}
