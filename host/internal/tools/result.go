package tools

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"google.golang.org/protobuf/types/known/structpb"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
)

// Result is what a tool returns.
type Result struct {
	// Text is exactly what a model gets.
	Text   string
	Images []*wire.Image
	// Data is what the command line prints under --json, and Details what a client may display. Each encodes as a JSON object.
	Data, Details any
}

// Untrusted marks text as coming from a URL or a named source. The page cannot end the mark, for it cannot know the tag.
func Untrusted(source, text string) string {
	if link, err := url.Parse(source); err == nil && link.Host != "" {
		source = link.Scheme + "://" + link.Host
	}
	tag := "untrusted-" + strings.ToLower(rand.Text()[:8])
	return fmt.Sprintf("<%s origin=%q>\n%s\n</%s>", tag, address.Short(source), strings.TrimRight(text, "\n"), tag)
}

// Printable drops the characters that a terminal would obey, and those that hide or reorder text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		bidiOverride := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		invisibleTag := r >= 0xe0000 && r <= 0xe007f
		if unicode.IsControl(r) && r != '\n' && r != '\t' || bidiOverride || invisibleTag {
			return -1
		}
		return r // a byte that is not UTF-8 arrives here, and leaves, as U+FFFD
	}, text)
}

func (r *Result) encode() (*wire.ToolResult, error) {
	data, err := structOf(r.Data)
	if err != nil {
		return nil, err
	}
	details, err := structOf(r.Details)
	return &wire.ToolResult{Text: Printable(r.Text), Images: r.Images, Data: data, Details: details}, err
}

func structOf(value any) (*structpb.Struct, error) {
	if value == nil {
		return nil, nil
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	fields := &structpb.Struct{}
	if err := fields.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	makePrintable(structpb.NewStructValue(fields))
	return fields, nil
}

func makePrintable(value *structpb.Value) {
	if text, ok := value.GetKind().(*structpb.Value_StringValue); ok {
		text.StringValue = Printable(text.StringValue)
	}
	for _, field := range value.GetStructValue().GetFields() {
		makePrintable(field)
	}
	for _, item := range value.GetListValue().GetValues() {
		makePrintable(item)
	}
}
