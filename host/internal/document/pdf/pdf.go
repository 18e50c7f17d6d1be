// Package pdf turns a PDF into Markdown and pictures, using PDFium compiled to WebAssembly.
package pdf

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	formats "tabwire/host/internal/document"
	"tabwire/host/internal/document/pdf/layout"
	"tabwire/host/internal/fault"
)

// The limits of a PDF that is read.
const (
	MaxBytes = 100 << 20
	MaxPages = 20_000
)

const (
	// samplePages are read first, to learn the type of the body text.
	samplePages = 6
	// fewPages is so little work that it is done even when it is not needed, for the sake of an exact size and outline.
	fewPages = 40
)

// Need says how much of a PDF the caller will look at. The zero value is all of it.
type Need struct {
	// Chars counts from the start of Page, or of the document for 0.
	Page, Chars int
}

// Document is what a PDF says.
type Document struct {
	Title, Author string
	// Markdown has a Mark before each page. It holds the first Converted of the Pages, and is the same as the start of the whole.
	Markdown         string
	Pages, Converted int
	Bookmarks        []layout.Bookmark
	// IsDynamicForm is for an XFA form, whose pages only stand in for what Adobe's reader draws.
	IsDynamicForm bool
}

// Mark is the line that starts a page.
func Mark(page int) string { return fmt.Sprintf("[Page %d]", page) }

// Text reads a PDF. One that needs a password is an error that says so.
func (r *Reader) Text(ctx context.Context, data []byte, need Need) (*Document, error) {
	if len(data) > MaxBytes {
		return nil, formats.TooLarge("100 MB")
	}
	if len(data) == 0 {
		return nil, fault.New(fault.BadInput, "The PDF is empty (0 bytes). Download it again.")
	}
	return withEngine(ctx, r, func(e *engine) (*Document, error) {
		d, err := open(e, data)
		if err != nil {
			return nil, err
		}
		return d.read(need)
	})
}

func (d *document) read(need Need) (*Document, error) {
	result := &Document{
		Title: d.property("Title"), Author: d.property("Author"), Pages: d.pages, Bookmarks: d.bookmarks(),
		IsDynamicForm: d.integer("FPDF_GetFormType", d.handle) == dynamicForm,
	}
	ready := map[int]page{}
	var sample []layout.Page
	for n, i := min(samplePages, d.pages), 0; i < n; i++ {
		number := 1 + (2*i+1)*d.pages/(2*n)
		ready[number] = d.page(number)
		sample = append(sample, ready[number].Page)
	}

	writer := layout.NewWriter(sample, result.Bookmarks)
	var markdown strings.Builder
	added, chars, broken := 0, 0, 0
	for result.Converted < d.pages && (need.Chars == 0 || chars <= need.Chars || d.pages-result.Converted <= fewPages) {
		if err := d.ctx.Err(); err != nil {
			return nil, err
		}
		result.Converted++
		for added < min(result.Converted+layout.Neighbours, d.pages) {
			if added++; ready[added].Number == 0 {
				ready[added] = d.page(added)
			}
			writer.Add(ready[added].Page)
		}
		p := ready[result.Converted]
		delete(ready, p.Number)
		text := strings.Join(p.markdown(writer.Next()), "\n\n") + "\n\n"
		if markdown.WriteString(text); p.Number >= need.Page {
			chars += utf8.RuneCountInString(text)
		}
		if markdown.Len() > formats.MaxText {
			return nil, formats.TooMuchText()
		}
		if p.isDamaged {
			broken++
		}
	}
	if broken == d.pages {
		return nil, damaged("no page can be read")
	}
	result.Markdown = strings.TrimSuffix(markdown.String(), "\n")
	return result, nil
}
