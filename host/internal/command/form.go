package command

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

// Field is a form's field, by its label, name, id or placeholder, and the value to give it.
type Field struct{ Key, Value string }

// Form sets the fields in the order given, since a later one may appear only once an earlier is set.
// It stops at the first that fails, and says how far it came. At the end it checks that none was undone.
type Form struct{ Fields []Field }

func parseForm(in *argv.Line) (Command, error) {
	fields, err := parseFields(in.Args)
	return Form{fields}, err
}

func (f Form) Run(ctx context.Context, c *Call) (Result, error) {
	var (
		filled  filledForm
		targets []*wire.Target
		last    *wire.PageChanges
	)
	for i, field := range f.Fields {
		target := &wire.Target{Given: wording.Quote(wording.Title(field.Key)), By: &wire.Target_Field{Field: field.Key}}
		acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Fill{Fill: &wire.TextStep{Target: target, Text: field.Value}}})
		if err != nil {
			progress := fmt.Sprintf("Stopped at field %d of %d.", i+1, len(f.Fields))
			return nil, fault.New(fault.CodeOf(err), "%s", wording.Lines(err.Error(), progress, filled.Output().Quote))
		}
		filled.keys, filled.steps = append(filled.keys, field.Key), append(filled.steps, performedOn(acted, "Set", nil))
		targets, last = append(targets, target), acted.GetChanges()
	}
	return filled, c.recheckFields(ctx, targets, last)
}

// recheckFields fails if one of the fields has changed since it was set. last is what the last of them changed.
func (c *Call) recheckFields(ctx context.Context, fields []*wire.Target, last *wire.PageChanges) error {
	// A dialog blocks the page, and a new page has other fields.
	if left := last.GetNavigation(); last.GetDialog() != nil || left != nil && !left.GetSameDocument() {
		return nil
	}
	_, err := c.Look(ctx, &wire.Act{Step: &wire.Act_Recheck{Recheck: &wire.RecheckStep{Fields: fields}}})
	return err
}

type filledForm struct {
	keys  []string
	steps []*performed
}

func (f filledForm) Output() *Output {
	var report []string
	for _, step := range f.steps {
		report = append(report, step.Output().sentence())
	}
	output := &Output{Quote: wording.Lines(report...), Data: object{"filled": f.keys}}
	if slices.ContainsFunc(f.steps, func(step *performed) bool { return step.unconfirmed }) {
		output.Data["confirmed"] = false
	}
	return output
}

func parseFields(args []string) ([]Field, error) {
	if len(args) == 1 && strings.HasPrefix(strings.TrimSpace(args[0]), "{") {
		return parseFieldObject(args[0])
	}
	var fields []Field
	for i, arg := range args {
		key, value, found := strings.Cut(arg, "=")
		if key = strings.TrimSpace(key); !found || key == "" {
			return nil, fault.New(fault.BadInput, "Argument %d of `form` is not FIELD=VALUE. Quote a pair that holds spaces, or give one JSON object.", i+1)
		}
		fields = append(fields, Field{key, value})
	}
	return fields, nil
}

// parseFieldObject reads token by token, because a map would lose the order.
func parseFieldObject(text string) ([]Field, error) {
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
	var fields []Field
	for i := 0; i+1 < len(words); i += 2 {
		if strings.TrimSpace(words[i]) == "" {
			return nil, malformed
		}
		fields = append(fields, Field{words[i], words[i+1]})
	}
	if len(fields) == 0 {
		return nil, malformed
	}
	return fields, nil
}
