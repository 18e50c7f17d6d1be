package fetch

import (
	"mime"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/net/html/charset"
)

// SniffWholeBodies makes Sniff look past a body's first 4 KB, since the first character that is not ASCII can be anywhere.
// The library has this setting only for the whole process, so main calls it.
func SniffWholeBodies() { mimetype.SetLimit(0) }

// MediaType returns the declared type without its parameters, in lower case.
func (p *Page) MediaType() string {
	mediaType, _, _ := mime.ParseMediaType(p.Header.Get("Content-Type"))
	return mediaType
}

// Sniff returns the type and charset that the body itself shows.
func (p *Page) Sniff() *mimetype.MIME { return mimetype.Detect(p.Body) }

// Text returns the body as UTF-8.
func (p *Page) Text() string {
	contentType := p.Header.Get("Content-Type")
	if !strings.Contains(strings.ToLower(contentType), "charset=") {
		contentType = p.Sniff().String()
	}
	encoding, _, _ := charset.DetermineEncoding(p.Body, contentType)
	text, _ := encoding.NewDecoder().Bytes(p.Body) // decoders replace bad bytes and do not fail
	return strings.TrimPrefix(string(text), "\uFEFF")
}
