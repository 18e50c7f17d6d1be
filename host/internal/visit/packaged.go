package visit

import (
	"context"
	"errors"
	"mime"
	"net/url"
	"path"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document"
	"tabwire/host/internal/document/archive"
	"tabwire/host/internal/document/epub"
	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/office"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/text"
)

var packageSuffixes = htmltree.NewSet(".docx .docm .dotx .xlsx .xlsm .xltx .pptx .pptm .ppsx .potx .epub")

// fileName returns the name under which a browser would save the page.
func fileName(page *fetch.Page) string {
	if _, parameters, _ := mime.ParseMediaType(page.Header.Get("Content-Disposition")); parameters["filename"] != "" {
		return text.Field(text.PrintableLine(parameters["filename"]))
	}
	address, err := url.Parse(page.URL)
	if err != nil {
		return ""
	}
	return strings.Trim(path.Base(address.Path), "/.")
}

func suffixOf(page *fetch.Page) string { return strings.ToLower(path.Ext(fileName(page))) }

// claimsPackage reports whether the page's type or name is that of an Office file or a book.
func claimsPackage(page *fetch.Page) bool {
	declared := page.MediaType()
	return strings.Contains(declared, "officedocument") || declared == "application/epub+zip" || packageSuffixes[suffixOf(page)] && !strings.HasPrefix(declared, "text/")
}

// readPackage reads an Office file or a book. It returns nil for a container of another kind.
func readPackage(ctx context.Context, page *fetch.Page) (*document.Text, error) {
	if office.IsCompound(page.Body) {
		if err := office.Refusal(page.Body, suffixOf(page)); err != nil || !claimsPackage(page) {
			return nil, err
		}
	}
	if !archive.Is(page.Body) {
		return nil, document.Damaged(errors.New("it does not start as a file of its type does, and looks like " + page.Sniff().String()))
	}
	wire.Report(ctx, "Reading a file of %d KB", len(page.Body)>>10)
	parts, err := archive.Open(ctx, page.Body)
	if err != nil {
		return nil, err
	}
	for _, read := range []func(*archive.Archive) (*document.Text, error){office.Read, epub.Read} {
		if content, err := read(parts); content != nil || err != nil {
			return content, err
		}
	}
	if claimsPackage(page) && page.Sniff().Is("application/zip") {
		return nil, document.Damaged(errors.New("it is a ZIP archive with no document in it"))
	}
	return nil, nil
}

func (d *Document) take(content *document.Text, fragment string) {
	d.Title, d.Author, d.Markdown = content.Title, content.Author, content.Markdown
	d.Notes, d.gaps = append(d.Notes, content.Notes...), append(d.gaps, content.Gaps...)
	d.startAtHeading(fragment)
}
