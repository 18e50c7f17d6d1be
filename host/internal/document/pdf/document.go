package pdf

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	formats "tabwire/host/internal/document"
	"tabwire/host/internal/document/pdf/layout"
	"tabwire/host/internal/text"
)

// What FPDF_GetLastError and FPDF_GetFormType return.
const (
	passwordError, securityError = 4, 5
	noForm, dynamicForm          = 0, 2
)

// document is an open PDF. It is never closed, because its engine is thrown away.
type document struct {
	*engine
	handle, form handle
	pages        int
	fontsByName  map[string]font
	glyphs       []glyph
}

func open(e *engine, data []byte) (*document, error) {
	file := e.allocate(len(data))
	copy(e.bytes(file, len(data)), data)
	d := &document{engine: e, handle: e.call("FPDF_LoadMemDocument", file, handle(len(data)), 0), fontsByName: map[string]font{}}
	if d.handle == 0 {
		if cause := e.call("FPDF_GetLastError"); cause == passwordError || cause == securityError {
			return nil, formats.Encrypted()
		}
		return nil, damaged("its structure cannot be read")
	}
	if d.pages = e.integer("FPDF_GetPageCount", d.handle); d.pages <= 0 {
		return nil, damaged("it has no pages")
	}
	if d.pages > MaxPages {
		return nil, formats.TooLarge("20,000 pages")
	}
	if e.integer("FPDF_GetFormType", d.handle) != noForm {
		// An FPDF_FORMFILLINFO of version 1 with no callbacks.
		const size = 256
		info := e.allocate(size)
		clear(e.bytes(info, size))
		binary.LittleEndian.PutUint32(e.bytes(info, 4), 1)
		d.form = e.call("FPDFDOC_InitFormFillEnvironment", d.handle, info)
	}
	return d, nil
}

func damaged(cause any) error {
	return formats.Damaged(fmt.Errorf("%v", cause))
}

// property returns "" for one that the document lacks.
func (d *document) property(name string) string {
	return text.OneLine(d.text("FPDF_GetMetaText", d.handle, d.key(name)))
}

// page is what was found on one page.
type page struct {
	layout.Page
	comments []string
	// isPicture means that it shows something, and that its text does not say what.
	isPicture, hasFigure, isDamaged bool
}

const (
	// captionChars is the most that a scan has as text: a stamp, a header, a page number.
	captionChars = 100
	// figureShare is the part of a page that an image covers to be worth naming, and backdropShare, to be the page itself.
	figureShare, backdropShare = 0.08, 0.85
	// outlinedSegments is more than a frame or a logo takes, and less than a paragraph whose letters were turned into shapes.
	outlinedSegments = 2000
)

// page counts from 1.
func (d *document) page(number int) page {
	p := page{Page: layout.Page{Number: number}}
	loaded := d.call("FPDF_LoadPage", d.handle, handle(number-1))
	if loaded == 0 {
		p.isDamaged = true
		return p
	}
	defer d.call("FPDF_ClosePage", loaded)
	drawn, notes := d.drawingOf(loaded), d.annotationsOf(loaded)
	t := &textPage{handle: d.call("FPDFText_LoadPage", loaded), fonts: map[handle]font{}, headings: d.taggedHeadings(loaded)}
	defer d.call("FPDFText_ClosePage", t.handle)
	w := d.writingOf(t, notes.links)

	covered := drawn.imageArea / max(d.float("FPDF_GetPageWidthF", loaded)*d.float("FPDF_GetPageHeightF", loaded), 1)
	p.hasFigure = figureShare < covered && covered < backdropShare
	p.isPicture = w.chars == 0 && (covered > 0 || drawn.segments > 20) || w.chars < captionChars && (covered > 0.5 || drawn.segments > outlinedSegments)
	if 2*w.garbled > w.chars {
		p.isPicture, w = true, &writing{}
	}
	p.Sheets, p.comments = w.sheets(drawn.rules, notes.entries), notes.comments
	return p
}

func (w *writing) sheets(rules []rectangle, entries []entry) []layout.Sheet {
	turns := []turn{level, upwards, downwards, upsideDown}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(len(w.words[b]), len(w.words[a])) })
	for _, e := range entries {
		w.words[turns[0]] = e.among(w.words[turns[0]], turns[0])
	}
	var sheets []layout.Sheet
	for _, t := range turns {
		if len(w.words[t]) == 0 {
			continue
		}
		sheet := layout.Sheet{Words: w.words[t]}
		for i := range sheet.Words {
			sheet.Words[i].Order = i
		}
		for _, rule := range rules {
			sheet.Rules = append(sheet.Rules, t.box(rule))
		}
		sheets = append(sheets, sheet)
	}
	return sheets
}

// markdown puts the page's mark before its text, and after it whatever the text leaves out.
func (p page) markdown(body string, hasFormulas bool) []string {
	parts := slices.Concat([]string{Mark(p.Number), body}, p.comments)
	switch {
	case p.isDamaged:
		parts = append(parts, "(This page is damaged and cannot be read.)")
	case p.isPicture:
		parts = append(parts, fmt.Sprintf(pictureNote, p.Number))
	case hasFormulas:
		parts = append(parts, fmt.Sprintf("(This page has formulas, whose shape is lost here; #page=%d shows them.)", p.Number))
	case p.hasFigure:
		parts = append(parts, fmt.Sprintf("(This page has a figure; #page=%d shows it.)", p.Number))
	case body == "" && len(p.Sheets) == 0:
		parts = append(parts, "(This page is blank.)")
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}
