package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

const (
	maxBatch = 200
	// A batch may use this many budgets, and no command in it gets less than the least share.
	batchBudgets = 2
	leastShare   = 600
)

var batchCommands = []*Entry{{
	Name: "batch", Usage: "[COMMAND...]", Parse: parseBatch, StartsJob: true, RunsOthers: true,
	Summary: "run quoted commands in order; with none, a JSON array of argument arrays from stdin",
	Stdin:   func(in *argv.Line) bool { return len(in.Args) == 0 },
	Flags: []argv.Flag{
		{Name: "bail", Help: "stop at the first failure"},
		{Name: "omit-command", Help: "under --json, give each command's index in place of its words"},
	},
}}

type batchEntry struct {
	Command []string   `json:"command,omitempty"`
	Index   *int       `json:"index,omitempty"`
	Success bool       `json:"success"`
	Result  any        `json:"result"`
	Error   *string    `json:"error"`
	Code    fault.Code `json:"code,omitempty"`
}

type batch struct {
	commands          [][]string
	bail, omitCommand bool
}

func parseBatch(in *argv.Line) (Command, error) {
	var commands [][]string
	if len(in.Args) == 0 && (json.Unmarshal([]byte(strings.TrimPrefix(in.Stdin, "\ufeff")), &commands) != nil || len(commands) == 0) {
		return nil, fault.New(fault.BadInput, "`batch` needs quoted commands, or on stdin a JSON array of arrays of strings, such as [[\"open\",\"example.com\"],[\"wait\",\"500\"]].")
	}
	for _, line := range in.Args {
		words, err := argv.Split(line)
		if err != nil {
			return nil, err
		}
		commands = append(commands, words)
	}
	if len(commands) > maxBatch {
		return nil, fault.New(fault.TooLarge, "A batch holds at most %d commands, not %d. Split it.", maxBatch, len(commands))
	}

	return batch{commands, in.On("bail"), in.On("omit-command")}, nil
}

// splitAll checks every line before any runs, so that a slip in the last does not leave a job half done.
func (b batch) splitAll(asJSON bool) ([]*Invocation, error) {
	var steps []*Invocation
	for i, words := range b.commands {
		step, err := Split(words)
		switch {
		case err != nil:
		case len(words) == 0:
			err = fault.New(fault.BadInput, "It is empty.")
		case step.Entry.RunsOthers || step.ReadsStdin():
			err = fault.New(fault.BadInput, "A batch cannot hold `batch`, or a command that reads stdin.")
		case step.Has("json") && !asJSON:
			err = fault.New(fault.BadInput, "Give --json to the batch itself.")
		}
		if err != nil {
			return nil, fault.New(fault.CodeOf(err), "Nothing was run. Command %d: %v", i+1, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (b batch) Run(ctx context.Context, c *Call) (Result, error) {
	steps, err := b.splitAll(c.options.JSON)
	if err != nil {
		return nil, err
	}
	output := &Output{}
	var entries []batchEntry
	told := transcript{mark: c.Mark}
	left := c.budget * batchBudgets
	for i, step := range steps {
		wire.Report(ctx, "%d/%d %s", i+1, len(steps), step.Entry.Name)
		entry := batchEntry{Index: &i}
		if !b.omitCommand {
			entry.Command, entry.Index = step.echo(), nil
		}
		shown, err := c.runWithin(ctx, step, min(c.budget, max(left, leastShare)))
		if err == nil && shown.failure != nil {
			entry.Result, output.Listed = shown.data, append(output.Listed, shown.files...)
			err = &wire.Fault{Code: shown.failure.GetCode(), Message: shown.text}
		}
		if err == nil {
			entry.Success, entry.Result = true, shown.data
			told.add(shown.text, shown.report)
			left -= budget.Weigh(shown.text)
			output.Images = append(output.Images, shown.images...)
			output.Listed = append(output.Listed, shown.files...)
		} else {
			entry.Error, entry.Code = new(err.Error()), fault.CodeOf(err)
			failure := fault.From(fmt.Errorf("✗ %s (command %d): %w", step.Entry.Name, i+1, err))
			told.add(failure.GetMessage(), nil)
			output.Failure, left = cmp.Or(output.Failure, failure), left-budget.Weigh(failure.GetMessage())
		}
		entries = append(entries, entry)
		// After a step that may or may not have happened, nothing can be built on it.
		if err != nil && (b.bail || ctx.Err() != nil || fault.Is(err, fault.OutcomeUnknown, fault.NoBrowser)) {
			break
		}
	}
	if skipped := len(steps) - len(entries); skipped > 0 {
		told.add("Not run: the last "+text.Plural(skipped, "command")+".", nil)
	}
	output.Text, output.Entries = strings.Join(told.texts, "\n\n"), entries
	return output, nil
}

// transcript is the text of a batch. Reports in a row from one origin share a mark, which takes more tokens than most of them.
type transcript struct {
	mark  func(url, text string) string
	texts []string
	// last is what the last text marks, if that is a report.
	last *report
}

func (t *transcript) add(shown string, next *report) {
	if t.last == nil || next == nil || text.Origin(t.last.source) != text.Origin(next.source) {
		t.texts, t.last = append(t.texts, shown), next
		return
	}
	t.last = &report{next.source, t.last.lines + "\n\n" + next.lines}
	t.texts[len(t.texts)-1] = t.mark(t.last.source, t.last.lines)
}

// runWithin runs one command of a batch, which inherits the batch's options.
func (c *Call) runWithin(ctx context.Context, step *Invocation, share int) (*rendered, error) {
	options := c.options
	options.Budget, options.Unmarked = &share, !c.marksText()
	command, err := step.parse(&options)
	if err != nil {
		return nil, err
	}
	call := c.child(options)
	shown, err := call.execute(ctx, command)
	if err == nil {
		c.tab = call.tab
	}
	return shown, err
}
