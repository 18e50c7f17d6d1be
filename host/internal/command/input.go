package command

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// maxTyped keeps typing, which goes key by key, within about a minute.
const maxTyped = 5000

var inputCommands = []*Command{
	{Name: "fill", Usage: "TARGET TEXT...", Summary: "replace what a field holds", Run: onTarget(fill)},
	{Name: "form", Usage: "FIELD=VALUE...", Summary: "set several fields by label, name, id or placeholder; or give one JSON object", Run: fillForm},
	{Name: "type", Usage: "TARGET TEXT...", Summary: "add text, key by key", Run: onTarget(typeInto)},
	{Name: "press", Aliases: []string{"key"}, Usage: "KEY", Summary: "press a key or a chord, such as Enter or Control+a", Run: key("Pressed", true, true)},
	{Name: "keydown", Usage: "KEY", Summary: "hold a key", Run: key("Holding", true, false)},
	{Name: "keyup", Usage: "KEY", Summary: "release a key", Run: key("Released", false, true)},
	{Name: "keyboard type", Usage: "TEXT...", Summary: "type into whatever has the focus", Run: typeAtFocus},
	{Name: "keyboard inserttext", Aliases: []string{"keyboard insertText"}, Usage: "TEXT...", Summary: "insert text at the focus, with no key events", Run: insertAtFocus},
	{Name: "focus", Usage: "TARGET", Summary: "focus an element", Run: onTarget(focus)},
	{Name: "select", Usage: "TARGET OPTION...", Summary: "choose from a list, by value or label", Run: onTarget(selectOptions)},
	{Name: "check", Usage: "TARGET", Summary: "check a box, radio button or switch", Run: onTarget(setChecked(true))},
	{Name: "uncheck", Usage: "TARGET", Summary: "clear a box or switch", Run: onTarget(setChecked(false))},
}

func fill(ctx context.Context, c *Call, target *wire.Target, words []string) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_Fill{Fill: &wire.TextStep{Target: target, Text: strings.Join(words, " ")}}}
	return c.Perform(ctx, act, "Filled", map[string]any{"filled": named(target)})
}

// typeInto does not echo the text, which may be a secret.
func typeInto(ctx context.Context, c *Call, target *wire.Target, words []string) (*Output, error) {
	text := strings.Join(words, " ")
	if count := utf8.RuneCountInString(text); count > maxTyped {
		return nil, fault.New(fault.TooLarge, "%d characters are too many to type; the limit is %d. Use `fill` or `keyboard inserttext`.", count, maxTyped)
	}
	act := &wire.Act{Step: &wire.Act_Type{Type: &wire.TextStep{Target: target, Text: text}}}
	return c.Perform(ctx, act, "Typed into", map[string]any{"typed": true})
}

func typeAtFocus(ctx context.Context, c *Call) (*Output, error) {
	return typeInto(ctx, c, nil, c.Args)
}

func insertAtFocus(ctx context.Context, c *Call) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_Insert{Insert: &wire.TextStep{Text: c.Rest(0)}}}
	return c.Perform(ctx, act, "Inserted into", map[string]any{"inserted": true})
}

func key(did string, down, up bool) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		chord := c.Arg(0)
		act := &wire.Act{Step: &wire.Act_Key{Key: &wire.KeyStep{Chord: chord, Down: down, Up: up}}}
		field := strings.Replace(c.Command.Name, "press", "pressed", 1)
		return c.Perform(ctx, act, did+" "+chord+" on", map[string]any{field: chord})
	}
}

func focus(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_Focus{Focus: &wire.TargetStep{Target: target}}}
	return c.Perform(ctx, act, "Focused", map[string]any{"focused": named(target)})
}

func selectOptions(ctx context.Context, c *Call, target *wire.Target, options []string) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Select{Select: &wire.SelectStep{Target: target, Options: options}}})
	if err != nil {
		return nil, err
	}
	var labels []string
	if err := json.Unmarshal([]byte(cmp.Or(acted.GetJson(), encode(options))), &labels); err != nil {
		return nil, err
	}
	for i, label := range labels {
		labels[i] = quote(shorten(label, maxTitle))
	}
	return doneTo("Selected", strings.Join(labels, ", ")+" in "+acted.GetSubject(), acted.GetNote(), map[string]any{"selected": options}), nil
}

func setChecked(checked bool) action {
	did := "Unchecked"
	if checked {
		did = "Checked"
	}
	return func(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
		act := &wire.Act{Step: &wire.Act_Check{Check: &wire.CheckStep{Target: target, Checked: checked}}}
		return c.Perform(ctx, act, did, map[string]any{strings.ToLower(did): named(target)})
	}
}
