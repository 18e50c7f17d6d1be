package command

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

// maxTyped keeps typing, which goes key by key, within about a minute.
const maxTyped = 5000

var textFlags = []argv.Flag{{Name: "stdin", Help: "read the text from standard input"}}

func withStdinFlag(in *argv.Line) bool { return in.On("stdin") }

// textOf returns the text to enter. A file saved on Windows may begin with a byte order mark.
func textOf(in *argv.Line, words []string) (string, error) {
	if (len(words) > 0) == in.On("stdin") {
		return "", in.UsageError("needs one text, as an argument or with --stdin")
	}
	return strings.Join(words, " ") + strings.TrimPrefix(in.Stdin, "\ufeff"), nil
}

var inputCommands = []*Entry{
	{
		Name: "fill", Usage: "TARGET [TEXT...]", Summary: "replace what a field or editor holds, or set a slider", Parse: onTarget(parseFill),
		SecretFrom: fromArgument(1), Flags: textFlags, Stdin: withStdinFlag,
	},
	{Name: "form", Usage: "FIELD=VALUE...", Summary: "set several fields by label, name, id or placeholder; or give one JSON object", Parse: parseForm, SecretFrom: fromArgument(0)},
	{
		Name: "type", Usage: "TARGET [TEXT...]", Summary: "add text at the end, or type into a terminal", Parse: onTarget(typeInto),
		SecretFrom: fromArgument(1), Flags: textFlags, Stdin: withStdinFlag,
	},
	{Name: "press", Aliases: []string{"key"}, Usage: "KEY", Summary: "press a key or a chord, such as Enter or Control+a", Parse: key("Pressed", "pressed", true, true)},
	{Name: "keydown", Usage: "KEY", Summary: "hold a key", Parse: key("Holding", "keydown", true, false)},
	{Name: "keyup", Usage: "KEY", Summary: "release a key", Parse: key("Released", "keyup", false, true)},
	{Name: "keyboard type", Usage: "TEXT...", Summary: "type into whatever has the focus", Parse: typeAtFocus, SecretFrom: fromArgument(0)},
	{Name: "keyboard inserttext", Aliases: []string{"keyboard insertText"}, Usage: "TEXT...", Summary: "insert text at the focus, with no key events", Parse: insertAtFocus, SecretFrom: fromArgument(0)},
	{Name: "focus", Usage: "TARGET", Summary: "focus an element", Parse: onTarget(targetOnly(focus))},
	{Name: "select", Usage: "TARGET OPTION...", Summary: "choose from a list, by value or label", Parse: onTarget(parseSelect)},
	{Name: "check", Usage: "TARGET", Summary: "check a box, radio button or switch", Parse: onTarget(setChecked(true))},
	{Name: "uncheck", Usage: "TARGET", Summary: "clear a box or switch", Parse: onTarget(setChecked(false))},
}

// typeInto does not echo the text, which may be a secret.
func typeInto(in *argv.Line, target *wire.Target, words []string) (Command, error) {
	text, err := textOf(in, words)
	if err != nil {
		return nil, err
	}
	if count := utf8.RuneCountInString(text); count > maxTyped {
		return nil, fault.New(fault.TooLarge, "%d characters are too many to type; the limit is %d. Use `fill` or `keyboard inserttext`.", count, maxTyped)
	}
	act := &wire.Act{Step: &wire.Act_Type{Type: &wire.TextStep{Target: target, Text: text}}}
	return perform(act, "Typed into", object{"typed": true}), nil
}

func typeAtFocus(in *argv.Line) (Command, error) {
	return typeInto(in, nil, in.Args)
}

func insertAtFocus(in *argv.Line) (Command, error) {
	act := &wire.Act{Step: &wire.Act_Insert{Insert: &wire.TextStep{Text: in.Rest(0)}}}
	return perform(act, "Inserted into", object{"inserted": true}), nil
}

func key(did, field string, down, up bool) parser {
	return func(in *argv.Line) (Command, error) {
		chord := in.Arg(0)
		act := &wire.Act{Step: &wire.Act_Key{Key: &wire.KeyStep{Chord: chord, Down: down, Up: up}}}
		return perform(act, did+" "+chord+" on", object{field: chord}), nil
	}
}

func setChecked(checked bool) targetParser {
	did := "Unchecked"
	if checked {
		did = "Checked"
	}
	return func(_ *argv.Line, target *wire.Target, _ []string) (Command, error) {
		act := &wire.Act{Step: &wire.Act_Check{Check: &wire.CheckStep{Target: target, Checked: checked}}}
		return perform(act, did, object{strings.ToLower(did): named(target)}), nil
	}
}

func focus(target *wire.Target) Command {
	act := &wire.Act{Step: &wire.Act_Focus{Focus: &wire.TargetStep{Target: target}}}
	return perform(act, "Focused", object{"focused": named(target)})
}

// Fill replaces what a field holds.
func Fill(target *wire.Target, value string) Command {
	act := &wire.Act{Step: &wire.Act_Fill{Fill: &wire.TextStep{Target: target, Text: value}}}
	return perform(act, "Filled", object{"filled": named(target)})
}

func parseFill(in *argv.Line, target *wire.Target, words []string) (Command, error) {
	text, err := textOf(in, words)
	return Fill(target, text), err
}

// Select chooses options of a list, by value or label.
type Select struct {
	Target  *wire.Target
	Options []string
}

func parseSelect(_ *argv.Line, target *wire.Target, options []string) (Command, error) {
	return Select{target, options}, nil
}

func (s Select) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Select{Select: &wire.SelectStep{Target: s.Target, Options: s.Options}}})
	if err != nil {
		return nil, err
	}
	labels := slices.Clone(acted.GetSelected())
	if len(labels) == 0 { // the step ended early, as when a dialog opened
		labels = slices.Clone(s.Options)
	}
	for i, label := range labels {
		labels[i] = wording.Quote(wording.Title(label))
	}
	result := performedOn(acted, "Selected", object{"selected": s.Options})
	result.subject = strings.Join(labels, ", ") + " in " + result.subject
	return result, nil
}
