package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

const (
	defaultScroll = 300
	maxPixels     = 100_000_000
)

var pointerCommands = []*Command{
	{Name: "click", Usage: "TARGET", Summary: "click", Run: onTarget(click), Flags: []Flag{
		{Name: "new-tab", Help: "open the link in a new tab, and switch to it"},
		{Name: "button", Value: "BUTTON", Help: "left, right or middle"},
	}},
	{Name: "dblclick", Usage: "TARGET", Summary: "double-click", Run: onTarget(doubleClick)},
	{Name: "hover", Usage: "TARGET", Summary: "move the pointer onto an element", Run: onTarget(hover)},
	{Name: "drag", Usage: "TARGET TARGET", Summary: "drag one element onto another", Run: onTarget(drag)},
	{Name: "scroll", Usage: "[up|down|left|right] [PIXELS]", Summary: "scroll the page; by default down 300", Run: scroll, Flags: []Flag{
		{Name: "selector", Short: "s", Value: "TARGET", Help: "scroll this pane"},
	}},
	{Name: "scrollintoview", Aliases: []string{"scrollinto"}, Usage: "TARGET", Summary: "bring an element into view", Run: onTarget(reveal)},
	{Name: "highlight", Usage: "TARGET", Summary: "outline an element for five seconds", Run: onTarget(highlight)},
	{Name: "mouse move", Usage: "X Y", Summary: "move the pointer to a point of the viewport", Run: moveMouse, Flags: []Flag{
		{Name: "steps", Value: "N", Help: "in this many moves"},
		{Name: "duration", Value: "MS", Help: "over this long"},
	}},
	{Name: "mouse down", Usage: "[BUTTON]", Summary: "press a button", Run: mouseButton("down", "Pressed")},
	{Name: "mouse up", Usage: "[BUTTON]", Summary: "release a button", Run: mouseButton("up", "Released")},
	{Name: "mouse wheel", Usage: "DY [DX]", Summary: "turn the wheel", Run: turnWheel},
}

func buttonNamed(name string) (string, error) {
	button := cmp.Or(name, "left")
	return button, oneOf("The button", button, "left", "right", "middle")
}

func click(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
	button, err := buttonNamed(c.Flag("button"))
	if err != nil {
		return nil, err
	}
	step := &wire.ClickStep{Target: target, Button: button, NewTab: c.On("new-tab")}
	output, err := c.Perform(ctx, &wire.Act{Step: &wire.Act_Click{Click: step}}, "Clicked", map[string]any{"clicked": named(target)})
	if err != nil || !step.GetNewTab() {
		return output, err
	}
	changes := c.changes[len(c.changes)-1]
	if len(changes.GetOpened()) == 0 {
		output.Quote += ". It opened no new tab."
		return output, nil
	}
	opened := changes.GetOpened()[0]
	changes.Opened = changes.GetOpened()[1:]
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_SwitchTab{SwitchTab: &wire.TabStep{Tab: opened.GetId()}}})
	output.Page, output.Data["tabId"] = "Current tab: "+tabLine(acted.GetTab()), opened.GetId()
	return output, err
}

func doubleClick(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_Click{Click: &wire.ClickStep{Target: target, Double: true}}}
	return c.Perform(ctx, act, "Double-clicked", map[string]any{"clicked": named(target)})
}

func hover(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_Hover{Hover: &wire.TargetStep{Target: target}}}
	return c.Perform(ctx, act, "Hovering over", map[string]any{"hovered": named(target)})
}

func reveal(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_Reveal{Reveal: &wire.TargetStep{Target: target}}}
	return c.Perform(ctx, act, "Scrolled to", map[string]any{"scrolled": named(target)})
}

func highlight(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_Highlight{Highlight: &wire.TargetStep{Target: target}}}
	return c.Perform(ctx, act, "Highlighted", map[string]any{"highlighted": named(target)})
}

func drag(ctx context.Context, c *Call, source *wire.Target, args []string) (*Output, error) {
	destination, err := ParseTarget(args[0])
	if err != nil {
		return nil, err
	}
	act := &wire.Act{Step: &wire.Act_Drag{Drag: &wire.DragStep{Source: source, Destination: destination}}}
	return c.Perform(ctx, act, "Dragged", map[string]any{"dragged": true, "source": named(source), "target": named(destination)})
}

var directions = map[string][2]int32{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}

func scroll(ctx context.Context, c *Call) (*Output, error) {
	direction, distance := cmp.Or(c.Arg(0), "down"), c.Arg(1)
	if len(c.Args) == 1 && strings.ContainsAny(direction, "0123456789") {
		direction, distance = "down", direction
	}
	if err := oneOf("The direction", direction, "up", "down", "left", "right"); err != nil {
		return nil, err
	}
	pixels, err := wholeNumber("The distance", strings.TrimSuffix(cmp.Or(distance, strconv.Itoa(defaultScroll)), "px"), 1, maxPixels)
	if err != nil {
		return nil, err
	}
	pane, err := c.flagTarget("selector")
	if err != nil {
		return nil, err
	}
	unit := directions[direction]
	step := &wire.ScrollStep{Target: pane, X: unit[0] * int32(pixels), Y: unit[1] * int32(pixels)}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Scroll{Scroll: step}})
	if err != nil {
		return nil, err
	}
	var at struct {
		Moved         bool
		Position, End int
	}
	if err := json.Unmarshal([]byte(cmp.Or(acted.GetJson(), "{}")), &at); err != nil {
		return nil, err
	}
	text := fmt.Sprintf("✓ Scrolled %s to %d of %d", direction, at.Position, at.End)
	if !at.Moved {
		text = fmt.Sprintf("⚠ Nothing moved: at %d of %d, it scrolls no further %s", at.Position, at.End, direction)
	}
	return &Output{Text: text, Data: map[string]any{"scrolled": at.Moved, "position": at.Position, "end": at.End}}, nil
}

// coordinates reads two numbers of pixels. A missing one is 0.
func coordinates(first, second string) (a, b float64, err error) {
	var numbers [2]float64
	for i, text := range []string{first, second} {
		numbers[i], err = strconv.ParseFloat(cmp.Or(text, "0"), 64)
		if err != nil || math.IsNaN(numbers[i]) || math.Abs(numbers[i]) > maxPixels {
			return 0, 0, fault.New(fault.BadInput, "%.40q is not a number of pixels.", text)
		}
	}
	return numbers[0], numbers[1], nil
}

func moveMouse(ctx context.Context, c *Call) (*Output, error) {
	x, y, err := coordinates(c.Arg(0), c.Arg(1))
	steps, stepsErr := c.Count("steps", 500)
	duration, durationErr := c.Count("duration", 20_000)
	if err := cmp.Or(err, stepsErr, durationErr); err != nil {
		return nil, err
	}
	step := &wire.MouseStep{Action: "move", X: x, Y: y, Steps: uint32(steps), DurationMs: uint32(duration)}
	did := fmt.Sprintf("Moved to %g, %g", x, y)
	return c.Perform(ctx, &wire.Act{Step: &wire.Act_Mouse{Mouse: step}}, did, map[string]any{"moved": true, "x": x, "y": y})
}

func mouseButton(action, did string) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		button, err := buttonNamed(c.Arg(0))
		if err != nil {
			return nil, err
		}
		act := &wire.Act{Step: &wire.Act_Mouse{Mouse: &wire.MouseStep{Action: action, Button: button}}}
		return c.Perform(ctx, act, did+" the "+button+" button", map[string]any{strings.ToLower(did): true})
	}
}

func turnWheel(ctx context.Context, c *Call) (*Output, error) {
	y, x, err := coordinates(c.Arg(0), c.Arg(1))
	if err != nil {
		return nil, err
	}
	act := &wire.Act{Step: &wire.Act_Mouse{Mouse: &wire.MouseStep{Action: "wheel", X: x, Y: y}}}
	return c.Perform(ctx, act, "Turned the wheel", map[string]any{"scrolled": true, "deltaX": x, "deltaY": y})
}
