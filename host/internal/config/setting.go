package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"tabwire/host/internal/fault"
)

// setting is one field of a Config, under its dotted key.
type setting struct {
	key   string
	tag   reflect.StructTag
	value reflect.Value
}

func (c *Config) settings() []setting {
	return settingsOf(reflect.ValueOf(c).Elem(), "")
}

func settingsOf(group reflect.Value, prefix string) []setting {
	var all []setting
	for field, value := range group.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case !field.IsExported():
		case value.Kind() == reflect.Struct:
			all = append(all, settingsOf(value, prefix+name+".")...)
		case name == "-": // set by the environment alone
			all = append(all, setting{"", field.Tag, value})
		default:
			all = append(all, setting{prefix + name, field.Tag, value})
		}
	}
	return all
}

func (s setting) variables() []string {
	return strings.FieldsFunc(s.tag.Get("env"), func(r rune) bool { return r == ',' })
}

// set assigns a JSON value. Its error completes the sentence "<key> …", and never repeats the value, which may be a secret.
func (s setting) set(raw json.RawMessage) error {
	if json.Unmarshal(raw, s.value.Addr().Interface()) != nil {
		return fmt.Errorf("must be %s", kindInWords(s.value.Kind()))
	}
	if s.value.CanInt() && s.value.Int() < 0 {
		return fmt.Errorf("must not be negative")
	}
	switch {
	case s.tag.Get("enum") == "":
	case s.value.Kind() == reflect.String:
		return s.checkChoice(s.value)
	default:
		for _, item := range s.value.Seq2() {
			if err := s.checkChoice(item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s setting) checkChoice(choice reflect.Value) error {
	choices := strings.Split(s.tag.Get("enum"), ",")
	choice.SetString(strings.ToLower(strings.TrimSpace(choice.String())))
	if !slices.Contains(choices, choice.String()) {
		return fmt.Errorf("must be one of %s, not %q", strings.Join(choices, ", "), choice.String())
	}
	return nil
}

func kindInWords(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "text in double quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return `a list such as ["a", "b"]`
	case reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}

// applyEnv lets the first of a setting's variables that has a value override it.
func (c *Config) applyEnv(env map[string]string) error {
	for _, setting := range c.settings() {
		for _, name := range setting.variables() {
			raw := []byte(strings.TrimSpace(env[name]))
			if len(raw) == 0 {
				continue
			}
			if setting.value.Kind() == reflect.String {
				raw, _ = json.Marshal(string(raw)) // a string always encodes
			}
			if err := setting.set(raw); err != nil {
				return fault.New(fault.BadInput, "the environment variable %s %v", name, err)
			}
			break
		}
	}
	return nil
}
