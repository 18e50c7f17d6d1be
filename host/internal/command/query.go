package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

var queryCommands = []*Entry{
	{Name: "get text", Usage: "TARGET", Summary: "an element's visible text", Parse: onTarget(getProperty("text"))},
	{Name: "get html", Usage: "TARGET", Summary: "its inner HTML", Parse: onTarget(getProperty("html"))},
	{Name: "get value", Usage: "TARGET", Summary: "a field's value; a secret one reads [hidden]", Parse: onTarget(getProperty("value"))},
	{Name: "get attr", Usage: "TARGET NAME", Summary: "an attribute", Parse: onTarget(getProperty("attr"))},
	{Name: "get box", Usage: "TARGET", Summary: "its place and size in the viewport", Parse: onTarget(getProperty("box"))},
	{Name: "get styles", Usage: "TARGET", Summary: "its main computed styles, and the rules that win, with their files", Parse: onTarget(getProperty("styles"))},
	{Name: "get count", Usage: "TARGET", Summary: "how many elements match", Parse: onTarget(getProperty("count"))},
	{Name: "get title", Summary: "the page's title", Parse: always(getOfTab{"title", (*wire.DrivenTab).GetTitle})},
	{Name: "get url", Summary: "the page's URL", Parse: always(getOfTab{"url", (*wire.DrivenTab).GetUrl})},
	{Name: "is visible", Usage: "TARGET", Summary: "true or false", Parse: onTarget(getProperty("visible"))},
	{Name: "is enabled", Usage: "TARGET", Summary: "true or false", Parse: onTarget(getProperty("enabled"))},
	{Name: "is checked", Usage: "TARGET", Summary: "true or false", Parse: onTarget(getProperty("checked"))},
}

// askQuietly is Look for a command that prints a bare value. What changed meanwhile is left for the next command.
func (c *Call) askQuietly(ctx context.Context, step *wire.GetStep) (*wire.Acted, error) {
	return c.Look(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Get{Get: step}})
}

// pageValue is a result that prints as one bare value.
type pageValue struct {
	shown string
	data  object
}

func (v pageValue) Output() *Output { return &Output{Page: v.shown, Data: v.data} }

type getOfTab struct {
	field string
	get   func(*wire.DrivenTab) string
}

func (g getOfTab) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.askQuietly(ctx, &wire.GetStep{})
	value := g.get(acted.GetTab())
	return pageValue{value, object{g.field: value}}, err
}

type getOfElement struct{ step *wire.GetStep }

func getProperty(property string) targetParser {
	return func(_ *argv.Line, target *wire.Target, args []string) (Command, error) {
		step := &wire.GetStep{Property: property, Target: target}
		if len(args) > 0 {
			step.Attribute = args[0]
		}
		return getOfElement{step}, nil
	}
}

func (g getOfElement) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.askQuietly(ctx, g.step)
	if err != nil {
		return nil, err
	}
	name, target := g.step.GetProperty(), g.step.GetTarget()
	switch answer := acted.GetProperty().GetAnswer().(type) {
	case *wire.ElementProperty_Content:
		if name == "attr" {
			name = "value"
		}
		output := &Output{Page: answer.Content, Footer: acted.GetNote(), Data: object{name: answer.Content}}
		if output.Footer != "" {
			output.Data["note"] = output.Footer
		}
		return output, nil
	case *wire.ElementProperty_State:
		return pageValue{strconv.FormatBool(answer.State), object{name: answer.State}}, nil
	case *wire.ElementProperty_Count:
		return pageValue{fmt.Sprint(answer.Count), object{name: answer.Count, "selector": named(target)}}, nil
	case *wire.ElementProperty_Box:
		box, shown, data := answer.Box, map[string]string{}, object{}
		for side, pixels := range map[string]float64{"x": box.GetX(), "y": box.GetY(), "width": box.GetWidth(), "height": box.GetHeight()} {
			shown[side], data[side] = strconv.FormatFloat(pixels, 'f', -1, 64), pixels
		}
		return pageValue{propertyLines(shown), data}, nil
	case *wire.ElementProperty_Styles:
		return elementStyles{answer.Styles, acted.GetNote()}, nil
	case *wire.ElementProperty_Absent:
		return nil, fault.New(fault.NotFound, "%s has no attribute %.40q. `get html` on its parent shows those that it has.", target.GetGiven(), g.step.GetAttribute())
	}
	return nil, fault.New(fault.Internal, "The page gave no %s. Try again.", name)
}

// propertyLines prints "name: value" lines, with the place and size first.
func propertyLines(values map[string]string) string {
	rank := func(name string) int { return slices.Index([]string{"height", "width", "y", "x"}, name) }
	names := slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(rank(b)-rank(a), cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = name + ": " + values[name]
	}
	return wording.Lines(names...)
}
