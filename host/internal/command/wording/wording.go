// Package wording holds the small phrases that the output of every command is made of.
package wording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/text"
)

// MaxTitle is the most characters that a title or a name may add to a result.
const MaxTitle = 120

var quoteEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", "")

// Quote puts words between double quotes, on one line.
func Quote(words string) string { return `"` + quoteEscapes.Replace(words) + `"` }

// Title shortens a title or a name to one line.
func Title(title string) string { return text.Clip(text.OneLine(title), MaxTitle) }

// URL shortens an address to one line.
func URL(url string) string { return text.Clip(text.OneLine(url), address.MaxShown) }

// Lines joins the parts that are not empty.
func Lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n")
}

// Numbers lists numbers, as in "2, 5".
func Numbers(numbers []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}

// JSON encodes a value with its <, > and & as they are.
func JSON(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(encoded.Bytes(), []byte("\n")), err
}
