package command

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

type field struct{ key, value string }

// fillForm sets the fields in the order given, since a later one may appear only once an earlier is set.
// It stops at the first that fails, and says how far it came.
func fillForm(ctx context.Context, c *Call) (*Output, error) {
	fields, err := parseFields(c.Args)
	if err != nil {
		return nil, err
	}
	var report, filled []string
	for i, field := range fields {
		target := &wire.Target{Given: quote(shorten(field.key, maxTitle)), By: &wire.Target_Field{Field: field.key}}
		act := &wire.Act{Step: &wire.Act_Fill{Fill: &wire.TextStep{Target: target, Text: field.value}}}
		output, err := c.Perform(ctx, act, "Set", map[string]any{})
		if err != nil {
			progress := fmt.Sprintf("Stopped at field %d of %d.", i+1, len(fields))
			return nil, fault.New(fault.CodeOf(err), "%s", lines(err.Error(), progress, lines(report...)))
		}
		report, filled = append(report, output.sentence()), append(filled, field.key)
	}
	return &Output{Quote: lines(report...), Data: map[string]any{"filled": filled}}, nil
}

func parseFields(args []string) ([]field, error) {
	if len(args) == 1 && strings.HasPrefix(strings.TrimSpace(args[0]), "{") {
		return parseFieldObject(args[0])
	}
	var fields []field
	for i, arg := range args {
		key, value, found := strings.Cut(arg, "=")
		if key = strings.TrimSpace(key); !found || key == "" {
			return nil, fault.New(fault.BadInput, "Argument %d of `form` is not FIELD=VALUE. Quote a pair that holds spaces, or give one JSON object.", i+1)
		}
		fields = append(fields, field{key, value})
	}
	return fields, nil
}

// parseFieldObject reads token by token, because a map would lose the order.
func parseFieldObject(text string) ([]field, error) {
	malformed := fault.New(fault.BadInput, "`form` takes one JSON object of texts, numbers and booleans, such as {\"Email\": \"a@b.example\", \"Agree\": true}.")
	if !json.Valid([]byte(text)) {
		return nil, malformed
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var words []string
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		var token json.Token
		token, err = decoder.Token()
		if _, nested := token.(json.Delim); nested || token == nil {
			return nil, malformed
		}
		words = append(words, fmt.Sprint(token))
	}
	var fields []field
	for i := 0; i+1 < len(words); i += 2 {
		if strings.TrimSpace(words[i]) == "" {
			return nil, malformed
		}
		fields = append(fields, field{words[i], words[i+1]})
	}
	if len(fields) == 0 {
		return nil, malformed
	}
	return fields, nil
}
