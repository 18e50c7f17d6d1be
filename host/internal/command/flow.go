package command

import (
	"context"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/flow"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
	"tabwire/host/internal/text"
)

var flowCommands = []*Entry{
	{Name: "flow start", Summary: "record this session's steps from here on", Parse: always(startFlow{})},
	{
		Name: "flow save", Usage: "PATH", Summary: "write the steps that succeeded as a file; a secret becomes a parameter", Parse: parseSaveFlow, SecretFrom: fromArgument(0),
		Flags: []argv.Flag{{Name: "param", Value: "NAME=VALUE", Repeats: true, Help: "turn this typed value into a parameter; may be repeated"}},
	},
	{
		Name: "flow run", Usage: "PATH [NAME=VALUE...]", Summary: "replay a flow, up to the first step that differs", Parse: parseRunFlow, SavesIfCancelled: true, SecretFrom: fromArgument(1),
		Flags: []argv.Flag{
			{Name: "each", Value: "ROWS.csv", Help: "once for each row, whose header names the parameters; the same command goes on after a stop"},
			{Name: "retry", Value: "ROWS", Help: "with --each: run these rows, such as 3,7, although they have written before"},
			{Name: "skip", Value: "ROWS", Help: "with --each: leave these rows out, from now on"},
		},
	},
}

type startFlow struct{}

func (startFlow) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Browser.Look(ctx, &wire.Act{Step: &wire.Act_ListTabs{ListTabs: &wire.ListTabsStep{}}})
	if err != nil {
		return nil, err
	}
	recording, dropped := c.job.recordings.Start(c.Session, c.options.Session)
	recording.Add(flow.Taken{}, acted)
	output := &Output{Text: "✓ Recording. Do the job once, then use `flow save PATH --param NAME=VALUE`.", Data: object{"recording": true}}
	if dropped > 0 {
		output.Footer = fmt.Sprintf("The last recording, of %s, is dropped.", text.Plural(dropped, "step"))
	}
	return output, nil
}

type saveFlow struct {
	path   string
	params []flow.Pair
}

func parseSaveFlow(in *argv.Line) (Command, error) {
	if strings.TrimSpace(in.Arg(0)) == "" {
		return nil, in.UsageError("needs a path")
	}
	params, err := flow.ParsePairs(in.Flags("param"))
	return saveFlow{in.Arg(0), params}, err
}

func (s saveFlow) Run(ctx context.Context, c *Call) (Result, error) {
	recording := c.job.recordings.Of(c.Session, c.options.Session)
	if recording == nil {
		return nil, fault.New(fault.BadInput, "This session is not recording. Use `flow start`, do the job, and save it then. A recording ends when the browser does.")
	}
	composed, err := recording.Compose(s.params)
	if err != nil {
		return nil, err
	}
	to, err := c.destination(ctx, s.path, files.Output{Kind: "Flow", Suffixes: []string{".json", ".flow"}})
	if err != nil {
		return nil, err
	}
	file, err := c.store.Save(ctx, to, "Flow", "flow.json", composed.Encode())
	return savedFlow{saved{file: file}, composed}, err
}

type savedFlow struct {
	saved
	flow *flow.Composed
}

func (s savedFlow) Output() *Output {
	output, steps := s.saved.Output(), s.flow.Steps
	output.Text = "The flow has " + text.Plural(len(steps), "step") + "."
	if steps[0].Note != "" {
		output.Text += " The first opens the page on which the recording began."
	}
	var notes []string
	for i, name := range s.flow.Names() {
		kind := "Parameter"
		if i >= len(s.flow.Params) {
			kind = "Secret parameter, not written:"
		}
		notes = append(notes, fmt.Sprintf("%s %s, in %s.", kind, name, numbered("step", s.flow.Uses[name])))
	}
	if len(s.flow.ByPosition) > 0 {
		notes = append(notes, fmt.Sprintf("⚠ In %s, only its place tells the target from its look-alikes.", numbered("step", s.flow.ByPosition)))
	}
	if len(s.flow.LeftOut) > 0 {
		notes = append(notes, "⚠ Left out: "+strings.Join(s.flow.LeftOut, "; ")+".")
		output.Data["leftOut"] = s.flow.LeftOut
	}
	output.Footer = wording.Lines(notes...)
	output.Data["steps"], output.Data["params"], output.Data["secrets"] = len(steps), append([]string{}, s.flow.Params...), append([]string{}, s.flow.Secrets...)
	return output
}

// numbered lists things by number, as in "step 2" and "steps 2, 5".
func numbered(noun string, numbers []int) string {
	if len(numbers) > 1 {
		noun += "s"
	}
	return noun + " " + wording.Numbers(numbers)
}
