package tools

import (
	"encoding/json"

	"google.golang.org/protobuf/types/known/structpb"

	"tabwire/bridge/wire"
	"tabwire/host/internal/text"
)

// Result is what a tool returns.
type Result struct {
	// Text is exactly what a model gets.
	Text   string
	Images []*wire.Image
	// Data is what the command line prints under --json, and Details what a client may display. Each encodes as a JSON object.
	Data, Details any
}

func (r *Result) encode() (*wire.ToolResult, error) {
	data, err := structOf(r.Data)
	if err != nil {
		return nil, err
	}
	details, err := structOf(r.Details)
	return &wire.ToolResult{Text: text.Printable(r.Text), Images: r.Images, Data: data, Details: details}, err
}

func structOf(value any) (*structpb.Struct, error) {
	if value == nil {
		return nil, nil
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	fields := &structpb.Struct{}
	if err := fields.UnmarshalJSON(encoded); err != nil {
		return nil, err
	}
	makePrintable(structpb.NewStructValue(fields))
	return fields, nil
}

func makePrintable(value *structpb.Value) {
	if kind, ok := value.GetKind().(*structpb.Value_StringValue); ok {
		kind.StringValue = text.Printable(kind.StringValue)
	}
	for _, field := range value.GetStructValue().GetFields() {
		makePrintable(field)
	}
	for _, item := range value.GetListValue().GetValues() {
		makePrintable(item)
	}
}
