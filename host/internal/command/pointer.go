package command

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
)

const (
	defaultScroll = 300
	maxPixels     = 100_000_000
)

var pointerCommands = []*Entry{
	{Name: "click", Usage: "TARGET", Summary: "click", Parse: onTarget(parseClick), Flags: []argv.Flag{
		{Name: "new-tab", Help: "open the link in a new tab, and switch to it"},
		{Name: "button", Value: "BUTTON", Help: "left, right or middle"},
	}},
	{Name: "dblclick", Usage: "TARGET", Summary: "double-click", Parse: onTarget(targetOnly(doubleClick))},
	{Name: "hover", Usage: "TARGET", Summary: "move the pointer onto an element", Parse: onTarget(targetOnly(Hover))},
	{Name: "drag", Usage: "TARGET TARGET", Summary: "drag one element onto another", Parse: onTarget(drag)},
	{Name: "scroll", Usage: "[up|down|left|right] [PIXELS]", Summary: "scroll the page; by default down 300", Parse: parseScroll, Flags: []argv.Flag{
		{Name: "selector", Short: "s", Value: "TARGET", Help: "scroll this pane"},
	}},
	{Name: "scrollintoview", Aliases: []string{"scrollinto"}, Usage: "TARGET", Summary: "bring an element into view", Parse: onTarget(targetOnly(Reveal))},
	{Name: "highlight", Usage: "TARGET", Summary: "outline an element for five seconds", Parse: onTarget(targetOnly(highlight))},
	{Name: "mouse move", Usage: "X Y", Summary: "move the pointer to a point of the viewport", Parse: moveMouse, Flags: []argv.Flag{
		{Name: "steps", Value: "N", Help: "in this many moves"},
		{Name: "duration", Value: "MS", Help: "over this long"},
	}},
	{Name: "mouse down", Usage: "[BUTTON]", Summary: "press a button", Parse: mouseButton("down", "Pressed")},
	{Name: "mouse up", Usage: "[BUTTON]", Summary: "release a button", Parse: mouseButton("up", "Released")},
	{Name: "mouse wheel", Usage: "DY [DX]", Summary: "turn the wheel", Parse: turnWheel},
}

func buttonNamed(name string) (string, error) {
	button := cmp.Or(name, "left")
	return button, argv.OneOf("The button", button, "left", "right", "middle")
}

func drag(_ *argv.Line, source *wire.Target, args []string) (Command, error) {
	destination, err := argv.ParseTarget(args[0])
	if err != nil {
		return nil, err
	}
	act := &wire.Act{Step: &wire.Act_Drag{Drag: &wire.DragStep{Source: source, Destination: destination}}}
	return perform(act, "Dragged", object{"dragged": true, "source": named(source), "target": named(destination)}), nil
}

// Click presses a button on an element. Button is "left" when empty.
type Click struct {
	Target *wire.Target
	Button string
	// NewTab opens the link in a new tab, and switches to it.
	NewTab bool
}

func parseClick(in *argv.Line, target *wire.Target, _ []string) (Command, error) {
	button, err := buttonNamed(in.Flag("button"))
	return Click{target, button, in.On("new-tab")}, err
}

func (k Click) Run(ctx context.Context, c *Call) (Result, error) {
	step := &wire.ClickStep{Target: k.Target, Button: cmp.Or(k.Button, "left"), NewTab: k.NewTab}
	clicked, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Click{Click: step}})
	if err != nil {
		return nil, err
	}
	result := performedOn(clicked, "Clicked", object{"clicked": named(k.Target)})
	if !k.NewTab {
		return result, nil
	}
	changes := clicked.GetChanges()
	if len(changes.GetOpened()) == 0 {
		return noNewTab{result}, nil
	}
	opened := changes.GetOpened()[0]
	changes.Opened = changes.GetOpened()[1:]
	switched, err := c.Act(ctx, &wire.Act{Step: &wire.Act_SwitchTab{SwitchTab: &wire.TabStep{Tab: opened.GetId()}}})
	result.page, result.data["tabId"] = "Current tab: "+tabLine(switched.GetTab()), opened.GetId()
	return result, err
}

type noNewTab struct{ *performed }

func (n noNewTab) Output() *Output {
	output := n.performed.Output()
	output.Quote += ". It opened no new tab."
	return output
}

func doubleClick(target *wire.Target) Command {
	act := &wire.Act{Step: &wire.Act_Click{Click: &wire.ClickStep{Target: target, Double: true}}}
	return perform(act, "Double-clicked", object{"clicked": named(target)})
}

// Hover moves the pointer onto an element.
func Hover(target *wire.Target) Command {
	act := &wire.Act{Step: &wire.Act_Hover{Hover: &wire.HoverStep{Target: target}}}
	return perform(act, "Hovering over", object{"hovered": named(target)})
}

// Reveal brings an element into view.
func Reveal(target *wire.Target) Command {
	act := &wire.Act{Step: &wire.Act_Reveal{Reveal: &wire.TargetStep{Target: target}}}
	return perform(act, "Scrolled to", object{"scrolled": named(target)})
}

func highlight(target *wire.Target) Command {
	act := &wire.Act{Step: &wire.Act_Highlight{Highlight: &wire.TargetStep{Target: target}}}
	return perform(act, "Highlighted", object{"highlighted": named(target)})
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

func moveMouse(in *argv.Line) (Command, error) {
	x, y, err := coordinates(in.Arg(0), in.Arg(1))
	steps, stepsErr := in.Count("steps", 500)
	duration, durationErr := in.Count("duration", 20_000)
	if err := cmp.Or(err, stepsErr, durationErr); err != nil {
		return nil, err
	}
	step := &wire.MouseStep{Action: "move", X: x, Y: y, Steps: uint32(steps), DurationMs: uint32(duration)}
	did := fmt.Sprintf("Moved to %g, %g", x, y)
	return perform(&wire.Act{Step: &wire.Act_Mouse{Mouse: step}}, did, object{"moved": true, "x": x, "y": y}), nil
}

func mouseButton(action, did string) parser {
	return func(in *argv.Line) (Command, error) {
		button, err := buttonNamed(in.Arg(0))
		if err != nil {
			return nil, err
		}
		act := &wire.Act{Step: &wire.Act_Mouse{Mouse: &wire.MouseStep{Action: action, Button: button}}}
		return perform(act, did+" the "+button+" button", object{strings.ToLower(did): true}), nil
	}
}

func turnWheel(in *argv.Line) (Command, error) {
	y, x, err := coordinates(in.Arg(0), in.Arg(1))
	if err != nil {
		return nil, err
	}
	act := &wire.Act{Step: &wire.Act_Mouse{Mouse: &wire.MouseStep{Action: "wheel", X: x, Y: y}}}
	return perform(act, "Turned the wheel", object{"scrolled": true, "deltaX": x, "deltaY": y}), nil
}
