// Package pdf turns the text of a PDF into Markdown, using PDFium compiled to WebAssembly.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// MaxBytes is the size of the largest PDF that Text reads.
const MaxBytes = 100 << 20

// Document is what a PDF says.
type Document struct {
	Title, Author string
	Pages         int
	// Markdown has a line such as "[Page 3]" before each page.
	Markdown string
}

// Text reads a PDF. One that needs a password or holds no text is an error that says so.
func (r *Reader) Text(ctx context.Context, data []byte) (*Document, error) {
	if len(data) > MaxBytes {
		return nil, fault.New(fault.TooLarge, "The PDF is over the limit of %d MB. Split it and read the parts.", MaxBytes>>20)
	}
	if len(data) == 0 {
		return nil, fault.New(fault.BadInput, "The PDF is empty (0 bytes). Download it again.")
	}
	return r.withEngine(ctx, func(engine pdfium.Pdfium) (*Document, error) { return read(engine, data) })
}

func read(engine pdfium.Pdfium, data []byte) (*Document, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return nil, fault.New(fault.Unsupported, "The PDF is encrypted and needs a password. Save an unlocked copy and read that.")
	}
	if err != nil {
		return nil, damaged(err)
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, damaged(err)
	}

	var pages [][]line
	for index := range count.PageCount {
		lines, err := readPage(engine, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}})
		if err != nil {
			return nil, damaged(fmt.Errorf("page %d: %w", index+1, err))
		}
		pages = append(pages, lines)
	}
	if !slices.ContainsFunc(pages, func(lines []line) bool { return len(lines) > 0 }) {
		return nil, fault.New(fault.Unsupported,
			"The PDF has no text on any page, so it is probably scanned. Run it through OCR, such as ocrmypdf, and read the result.")
	}
	return &Document{
		Title:    property(engine, opened.Document, "Title"),
		Author:   property(engine, opened.Document, "Author"),
		Pages:    len(pages),
		Markdown: render(pages),
	}, nil
}

func damaged(cause error) error {
	return fault.New(fault.BadInput, "The PDF is damaged or incomplete (%v). Download it again.", cause)
}

// property returns "" for one that the document lacks.
func property(engine pdfium.Pdfium, document references.FPDF_DOCUMENT, name string) string {
	found, err := engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: document, Tag: name})
	if err != nil {
		return ""
	}
	return text.OneLine(found.Value)
}
