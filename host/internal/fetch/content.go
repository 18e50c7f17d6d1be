package fetch

import (
	"mime"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"github.com/wlynxg/chardet"
	"golang.org/x/net/html/charset"

	"tabwire/host/internal/lazy"
)

// SniffWholeBodies makes Sniff look past a body's first 4 KB, since what shows a file to be binary, or its kind of archive, can be anywhere.
// The library has this setting only for the whole process, so main calls it.
func SniffWholeBodies() { mimetype.SetLimit(0) }

// MediaType returns the declared type without its parameters, in lower case.
func (p *Page) MediaType() string {
	mediaType, _, _ := mime.ParseMediaType(p.Header.Get("Content-Type"))
	return mediaType
}

// Sniff returns the type that the body itself shows.
func (p *Page) Sniff() *mimetype.MIME { return mimetype.Detect(p.Body) }

// Text returns the body as UTF-8. It is the one place where bytes become text.
func (p *Page) Text() string {
	encoding, _, _ := charset.DetermineEncoding(p.Body, "text/plain; charset="+p.charset())
	text, _ := encoding.NewDecoder().Bytes(p.Body) // decoders replace bad bytes and do not fail
	return strings.TrimPrefix(string(text), "\uFEFF")
}

// charset is what the server or the page declares, or else the library's guess from the whole body.
func (p *Page) charset() string {
	served := charsetOf(p.Header.Get("Content-Type"))
	if served != "" && served != "utf-8" {
		return served
	}
	// The guess would take UTF-8 with only a few accents for Latin-1.
	if utf8.Valid(p.Body) {
		return "utf-8"
	}
	// Servers often say utf-8 of every file.
	if declared := metaCharset.FindSubmatch(p.Body); declared != nil {
		return string(declared[1])
	}
	if served != "" {
		return served
	}
	return chardet.Detect(p.Body).Charset
}

var metaCharset = lazy.Regexp(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w-]+)`)

func charsetOf(contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	return strings.ToLower(parameters["charset"])
}
