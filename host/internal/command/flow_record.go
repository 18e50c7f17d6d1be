package command

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/flow"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

// exchange is a step and the browser's answer.
type exchange struct {
	act   *wire.Act
	acted *wire.Acted
}

// exchangeOf keeps no snapshot or rows, and its own copy of the changes, which commands trim.
func exchangeOf(act *wire.Act, acted *wire.Acted) exchange {
	return exchange{act, &wire.Acted{
		Tab: acted.GetTab(), Changes: proto.CloneOf(acted.GetChanges()), Witness: acted.GetWitness(),
		Subject: acted.GetSubject(), Note: acted.GetNote(), Unconfirmed: acted.GetUnconfirmed(),
	}}
}

// runRecorded runs a command and, if the session is recording, adds what it did.
func (c *Call) runRecorded(ctx context.Context, command Command) (Result, error) {
	recording := c.job.recordings.Of(c.Session, c.options.Session)
	if recording == nil {
		return command.Run(ctx, c)
	}
	c.witnessed = true
	result, err := command.Run(ctx, c)
	if fault.Is(err, fault.OutcomeUnknown) {
		recording.LeaveOut("a step whose outcome was unknown")
	}
	_, isForm := command.(Form) // the fields that it set stay set, and will not be given again
	whole, isWhole := wholeStep(command)
	switch _, replays := command.(runFlow); {
	case replays:
		recording.LeaveOut("`flow run`")
	case err != nil && !isForm:
	case isWhole:
		c.record(recording, whole, c.sent...)
	default:
		for _, one := range c.sent {
			if name := unrecordable(one.act); name != "" {
				recording.LeaveOut("`" + name + "`, which a flow cannot hold")
			}
			c.record(recording, stepOf(one.act), one)
		}
	}
	return result, err
}

// draft is a step with its targets as they were given. With no command, it only looked.
type draft struct {
	flow.Step
	target, to *wire.Target
}

func (c *Call) record(recording *flow.Recording, step draft, sent ...exchange) {
	taken := flow.Taken{Step: step.Step}
	var answers []*wire.Acted
	for _, one := range sent {
		described := one.acted.GetWitness().GetTargets()
		taken.Element = cmp.Or(taken.Element, described[step.target.GetGiven()])
		taken.Destination = cmp.Or(taken.Destination, described[step.to.GetGiven()])
		answers = append(answers, one.acted)
	}
	var last *wire.Acted
	if len(answers) > 0 {
		last = answers[len(answers)-1]
	}
	switch {
	case taken.Do == "tab":
		taken.Args = []string{last.GetTab().GetId()}
	case taken.Do == "tab close" && len(taken.Args) > 0:
		taken.Args = []string{last.GetSubject()}
	case taken.Do == "press" && last.GetWitness() != nil && last.GetWitness().SecretField != nil:
		taken.Do = "keyboard type" // the key is a part of the secret
	case taken.Do == "wait" && isWords(step.target, taken.Element):
		taken.Element, taken.Flags = nil, append(taken.Flags, "--text="+cmp.Or(step.target.GetText(), step.target.GetPlain()))
	case taken.Do == "wait" && lastingCSS.MatchString(cmp.Or(step.target.GetCss(), step.target.GetPlain())),
		taken.Do == "collect" && typedForm(step.target) != "" && !isNamed(taken.Element.GetDescription()):
		taken.Element, taken.Args = nil, []string{typedForm(step.target)} // its content is what varies
	case step.target != nil && taken.Element == nil:
		// What is awaited may be several elements, or none. A frame may be named by its address.
		if word := typedForm(step.target); word != "" && (taken.Do == "wait" || taken.Do == "frame") {
			taken.Args = []string{word}
		} else {
			recording.LeaveOut("a " + taken.Do + " whose target could not be described")
			taken = flow.Taken{}
		}
	}
	if taken.Do == "collect" && step.to != nil && taken.Destination == nil {
		taken.Step = draft{Step: taken.Step}.with("next", typedForm(step.to)).Step
	} else if taken.Do == "collect" && step.to != nil {
		next := taken.Destination.GetDescription()
		next.Row, next.Nth, next.Among = nil, 0, 0 // what is around it differs from page to page
	}
	if c.options.Timeout > 0 {
		taken.Flags = append(taken.Flags, fmt.Sprint("--timeout=", c.options.Timeout.Milliseconds()))
	}
	recording.Add(taken, answers...)
}

// lastingCSS matches a selector with no class and no number, such as #results or main table.
var lastingCSS = lazy.Regexp(`^(?:[a-z]*(?:#[A-Za-z_-]+|\[(?:role|name|data-[a-z-]+)(?:=[^\]\d]+)?\])+|table)(?:[ >]+[a-z]+)*$`)

// isNamed reports whether a description rests on a name, and not on content or a place.
func isNamed(seen *wire.Description) bool {
	return seen.GetName() != "" && len(seen.GetRow()) == 0 && seen.GetNth() == 0
}

// isWords reports whether a wait was for words on the page, and not for a control or a selector.
func isWords(target *wire.Target, found *wire.DescribedElement) bool {
	words := cmp.Or(target.GetText(), target.GetPlain())
	if found == nil {
		return target.GetText() != "" || words != strings.ToLower(words) && !strings.ContainsAny(words, "#.[>:")
	}
	return words != "" && strings.Contains(strings.ToLower(found.GetDescription().GetText()), strings.ToLower(words))
}

func typedForm(target *wire.Target) string {
	switch by := target.GetBy().(type) {
	case *wire.Target_Css:
		return "css=" + by.Css
	case *wire.Target_Xpath:
		return "xpath=" + by.Xpath
	case *wire.Target_Text:
		return "text=" + by.Text
	}
	return target.GetPlain()
}

// wholeStep is for the commands that are more than the steps that they send.
func wholeStep(command Command) (step draft, is bool) {
	switch command := command.(type) {
	case Upload:
		return aimed("upload", command.Target, command.Paths...), true
	case Click:
		click := &wire.ClickStep{Target: command.Target, Button: command.Button, NewTab: command.NewTab, Position: command.Position, Modifiers: command.Modifiers}
		return stepOf(&wire.Act{Step: &wire.Act_Click{Click: click}}), true
	case downloadURL:
		return aimed("download", nil, command.link.String(), command.path), true
	case collect:
		step = aimed("collect", command.target).with("limit", unless(command.limit, defaultRows)).with("out", command.path)
		for _, field := range command.fields {
			step = step.with("field", strings.TrimSuffix(field.GetName()+"="+field.GetCss()+"@"+field.GetAttribute(), "@"))
		}
		step.to = command.next
		return step, true
	case download:
		if command.target == nil {
			return draft{Step: flow.Step{Do: "wait", Flags: []string{"--download=" + command.path}}}, true
		}
		return aimed("download", command.target, given(command.path)...), true
	}
	return draft{}, false
}

func aimed(do string, target *wire.Target, args ...string) draft {
	return draft{Step: flow.Step{Do: do, Args: args}, target: target}
}

// given is an argument that may be left out.
func given(arg string) []string {
	if arg == "" {
		return nil
	}
	return []string{arg}
}

// with adds a flag, unless its value is empty.
func (d draft) with(flag, value string) draft {
	if value != "" {
		d.Flags = append(d.Flags, "--"+flag+"="+value)
	}
	return d
}

func (d draft) at(flag string, point *wire.Pixels) draft {
	if point == nil {
		return d
	}
	return d.with(flag, decimal(point.GetX())+","+decimal(point.GetY()))
}

func (d draft) holding(keys []string) draft { return d.with("modifiers", strings.Join(keys, ",")) }

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// unless leaves out a value that goes without saying.
func unless[T comparable](value, usual T) string {
	if value == usual {
		return ""
	}
	return fmt.Sprint(value)
}

// stepOf gives the command that sends this step.
func stepOf(act *wire.Act) draft {
	switch step := act.GetStep().(type) {
	case *wire.Act_Open:
		if url := step.Open.GetUrl(); url != "" {
			return aimed("open", nil, url)
		}
	case *wire.Act_History:
		return aimed([]string{"back", "reload", "forward"}[step.History.GetDelta()+1], nil)
	case *wire.Act_Click:
		click := step.Click
		do := map[bool]string{false: "click", true: "dblclick"}[click.GetDouble()]
		return aimed(do, click.GetTarget()).with("button", unless(click.GetButton(), "left")).with("new-tab", unless(click.GetNewTab(), false)).
			at("position", click.GetPosition()).holding(click.GetModifiers())
	case *wire.Act_Hover:
		return aimed("hover", step.Hover.GetTarget()).at("position", step.Hover.GetPosition()).holding(step.Hover.GetModifiers())
	case *wire.Act_Drag:
		return dragOf(step.Drag)
	case *wire.Act_Mouse:
		return mouseOf(step.Mouse)
	case *wire.Act_Scroll:
		return scrollOf(step.Scroll)
	case *wire.Act_Reveal:
		return aimed("scrollintoview", step.Reveal.GetTarget())
	case *wire.Act_Focus:
		return aimed("focus", step.Focus.GetTarget())
	case *wire.Act_Fill:
		if step.Fill.GetTarget().GetField() != "" {
			return aimed("form", step.Fill.GetTarget(), step.Fill.GetText())
		}
		return aimed("fill", step.Fill.GetTarget(), step.Fill.GetText())
	case *wire.Act_Type:
		if step.Type.GetTarget() == nil {
			return aimed("keyboard type", nil, step.Type.GetText())
		}
		return aimed("type", step.Type.GetTarget(), step.Type.GetText())
	case *wire.Act_Insert:
		return aimed("keyboard inserttext", nil, step.Insert.GetText())
	case *wire.Act_Key:
		do := map[[2]bool]string{{true, true}: "press", {true, false}: "keydown", {false, true}: "keyup"}
		return aimed(do[[2]bool{step.Key.GetDown(), step.Key.GetUp()}], nil, step.Key.GetChord())
	case *wire.Act_Select:
		return aimed("select", step.Select.GetTarget(), step.Select.GetOptions()...)
	case *wire.Act_Check:
		return aimed(map[bool]string{true: "check", false: "uncheck"}[step.Check.GetChecked()], step.Check.GetTarget())
	case *wire.Act_Wait:
		return waitOf(step.Wait)
	case *wire.Act_NewTab:
		return aimed("tab new", nil, given(step.NewTab.GetUrl())...)
	case *wire.Act_SwitchTab:
		return aimed("tab", nil)
	case *wire.Act_CloseTab:
		return aimed("tab close", nil, given(step.CloseTab.GetTab())...)
	case *wire.Act_Frame:
		if step.Frame.GetTarget() == nil {
			return aimed("frame", nil, "main")
		}
		return aimed("frame", step.Frame.GetTarget())
	case *wire.Act_Dialog:
		if action := step.Dialog.GetAction(); action != "status" && step.Dialog.Text != nil {
			return aimed("dialog "+action, nil, step.Dialog.GetText())
		} else if action != "status" {
			return aimed("dialog "+action, nil)
		}
	case *wire.Act_Handover:
		return aimed("handover", nil, step.Handover.GetReason())
	}
	return draft{}
}

func dragOf(drag *wire.DragStep) draft {
	step := aimed("drag", drag.GetSource()).at("position", drag.GetPosition()).at("to", drag.GetTo()).at("by", drag.GetBy()).at("from", drag.GetFrom()).
		with("hold", unless(drag.GetHoldMs(), 0)).holding(drag.GetModifiers())
	if step.to = drag.GetDestination(); drag.GetSide() != "" {
		return step.with(drag.GetSide(), "true")
	}
	return step
}

func mouseOf(mouse *wire.MouseStep) draft {
	x, y := decimal(mouse.GetX()), decimal(mouse.GetY())
	switch mouse.GetAction() {
	case "move":
		return aimed("mouse move", nil, x, y).with("steps", unless(mouse.GetSteps(), 0)).with("duration", unless(mouse.GetDurationMs(), 0))
	case "wheel":
		return aimed("mouse wheel", nil, y, x)
	}
	return aimed("mouse "+mouse.GetAction(), nil, given(unless(mouse.GetButton(), "left"))...)
}

func scrollOf(scroll *wire.ScrollStep) draft {
	for direction, unit := range directions {
		if pixels := unit[0]*scroll.GetX() + unit[1]*scroll.GetY(); pixels > 0 {
			return aimed("scroll", scroll.GetTarget(), direction, fmt.Sprint(pixels))
		}
	}
	return draft{}
}

func waitOf(wait *wire.WaitStep) draft {
	step := aimed("wait", wait.GetTarget()).with("text", wait.GetText()).with("load", wait.GetLoad()).with("url", wait.GetUrl())
	if _, isPause := wait.GetUntil().(*wire.WaitStep_Ms); isPause {
		step.Args = []string{fmt.Sprint(wait.GetMs())}
	}
	return step.with("state", unless(wait.GetState(), "visible"))
}

// unrecordable names a step that may change the page, and that a flow does not hold: a script or a stored value
// can carry a secret that nothing marks as one.
func unrecordable(act *wire.Act) string {
	switch act.GetStep().(type) {
	case *wire.Act_Eval:
		return "eval"
	case *wire.Act_Poll:
		return "wait --fn"
	case *wire.Act_Cookies:
		return "cookies"
	case *wire.Act_Storage:
		return "storage"
	case *wire.Act_Route, *wire.Act_Unroute:
		return "network route"
	case *wire.Act_Screen, *wire.Act_Media, *wire.Act_Offline, *wire.Act_Geo, *wire.Act_Headers:
		return "set"
	case *wire.Act_Pdf:
		return "pdf"
	}
	return ""
}
