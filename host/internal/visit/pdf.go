package visit

import (
	"context"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document/pdf"
)

func (d *Document) fromPDF(ctx context.Context, pdfs *pdf.Reader, data []byte, _ Part, fragment string) error {
	wire.Report(ctx, "Reading a PDF of %d KB", len(data)>>10)
	text, err := pdfs.Text(ctx, data)
	if err != nil {
		return err
	}
	d.Title, d.Author, d.Markdown = text.Title, text.Author, text.Markdown
	if number, ok := strings.CutPrefix(fragment, "page="); ok {
		d.startAt(max(strings.Index(d.Markdown, "[Page "+number+"]"), 0))
	}
	return nil
}
