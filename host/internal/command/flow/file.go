// Package flow holds what can be said of a flow with no browser: its file, its parameters, the effects of its steps,
// and the rows and progress of a run over a table.
package flow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

const (
	format = 1
	// MaxSteps is the most that a flow holds.
	MaxSteps = 500
)

// Flow is a file of steps. Its texts are templates.
type Flow struct {
	Format  int      `json:"format"`
	Params  []string `json:"params"`
	Secrets []string `json:"secrets"`
	Steps   []Step   `json:"steps"`
}

// Step is one command.
type Step struct {
	Do     string  `json:"do"`
	Target *Target `json:"target,omitempty"`
	// To is where a drag ends, or what leads a collection to its next page.
	To *Target `json:"to,omitempty"`
	// Tab counts the flow's tabs from 1, in the order in which it met them.
	Tab   int      `json:"tab,omitempty"`
	Args  []string `json:"args,omitempty"`
	Flags []string `json:"flags,omitempty"`
	// Note is for people.
	Note   string `json:"note,omitempty"`
	Effect Effect `json:"effect,omitzero"`
}

// Names lists the parameters, secret or not.
func (f *Flow) Names() []string { return slices.Concat(f.Params, f.Secrets) }

// Encode gives each field of a step a line, which suits both reading and a diff.
func (f *Flow) Encode() []byte {
	var steps []string
	for _, step := range f.Steps {
		var lines []string
		fields := json.NewDecoder(strings.NewReader(compact(step)))
		for _, err := fields.Token(); err == nil && fields.More(); {
			var value json.RawMessage
			key, _ := fields.Token() // the text was encoded just now
			err = fields.Decode(&value)
			lines = append(lines, fmt.Sprintf("      %q: %s", key, spaced(value)))
		}
		steps = append(steps, "    {\n"+strings.Join(lines, ",\n")+"\n    }")
	}
	list := func(names []string) string { return spaced([]byte(compact(append([]string{}, names...)))) }
	return fmt.Appendf(nil, "{\n  \"format\": %d,\n  \"params\": %s,\n  \"secrets\": %s,\n  \"steps\": [\n%s\n  ]\n}\n",
		format, list(f.Params), list(f.Secrets), strings.Join(steps, ",\n"))
}

func compact(value any) string {
	encoded, _ := wording.JSON(value) // these types always encode
	return string(encoded)
}

// spaced puts a space after each comma and colon of JSON text.
func spaced(value []byte) string {
	var lines bytes.Buffer
	_ = json.Indent(&lines, value, "", "") // as above
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(lines.String())
}

// Decode reads a flow's file. It refuses a field that it does not know, which would otherwise be ignored in silence.
func Decode(content []byte) (*Flow, error) {
	text, err := decodeText(content)
	if err != nil {
		return nil, err
	}
	var file struct {
		Flow
		Steps []json.RawMessage `json:"steps"`
	}
	var version struct{ Format int }
	if json.Unmarshal([]byte(text), &version) == nil && version.Format > format {
		return nil, fault.New(fault.Unsupported, "It has format %d, and this tabwire reads format %d. Upgrade tabwire.", version.Format, format)
	}
	if err := decodeStrictly(text, &file); err != nil {
		return nil, err
	}
	switch {
	case file.Format != format:
		return nil, mistake(`It is not a flow: it lacks "format": %d.`, format)
	case len(file.Steps) == 0:
		return nil, mistake("It has no steps.")
	case len(file.Steps) > MaxSteps:
		return nil, fault.New(fault.TooLarge, "It has %d steps, and the limit is %d.", len(file.Steps), MaxSteps)
	}
	flow := &file.Flow
	flow.Steps = make([]Step, len(file.Steps))
	for i, step := range file.Steps {
		if err := decodeStrictly(string(step), &flow.Steps[i]); err != nil {
			return nil, fmt.Errorf("Step %d: %w", i+1, err)
		}
	}
	return flow, checkNames(flow.Names())
}

func mistake(format string, args ...any) error { return fault.New(fault.BadInput, format, args...) }

func decodeStrictly(text string, into any) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any))); ok {
		return mistake("Line %d is not JSON: %v.", 1+strings.Count(text[:max(0, syntax.Offset-1)], "\n"), syntax)
	}
	if key := repeatedKey(json.NewDecoder(strings.NewReader(text))); key != "" {
		return mistake("The field %.40q is there twice.", key)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		kinds := map[string]string{"slice": "a list in [ ]", "string": "a text in quotes", "bool": "true or false", "struct": "an object in { }"}
		kind, known := kinds[wrong.Type.Kind().String()]
		if !known {
			kind = "a whole number"
		}
		field := cmp.Or(strings.TrimPrefix(wrong.Field, "Flow."), "the whole")
		return mistake("In %s, it needs %s, and has a value of the type %s.", field, kind, wrong.Value)
	}
	if err != nil {
		return mistake("It has an %s.", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// repeatedKey reads one valid JSON value. Of two fields with one name, the decoder would keep the last.
func repeatedKey(decoder *json.Decoder) string {
	token, _ := decoder.Token()
	if _, nests := token.(json.Delim); !nests {
		return ""
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		if token == json.Delim('{') {
			key, _ := decoder.Token()
			if seen[key] {
				return fmt.Sprint(key)
			}
			seen[key] = true
		}
		if key := repeatedKey(decoder); key != "" {
			return key
		}
	}
	_, _ = decoder.Token() // the closing bracket
	return ""
}
