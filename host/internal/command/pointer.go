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

var (
	positionFlag  = argv.Flag{Name: "position", Value: "X,Y", Help: "this far from the element's top left corner"}
	modifiersFlag = argv.Flag{Name: "modifiers", Value: "KEYS", Help: "hold these, with commas between: Shift, Control, Alt, Meta"}
)

var pointerCommands = []*Entry{
	{Name: "click", Usage: "TARGET", Summary: "click", Parse: onTarget(parseClick), Flags: []argv.Flag{
		{Name: "new-tab", Help: "open the link in a new tab, and switch to it"},
		{Name: "button", Value: "BUTTON", Help: "left, right or middle"},
		positionFlag, modifiersFlag,
	}},
	{Name: "dblclick", Usage: "TARGET", Summary: "double-click", Parse: onTarget(parseDoubleClick), Flags: []argv.Flag{positionFlag, modifiersFlag}},
	{Name: "hover", Usage: "TARGET", Summary: "move the pointer onto an element", Parse: onTarget(parseHover), Flags: []argv.Flag{positionFlag, modifiersFlag}},
	{Name: "drag", Usage: "SOURCE [TARGET]", Summary: "drag an element onto another, to a point or by a distance", Parse: onTarget(drag), Flags: dragFlags},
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

// pixels reads a flag's X,Y. It is nil if the flag was not given.
func pixels(in *argv.Line, flag string) (*wire.Pixels, error) {
	if !in.Has(flag) {
		return nil, nil
	}
	first, second, _ := strings.Cut(in.Flag(flag), ",")
	first, second = strings.TrimSpace(first), strings.TrimSpace(second)
	if first == "" || second == "" {
		return nil, fault.New(fault.BadInput, "--%s takes two numbers of pixels with a comma between them, such as 40,25.", flag)
	}
	x, y, err := coordinates(first, second)
	return &wire.Pixels{X: x, Y: y}, err
}

func modifiers(in *argv.Line) ([]string, error) {
	return in.List("modifiers", "shift", "control", "ctrl", "alt", "option", "meta", "cmd", "controlormeta")
}

// aiming reads the flags that say where on its target the pointer goes, and with which keys held.
func aiming(in *argv.Line) (*wire.Pixels, []string, error) {
	position, positionErr := pixels(in, "position")
	keys, keysErr := modifiers(in)
	return position, keys, cmp.Or(positionErr, keysErr)
}

// Click presses a button on an element. Button is "left" when empty.
type Click struct {
	Target *wire.Target
	Button string
	// NewTab opens the link in a new tab, and switches to it.
	NewTab    bool
	Position  *wire.Pixels
	Modifiers []string
}

func parseClick(in *argv.Line, target *wire.Target, _ []string) (Command, error) {
	button, err := buttonNamed(in.Flag("button"))
	position, keys, aimErr := aiming(in)
	return Click{target, button, in.On("new-tab"), position, keys}, cmp.Or(err, aimErr)
}

func (k Click) Run(ctx context.Context, c *Call) (Result, error) {
	step := &wire.ClickStep{Target: k.Target, Button: cmp.Or(k.Button, "left"), NewTab: k.NewTab, Position: k.Position, Modifiers: k.Modifiers}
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
		result.unconfirmed, result.note = true, strings.TrimSpace(result.note+" It opened no new tab.")
		return result, nil
	}
	opened := changes.GetOpened()[0]
	changes.Opened = changes.GetOpened()[1:]
	switched, err := c.Act(ctx, &wire.Act{Step: &wire.Act_SwitchTab{SwitchTab: &wire.TabStep{Tab: opened.GetId()}}})
	result.page, result.data["tabId"] = "Current tab: "+tabLine(switched.GetTab()), opened.GetId()
	return result, err
}

func parseDoubleClick(in *argv.Line, target *wire.Target, _ []string) (Command, error) {
	position, keys, err := aiming(in)
	step := &wire.ClickStep{Target: target, Double: true, Position: position, Modifiers: keys}
	return perform(&wire.Act{Step: &wire.Act_Click{Click: step}}, "Double-clicked", object{"clicked": named(target)}), err
}

func parseHover(in *argv.Line, target *wire.Target, _ []string) (Command, error) {
	position, keys, err := aiming(in)
	return hover(&wire.HoverStep{Target: target, Position: position, Modifiers: keys}), err
}

// Hover moves the pointer onto an element.
func Hover(target *wire.Target) Command { return hover(&wire.HoverStep{Target: target}) }

func hover(step *wire.HoverStep) Command {
	return perform(&wire.Act{Step: &wire.Act_Hover{Hover: step}}, "Hovering over", object{"hovered": named(step.GetTarget())})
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
