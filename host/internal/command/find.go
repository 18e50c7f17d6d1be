package command

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

var findCommands = []*Entry{{
	Name: "find", Usage: "HOW VALUE [ACTION] [TEXT...]", Parse: find, SecretFrom: textOfFind,
	Summary: "act on the element found by role, text, label, placeholder, alt, title, testid, first CSS, last CSS or nth N CSS",
	Flags: []argv.Flag{
		{Name: "name", Value: "NAME", Help: "with role: the accessible name"},
		{Name: "exact", Help: "no match by substring or in another case"},
		positionFlag, modifiersFlag,
	},
}}

// findActions are what `find` can do with its element, and whether each takes text.
var findActions = map[string]struct {
	parse     targetParser
	takesText bool
}{
	"click": {parseClick, false}, "dblclick": {parseDoubleClick, false}, "hover": {parseHover, false}, "focus": {targetOnly(focus), false},
	"check": {setChecked(true), false}, "uncheck": {setChecked(false), false}, "text": {getProperty("text"), false},
	"fill": {parseFill, true}, "type": {typeInto, true}, "select": {parseSelect, true},
}

func find(in *argv.Line) (Command, error) {
	target, rest, err := locator(in)
	if err != nil {
		return nil, err
	}
	name := "click"
	if len(rest) > 0 {
		name, rest = rest[0], rest[1:]
	}
	if err := argv.OneOf("The action", name, slices.Sorted(maps.Keys(findActions))...); err != nil {
		return nil, err
	}
	chosen := findActions[name]
	if chosen.takesText != (len(rest) > 0) {
		return nil, in.UsageError("takes text after fill, type and select, and after no other action")
	}
	return chosen.parse(in, target, rest)
}

// textOfFind is the index of the argument after the action.
func textOfFind(in *argv.Line) int {
	_, rest, _ := locator(in) // with an error nothing follows, and the line is echoed whole
	return len(in.Args) - len(rest) + 1
}

// locator returns the target that the first arguments describe, and the arguments after them.
func locator(in *argv.Line) (*wire.Target, []string, error) {
	how, value, rest := in.Args[0], in.Args[1], in.Args[2:]
	target := &wire.Target{Name: in.Flag("name"), Exact: in.On("exact")}
	switch how {
	case "role":
		target.By = &wire.Target_Role{Role: value}
	case "text":
		target.By = &wire.Target_Text{Text: value}
	case "label":
		target.By = &wire.Target_Label{Label: value}
	case "placeholder":
		target.By = &wire.Target_Placeholder{Placeholder: value}
	case "alt":
		target.By = &wire.Target_Alt{Alt: value}
	case "title":
		target.By = &wire.Target_Title{Title: value}
	case "testid":
		target.By = &wire.Target_Testid{Testid: value}
	case "first":
		target.By, target.Nth = &wire.Target_Css{Css: value}, proto.Int32(0)
	case "last":
		target.By, target.Nth = &wire.Target_Css{Css: value}, proto.Int32(-1)
	case "nth":
		index, err := argv.WholeNumber("The index", value, -1_000_000, 1_000_000)
		if err != nil || len(rest) == 0 {
			return nil, nil, cmp.Or(err, in.UsageError("needs an index and a selector after nth"))
		}
		how, value, rest = "nth "+value, rest[0], rest[1:]
		target.By, target.Nth = &wire.Target_Css{Css: value}, proto.Int32(int32(index))
	default:
		return nil, nil, argv.OneOf("The way to find", how, strings.Fields("role text label placeholder alt title testid first last nth")...)
	}
	if strings.TrimSpace(value) == "" {
		return nil, nil, in.UsageError("needs a value that is not empty")
	}
	target.Given = how + " " + wording.Quote(wording.Title(value))
	if in.Has("name") {
		if how != "role" {
			return nil, nil, fault.New(fault.BadInput, "--name goes only with `find role`.")
		}
		target.Given += " named " + wording.Quote(wording.Title(target.GetName()))
	}
	return target, rest, nil
}
