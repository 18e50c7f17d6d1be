package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"tabwire/host/internal/fault"
)

// schemaOf derives a flat schema, with no unions, which every model provider accepts.
func schemaOf[Args any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // a mistake in a tool's definition, met at start-up
	}
	schema.AdditionalProperties = nil
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Args]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		if property == nil {
			continue
		}
		if len(property.Types) > 0 { // ["null", T] for a pointer or a slice
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
		property.Minimum, property.Maximum = number(field.Tag.Get("min")), number(field.Tag.Get("max"))
		for choice := range strings.FieldsFuncSeq(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }) {
			element(property).Enum = append(element(property).Enum, choice)
		}
	}
	return schema
}

// element is the schema that an enum constrains: a list's items, or the property itself.
func element(property *jsonschema.Schema) *jsonschema.Schema {
	if property.Items != nil {
		return property.Items
	}
	return property
}

func number(text string) *float64 {
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		return &value
	}
	return nil
}

// decodeArguments checks arguments against their schema, in words that let a model mend its call.
func decodeArguments[Args any](schema *jsonschema.Schema, arguments map[string]any) (args Args, err error) {
	// Some providers send null for each parameter that the model left out.
	maps.DeleteFunc(arguments, func(_ string, value any) bool { return value == nil })
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		property := schema.Properties[name]
		if property == nil {
			return args, unknownParameter(name, slices.Sorted(maps.Keys(schema.Properties)))
		}
		resolved, err := property.Resolve(nil)
		if err != nil {
			return args, err
		}
		if resolved.Validate(arguments[name]) != nil {
			return args, fmt.Errorf("%s must be %s", name, describe(property))
		}
	}
	for _, name := range schema.Required {
		if arguments[name] == nil {
			return args, fmt.Errorf("%s is required", name)
		}
	}
	text, err := json.Marshal(arguments)
	if err == nil {
		err = json.Unmarshal(text, &args)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s is out of range", mistyped.Field)
	}
	return args, err
}

func unknownParameter(name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("it takes no parameters, but got %q", name)
	}
	return fmt.Errorf("there is no parameter %q; did you mean %q?", name, fault.Nearest(name, known))
}

func describe(property *jsonschema.Schema) string {
	switch {
	case property.Items != nil:
		return "an array, each item " + describe(property.Items)
	case len(property.Enum) > 0:
		return "one of " + strings.ReplaceAll(strings.Trim(fmt.Sprint(property.Enum), "[]"), " ", ", ")
	case property.Minimum != nil && property.Maximum != nil:
		return fmt.Sprintf("of type %s, from %g to %g", property.Type, *property.Minimum, *property.Maximum)
	case property.Minimum != nil:
		return fmt.Sprintf("of type %s, %g or more", property.Type, *property.Minimum)
	default:
		return "of type " + property.Type
	}
}
