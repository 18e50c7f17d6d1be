package visit

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/document/pdf"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

// maxPictures is how many of a PDF's pages one result shows as pictures.
const maxPictures = 4

// pdfFile is what a document keeps of its PDF, to convert the rest of it or to draw its pages.
type pdfFile struct {
	page             *fetch.Page
	pages, converted int
	// bookmarks have a page in place of an offset.
	bookmarks []passage.Heading
	// asked is the page that the URL's fragment names, or 0.
	asked int
}

// isPartial holds for a long PDF of which only the pages to be shown were converted.
func (f *pdfFile) isPartial() bool { return f != nil && f.converted < f.pages }

func (f *pdfFile) size() int {
	if f == nil {
		return 0
	}
	return len(f.page.Body)
}

// IsScan holds for a PDF whose pages are all pictures.
func (e *Excerpt) IsScan() bool {
	return len(e.Pictures) > 0 && len(pdf.PicturesIn(e.Markdown)) == e.pdf.pages
}

func (d *Document) fromPDF(ctx context.Context, pdfs *pdf.Reader, page *fetch.Page, part Part, fragment string) error {
	wire.Report(ctx, "Reading a PDF of %d KB", len(page.Body)>>10)
	// Viewers take #page=3&zoom=80 and #nameddest=methods.
	parameters, _ := url.ParseQuery(fragment)
	asked, _ := strconv.Atoi(parameters.Get("page"))
	need := pdf.Need{Page: asked, Chars: part.enough}
	if asked == 0 && fragment != "" {
		need = pdf.Need{}
	}
	text, err := pdfs.Text(ctx, page.Body, need)
	if err != nil {
		return err
	}
	if parameters.Has("page") && (asked < 1 || asked > text.Pages) {
		return fault.New(fault.BadInput, "the PDF has pages 1 to %d, and no page %.20q", text.Pages, parameters.Get("page"))
	}
	d.Title, d.Author, d.Markdown = text.Title, text.Author, text.Markdown
	d.pdf = &pdfFile{page: page, pages: text.Pages, converted: text.Converted, asked: asked}
	for _, bookmark := range text.Bookmarks {
		d.pdf.bookmarks = append(d.pdf.bookmarks, passage.Heading{Level: bookmark.Level, Text: bookmark.Title, Offset: bookmark.Page})
	}
	switch {
	case asked > 0:
		d.startAt(max(strings.Index("\n"+d.Markdown, "\n"+pdf.Mark(asked)+"\n"), 0))
	case parameters.Has("nameddest"):
		d.startAtHeading(parameters.Get("nameddest"))
	default:
		d.startAtHeading(fragment)
	}
	if text.IsDynamicForm {
		d.noteGap("This is an XFA form, whose fields only Adobe's reader draws; they are not in this text.")
	}
	return nil
}

// withAllPages converts the whole of a PDF of which a kept document has only the start.
func (j *Job) withAllPages(ctx context.Context, partial *Document, request Request) (*Document, error) {
	whole, err := j.convert(ctx, partial.pdf.page, request.Part, "")
	return conceal(request.Target, whole, err)
}

// estimateTotal stands in for the size of the pages that were not converted, and their bookmarks for the outline.
func (e *Excerpt) estimateTotal(view View) {
	e.Total, e.IsEstimate = e.Total*e.pdf.pages/e.pdf.converted, true
	e.Notes = append(e.Notes, fmt.Sprintf("The PDF has %d pages; its size is estimated from the first %d.", e.pdf.pages, e.pdf.converted))
	if view.Offset == nil {
		e.Outline, _ = outlineWithin(e.pdf.bookmarks, "#page=", budget.ForOutline(view.MaxChars))
	}
}

// addPictures draws the page that was asked for, and the shown pages that have no text to give.
func (j *Job) addPictures(ctx context.Context, e *Excerpt, view View) error {
	if view.Find != "" || view.Outline {
		if unread := pdf.PicturesIn(e.Markdown); len(unread) > 0 {
			e.Notes = append(e.Notes, fmt.Sprintf("%d of the %d pages are pictures, which find and outline cannot look into; #page=%d shows the first.", len(unread), e.pdf.pages, unread[0]))
		}
		return nil
	}
	pages := pdf.PicturesIn(e.Shown)
	if e.pdf.asked > 0 && view.Offset == nil && !slices.Contains(pages, e.pdf.asked) {
		pages = slices.Insert(pages, 0, e.pdf.asked)
	}
	pages = slices.DeleteFunc(pages, func(page int) bool { return page < 1 || page > e.pdf.pages })
	if len(pages) == 0 {
		return nil
	}
	drawn := pages[:min(len(pages), maxPictures)]
	pictures, err := j.pdfs.Pictures(ctx, e.pdf.page.Body, drawn)
	if err != nil {
		return err
	}
	var numbers []string
	for i, picture := range pictures {
		e.Pictures, numbers = append(e.Pictures, Image{picture.MediaType, picture.Data}), append(numbers, strconv.Itoa(drawn[i]))
	}
	e.Notes = append(e.Notes, "Attached as pictures: page "+strings.Join(numbers, ", ")+".")
	if rest := pages[len(drawn):]; len(rest) > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("%d more pages here are only pictures, and are not shown; #page=%d goes on with them.", len(rest), rest[0]))
	}
	return nil
}
