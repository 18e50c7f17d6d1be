package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var queryCommands = []*Command{
	{Name: "get text", Usage: "TARGET", Summary: "an element's visible text", Run: onTarget(getProperty("text"))},
	{Name: "get html", Usage: "TARGET", Summary: "its inner HTML", Run: onTarget(getProperty("html"))},
	{Name: "get value", Usage: "TARGET", Summary: "a field's value; a secret one reads [hidden]", Run: onTarget(getProperty("value"))},
	{Name: "get attr", Usage: "TARGET NAME", Summary: "an attribute", Run: onTarget(getProperty("attr"))},
	{Name: "get box", Usage: "TARGET", Summary: "its place and size in the viewport", Run: onTarget(getProperty("box"))},
	{Name: "get styles", Usage: "TARGET", Summary: "its main computed styles", Run: onTarget(getProperty("styles"))},
	{Name: "get count", Usage: "TARGET", Summary: "how many elements match", Run: onTarget(getProperty("count"))},
	{Name: "get title", Summary: "the page's title", Run: getOfTab("title", (*wire.DrivenTab).GetTitle)},
	{Name: "get url", Summary: "the page's URL", Run: getOfTab("url", (*wire.DrivenTab).GetUrl)},
	{Name: "is visible", Usage: "TARGET", Summary: "true or false", Run: onTarget(getProperty("visible"))},
	{Name: "is enabled", Usage: "TARGET", Summary: "true or false", Run: onTarget(getProperty("enabled"))},
	{Name: "is checked", Usage: "TARGET", Summary: "true or false", Run: onTarget(getProperty("checked"))},
}

// askQuietly is Act for a command that prints a bare value. What changed meanwhile is left for the next command.
func (c *Call) askQuietly(ctx context.Context, step *wire.GetStep) (*wire.Acted, error) {
	return c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Get{Get: step}})
}

func getOfTab(field string, get func(*wire.DrivenTab) string) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		acted, err := c.askQuietly(ctx, &wire.GetStep{})
		if err != nil {
			return nil, err
		}
		value := get(acted.GetTab())
		return &Output{Page: value, Data: map[string]any{field: value}}, nil
	}
}

func getProperty(property string) action {
	return func(ctx context.Context, c *Call, target *wire.Target, args []string) (*Output, error) {
		step := &wire.GetStep{Property: property, Target: target}
		if len(args) > 0 {
			step.Attribute = args[0]
		}
		acted, err := c.askQuietly(ctx, step)
		if err != nil {
			return nil, err
		}
		var value any
		if err := json.Unmarshal([]byte(acted.GetJson()), &value); err != nil {
			return nil, err
		}
		output := &Output{Page: plainly(value), Data: map[string]any{property: value}}
		switch property {
		case "attr":
			if value == nil {
				return nil, fault.New(fault.NotFound, "%s has no attribute %.40q. `get html` on its parent shows those that it has.", target.GetGiven(), step.GetAttribute())
			}
			output.Data = map[string]any{"value": value}
		case "box":
			output.Data, _ = value.(map[string]any)
		case "count":
			output.Data["selector"] = named(target)
		}
		return output, nil
	}
}

// plainly writes a value with no JSON punctuation, and an object as "key: value" lines.
func plainly(value any) string {
	switch value := value.(type) {
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case map[string]any:
		place := func(key string) int { return -slices.Index([]string{"height", "width", "y", "x"}, key) }
		keys := slices.SortedFunc(maps.Keys(value), func(a, b string) int { return cmp.Or(place(a)-place(b), cmp.Compare(a, b)) })
		for i, key := range keys {
			keys[i] = key + ": " + plainly(value[key])
		}
		return lines(keys...)
	default:
		return fmt.Sprint(value)
	}
}
