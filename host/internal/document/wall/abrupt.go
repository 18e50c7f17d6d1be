package wall

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

var mustClose = htmltree.NewSet("div main article section table ul ol pre script style")

// MarkupStopsShort reports whether HTML ends in the middle: without closing its body, and inside a tag, an element that
// must be closed, or a sentence.
func MarkupStopsShort(page []byte) bool {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for open := 0; ; {
		kind := tokens.Next()
		name, _ := tokens.TagName()
		switch tag := string(name); {
		case kind == html.ErrorToken:
			return open > 0 || !bytes.HasSuffix(bytes.TrimSpace(page), []byte(">"))
		case kind == html.EndTagToken && (tag == "body" || tag == "html"):
			return false
		case kind == html.StartTagToken && mustClose[tag]:
			open++
		case kind == html.EndTagToken && mustClose[tag]:
			open--
		}
	}
}

// TextStopsShort reports whether JSON ends inside a value, or other text inside a line.
func TextStopsShort(text []byte, mediaType string) bool {
	if strings.HasSuffix(mediaType, "json") {
		return errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
	}
	last, _ := utf8.DecodeLastRune(text)
	return !IsThin(len(text)) && (unicode.In(last, unicode.Letter, unicode.Digit) || last == ' ' || last == ',' || last == utf8.RuneError)
}
