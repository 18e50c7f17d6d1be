package flow

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decodeText reads a file as editors and spreadsheets save it: by its byte order mark, or else as UTF-8 or Windows-1252.
func decodeText(content []byte) (string, error) {
	unmarked := unicode.UTF8.NewDecoder()
	if !utf8.Valid(content) {
		unmarked = charmap.Windows1252.NewDecoder()
	}
	text, _, err := transform.String(unicode.BOMOverride(unmarked), string(content))
	if err != nil || strings.ContainsRune(text, 0) {
		return "", mistake("It is not a text file. Save it as UTF-8 text; from a spreadsheet, as CSV.")
	}
	return lineEnds.Replace(text), nil
}
