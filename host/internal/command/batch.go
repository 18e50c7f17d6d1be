package command

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

const (
	maxBatch = 200
	// A batch may use this many budgets, and no command in it gets less than the least share.
	batchBudgets = 2
	leastShare   = 600
)

var batchCommands = []*Command{{
	Name: "batch", Usage: "[COMMAND...]", Run: batch,
	Summary: "run quoted commands in order; with none, a JSON array of argument arrays from stdin",
	Stdin:   func(in *Invocation) bool { return len(in.Args) == 0 },
	Flags: []Flag{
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

// batchFailure has the output of every command for its message, and keeps apart what must survive a cut of that.
type batchFailure struct {
	error
	first string
	saved []File
}

func (f batchFailure) Unwrap() error { return f.error }

func batch(ctx context.Context, c *Call) (*Output, error) {
	steps, err := c.batchSteps()
	if err != nil {
		return nil, err
	}
	output := &Output{}
	var entries []batchEntry
	var texts []string
	var failures []error
	left := c.budget * batchBudgets
	for i, step := range steps {
		wire.Report(ctx, "%d/%d %s", i+1, len(steps), step.Command.Name)
		entry := batchEntry{Index: &i}
		if !c.On("omit-command") {
			entry.Command, entry.Index = step.echo(), nil
		}
		result, err := c.runWithin(ctx, step, min(c.budget, max(left, leastShare)))
		if err == nil {
			entry.Success, entry.Result = true, result.Data
			texts, c.tab, left = append(texts, result.Text), result.Tab, left-weigh(result.Text)
			output.Images = append(output.Images, result.Images...)
			output.Listed = append(output.Listed, result.Files...)
		} else {
			entry.Error, entry.Code = new(err.Error()), fault.CodeOf(err)
			failure := fault.New(entry.Code, "✗ %s (command %d): %v", step.Command.Name, i+1, err)
			texts, failures, left = append(texts, failure.Error()), append(failures, failure), left-weigh(failure.Error())
		}
		entries = append(entries, entry)
		// After a step that may or may not have happened, nothing can be built on it.
		if err != nil && (c.On("bail") || ctx.Err() != nil || fault.Is(err, fault.OutcomeUnknown, fault.NoBrowser)) {
			break
		}
	}
	if skipped := len(steps) - len(entries); skipped > 0 {
		texts = append(texts, "Not run: the last "+plural(skipped, "command")+".")
	}
	output.Text = strings.Join(texts, "\n\n")
	if c.On("json") {
		output.Text = encode(entries)
	}
	if len(failures) > 0 {
		return nil, batchFailure{fault.New(fault.CodeOf(failures[0]), "%s", output.Text), failures[0].Error(), output.Listed}
	}
	return output, nil
}

// runWithin runs one command of a batch, which inherits the batch's global flags.
func (c *Call) runWithin(ctx context.Context, step *Invocation, budget int) (*Result, error) {
	step.Default("max-output", fmt.Sprint(budget))
	for _, name := range []string{"timeout", "json", "overwrite"} {
		if c.Has(name) {
			step.Default(name, c.Flag(name))
		}
	}
	return (&Call{Invocation: step, Env: c.Env, job: c.job, name: c.name}).run(ctx)
}

// batchSteps parses every command before any runs, so that a slip in the last does not leave a job half done.
func (c *Call) batchSteps() ([]*Invocation, error) {
	var argvs [][]string
	if len(c.Args) == 0 && (json.Unmarshal([]byte(strings.TrimPrefix(c.Stdin, "\ufeff")), &argvs) != nil || len(argvs) == 0) {
		return nil, fault.New(fault.BadInput, "`batch` needs quoted commands, or on stdin a JSON array of arrays of strings, such as [[\"open\",\"example.com\"],[\"wait\",\"500\"]].")
	}
	for _, line := range c.Args {
		words, err := splitLine(line)
		if err != nil {
			return nil, err
		}
		argvs = append(argvs, words)
	}
	if len(argvs) > maxBatch {
		return nil, fault.New(fault.TooLarge, "A batch holds at most %d commands, not %d. Split it.", maxBatch, len(argvs))
	}
	var steps []*Invocation
	for i, argv := range argvs {
		step, err := Parse(argv)
		switch {
		case err != nil:
		case len(argv) == 0:
			err = fault.New(fault.BadInput, "It is empty.")
		case step.Command == c.Command || step.ReadsStdin():
			err = fault.New(fault.BadInput, "A batch cannot hold `batch`, or a command that reads stdin.")
		case step.Has("json") && !c.On("json"):
			err = fault.New(fault.BadInput, "Give --json to the batch itself.")
		}
		if err != nil {
			return nil, fault.New(fault.CodeOf(err), "Nothing was run. Command %d: %v", i+1, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// echo is the command line without the text that it enters, which may be a secret.
func (in *Invocation) echo() []string {
	shown := map[string]int{"fill": 1, "type": 1, "form": 0, "keyboard type": 0, "keyboard inserttext": 0, "dialog accept": 0,
		"set headers": 0, "set credentials": 0, "cookies set": 1, "storage local set": 1, "storage session set": 1}
	count, entersText := shown[in.Command.Name]
	if in.Command.Name == "find" {
		if _, rest, err := locator(in); err == nil && len(rest) > 1 {
			count, entersText = len(in.Args)-len(rest)+1, true
		}
	}
	if !entersText || len(in.Args) <= count {
		return in.Argv
	}
	return append(append(strings.Fields(in.Command.Name), in.Args[:count]...), "[hidden]")
}
