package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/flow"
	"tabwire/host/internal/fault"
)

// slot says where a command takes a step's target: as its first argument, or as a flag's value.
type slot struct {
	takes, needs bool
	// targetFlag and toFlag are empty for an argument.
	targetFlag, toFlag string
	takesTo            bool
}

var needsTarget = slot{takes: true, needs: true}

// flowSteps are the commands that a flow can hold.
var flowSteps = map[string]slot{
	"open": {}, "back": {}, "forward": {}, "reload": {}, "handover": {},
	"click": needsTarget, "dblclick": needsTarget, "hover": needsTarget, "focus": needsTarget, "scrollintoview": needsTarget,
	"fill": needsTarget, "form": needsTarget, "type": needsTarget, "select": needsTarget, "check": needsTarget, "uncheck": needsTarget,
	"upload": needsTarget, "download": needsTarget,
	"collect": {takes: true, takesTo: true, toFlag: "next"},
	"drag":    {takes: true, needs: true, takesTo: true}, "scroll": {takes: true, targetFlag: "selector"}, "wait": {takes: true}, "frame": {takes: true},
	"press": {}, "keydown": {}, "keyup": {}, "keyboard type": {}, "keyboard inserttext": {},
	"mouse move": {}, "mouse down": {}, "mouse up": {}, "mouse wheel": {},
	"tab": {}, "tab new": {}, "tab close": {}, "dialog accept": {}, "dialog dismiss": {},
}

// planned is a step with its parameters filled in and its arguments checked.
type planned struct {
	flow.Step
	// command is nil for a wait that is all in its effect, and for a step that names one of the flow's tabs.
	command Command
	target  *wire.Target
	// next is the target of the step after it, or nil.
	next     *wire.Target
	timeout  time.Duration
	expected *flow.Expected
	mayWrite bool
}

// plan checks every step for these values, so that a slip in the last does not leave a job half done.
func (c *Call) plan(ctx context.Context, steps *flow.Flow, values flow.Values) ([]planned, error) {
	var all []planned
	for i, step := range steps.Steps {
		one, err := planStep(step, values)
		if upload, is := one.command.(Upload); is && err == nil {
			_, err = c.filesToUpload(ctx, upload.Paths)
		}
		if err != nil {
			return nil, fault.New(fault.CodeOf(err), "Step %d: %s", i+1, steps.Hider(values).Replace(err.Error()))
		}
		one.mayWrite = steps.MayWrite(i)
		if i > 0 {
			all[i-1].next = one.target
		}
		all = append(all, one)
	}
	return all, nil
}

func planStep(step flow.Step, values flow.Values) (planned, error) {
	where, known := flowSteps[step.Do]
	if !known {
		nearest := fault.Nearest(step.Do, slices.Sorted(maps.Keys(flowSteps)))
		return planned{}, fault.New(fault.BadInput, `"do" is %.40q, which a flow cannot do. Did you mean %q?`, step.Do, nearest)
	}
	if err := where.check(step); err != nil {
		return planned{}, err
	}
	target, badTarget := values.Target(step.Target)
	to, badTo := values.Target(step.To)
	expected, badEffect := values.Expect(step)
	args, badArgs := argsOf(step, values)
	one := planned{Step: step, target: target, expected: expected}
	flags, badFlags := one.flagsOf(values)
	if err := cmp.Or(badTarget, badTo, badEffect, badArgs, badFlags); err != nil {
		return one, err
	}
	switch {
	case step.Tab > 0 || step.Do == "wait" && target == nil && len(args)+len(flags) == 0 && expected.Confirms():
		return one, nil
	case step.Do == "form":
		target.GetDescribed().Field = true
		one.command = Fill(target, args[0])
		return one, nil
	}
	// The words only hold the targets' places, and all else follows "--", so no value is read as a flag or a selector.
	bound := map[string]*wire.Target{"{{to}}": to, "{{target}}": target}
	for _, word := range []string{"{{to}}", "{{target}}"} {
		flag := map[string]string{"{{to}}": where.toFlag, "{{target}}": where.targetFlag}[word]
		if bound[word] != nil && flag != "" {
			flags = append(flags, "--"+flag+"="+word)
		} else if bound[word] != nil {
			args = append([]string{word}, args...)
		}
	}
	line, err := Split(slices.Concat(strings.Fields(step.Do), flags, []string{"--"}, args))
	if err != nil {
		return one, err
	}
	line.Bound = bound
	one.command, err = line.Entry.Parse(line.Line)
	return one, err
}

func (s slot) check(step flow.Step) error {
	problem := ""
	switch typed, _ := argv.ParseTarget(strings.Join(step.Args, " ")); {
	case step.Do == "download" && step.Target == nil && step.TakesURL() && step.To == nil && step.Tab == 0:
		return nil
	case step.Target == nil && s.needs:
		problem = `needs a "target"`
	case step.Target != nil && !s.takes:
		problem = `takes no "target"`
	case step.To != nil && !s.takesTo:
		problem = `takes no "to"`
	case step.Do == "drag" && len(step.Args) > 0:
		problem = `takes its destination in "to"`
	case step.Tab != 0 && step.Do != "tab" && step.Do != "tab close":
		problem = `takes no "tab"`
	case step.Tab < 0 || step.Do == "tab" && step.Tab == 0 || (step.Do == "tab" || step.Do == "tab close") && len(step.Args) > 0:
		problem = `takes a tab's number, from 1, in "tab"`
	case (step.Do == "form" || step.Do == "open") && len(step.Args) != 1:
		problem = `needs one text in "args"`
	case s.takes && s.targetFlag == "" && step.Target == nil && (typed.GetRef() != 0 || slices.ContainsFunc(step.Args, flow.HasHole)):
		problem = `takes no ref and no parameter as a selector. Give it a "target"`
	default:
		return nil
	}
	return fault.New(fault.BadInput, "`%s` %s.", step.Do, problem)
}

func argsOf(step flow.Step, values flow.Values) (args []string, err error) {
	for i, template := range step.Args {
		fill, loads := values.Text, i == 0 && step.TakesURL()
		if loads {
			fill = values.URL
		}
		arg, err := fill(template)
		if err == nil && loads {
			arg, err = pageAddress(arg)
		}
		if err == nil && strings.TrimSpace(arg) == "" && flow.HasHole(template) && (loads || step.Do == "select" || step.Do == "press") {
			err = fault.New(fault.BadInput, "%s is empty, and `%s` needs it.", template, step.Do)
		}
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return args, nil
}

// flagsOf takes out the step's timeout, and refuses any flag that is not the command's own.
func (p *planned) flagsOf(values flow.Values) (flags []string, err error) {
	for _, template := range p.Flags {
		name, value, hasValue := strings.Cut(template, "=")
		if name == "--timeout" {
			ms, err := argv.WholeNumber(name, value, 1, longestWaitMs)
			if p.timeout = time.Duration(ms) * time.Millisecond; err != nil {
				return nil, err
			}
			continue
		}
		own := grammar.Find(p.Do).Flags
		at := slices.IndexFunc(own, func(flag argv.Flag) bool { return "--"+flag.Name == name })
		switch {
		case at < 0 || name == "--stdin" || name == "--fn":
			return nil, fault.New(fault.BadInput, "`%s` has no flag %.40s in a flow.", p.Do, name)
		case !hasValue && own[at].Value != "":
			return nil, fault.New(fault.BadInput, "%s needs its value after =.", name)
		case (own[at].Value == "TARGET" || strings.Contains(own[at].Value, "CSS")) && flow.HasHole(value):
			return nil, fault.New(fault.BadInput, `%s takes a selector, in which no parameter can stand.`, name)
		case !hasValue:
			value = "true"
		}
		if value, err = values.Text(value); err != nil {
			return nil, err
		}
		flags = append(flags, fmt.Sprintf("%s=%s", name, value))
	}
	return flags, nil
}
