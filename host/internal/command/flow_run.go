package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/flow"
	"tabwire/host/internal/command/snapshot"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

type runFlow struct {
	path  string
	pairs []flow.Pair
	// table is the path of the rows, or empty. retry and skip count its rows from 1.
	table       string
	retry, skip []int
}

func parseRunFlow(in *argv.Line) (Command, error) {
	if in.Has("each") && in.Flag("each") == "" || !in.Has("each") && (in.Has("retry") || in.Has("skip")) {
		return nil, in.UsageError("needs a file after --each, and takes --retry and --skip only with it")
	}
	pairs, badPairs := flow.ParsePairs(in.Args[1:])
	retry, badRetry := rowNumbers(in, "retry")
	skip, badSkip := rowNumbers(in, "skip")
	return runFlow{in.Arg(0), pairs, in.Flag("each"), retry, skip}, cmp.Or(badPairs, badRetry, badSkip)
}

// notRun is the error of a flow that was refused before its first step.
func notRun(path string, err error) error {
	return fault.New(fault.CodeOf(err), "Nothing was run. %s: %v", path, err)
}

func (r runFlow) Run(ctx context.Context, c *Call) (Result, error) {
	file, content, err := c.readTyped(ctx, r.path)
	if err != nil {
		return nil, err
	}
	steps, err := flow.Decode(content)
	if err != nil {
		return nil, notRun(file.Path, err)
	}
	values, missing, err := steps.Bind(r.pairs)
	switch {
	case err != nil:
		return nil, notRun(file.Path, err)
	case r.table != "":
		return r.runEach(ctx, c, file.Path, steps, values, missing)
	case len(missing) > 0:
		return nil, notRun(file.Path, fault.New(fault.BadInput, "It needs %s=VALUE.", strings.Join(missing, "=VALUE, ")))
	}
	planned, err := c.plan(ctx, steps, values)
	if err != nil {
		return nil, notRun(file.Path, err)
	}
	player := &player{Call: c, beforeWrite: func() error { return nil }}
	stopped := player.play(ctx, planned, "")
	hider := steps.Hider(values)
	output := &Output{Page: hider.Replace(wording.Lines(player.lines...)), Files: player.saved, Data: object{}}
	if stopped == nil {
		player.finish(output, planned, hider)
	} else {
		c.reportStop(ctx, output, "Stopped", stopped, planned, hider)
		if player.wroteAt > 0 {
			output.Footer = fmt.Sprintf("Step %d may have changed something already. Look before you run the flow again.", player.wroteAt)
		}
	}
	output.Data["steps"], output.Data["done"] = len(planned), len(player.lines)
	c.hideInTab(output, hider)
	return output, nil
}

// finish words a run that reached its end. A collection at the end is its result.
func (p *player) finish(output *Output, steps []planned, hider *strings.Replacer) {
	ran := "Ran " + text.Plural(len(steps), "step") + " as recorded"
	output.Text = "✓ " + ran + "."
	unconfirmed, incomplete := p.unconfirmed, p.incomplete
	if len(unconfirmed) > 0 {
		output.Data["confirmed"] = false
	}
	if slices.Contains(incomplete, len(steps)) { // its own sentence follows
		output.Text, incomplete = ran+".", incomplete[:len(incomplete)-1]
		unconfirmed = slices.DeleteFunc(slices.Clone(unconfirmed), func(step int) bool { return step == len(steps) })
	}
	var warnings []string
	if len(unconfirmed) > 0 {
		warnings = append(warnings, fmt.Sprintf("⚠ Unconfirmed: %s, but the effect of %s was not seen.", ran, numbered("step", unconfirmed)))
	}
	if len(incomplete) > 0 {
		warnings = append(warnings, fmt.Sprintf("⚠ Incomplete: %s, but %s did not collect the whole list.", ran, numbered("step", incomplete)))
	}
	output.Text = cmp.Or(wording.Lines(warnings...), output.Text)
	if steps[len(steps)-1].Do == "collect" {
		maps.Copy(output.Data, p.last.Data)
		output.Page, output.Footer = hider.Replace(p.last.Page), hider.Replace(p.last.Footer)
		output.Text = wording.Lines(output.Text, p.last.sentence())
		output.Files, output.Listed = output.Files[:len(output.Files)-len(p.last.Listed)], p.last.Listed
	}
	if len(p.incomplete) > 0 {
		output.Data["complete"] = false
	}
}

// reportStop makes the output a failure that says why the run stopped, with the page as it is now.
func (c *Call) reportStop(ctx context.Context, output *Output, lead string, stopped *stop, steps []planned, hider *strings.Replacer) {
	step := steps[stopped.step-1]
	what := hider.Replace(strings.TrimSpace(step.Do + " " + step.target.GetGiven()))
	why := hider.Replace(stopped.err.Error())
	output.Text = fmt.Sprintf("%s at step %d of %d.", lead, stopped.step, len(steps))
	report := fmt.Sprintf("%d. ✗ %s: %s", stopped.step, what, why)
	if strings.HasPrefix(why, step.target.GetGiven()+" ") {
		report = fmt.Sprintf("%d. ✗ %s %s", stopped.step, step.Do, why)
	}
	output.Failure = &wire.Fault{Code: string(fault.CodeOf(stopped.err)), Message: output.Text + "\n" + report}
	output.Page = wording.Lines(c.withinBudget(output.Page, 3), report)
	output.Fitted, output.Data["step"] = true, stopped.step
	if stopped.blocked || ctx.Err() != nil || fault.Is(stopped.err, fault.NeedsApproval, fault.Denied, fault.NoBrowser) {
		return
	}
	look := c.child(c.options)
	nodes, _, err := look.takeSnapshot(ctx, snapshot.Shape{Interactive: true})
	if err != nil {
		output.Page = wording.Lines(output.Page, "There is no snapshot: "+hider.Replace(err.Error()))
		return
	}
	lines := nodes.Lines()
	if c.budget > 0 {
		lines, _ = snapshot.Fit(nodes, lines, c.budget*2/3)
	}
	if left := len(nodes) - len(lines); left > 0 {
		lines = append(lines, fmt.Sprintf("… and about %d more lines, which `snapshot` shows.", left))
	}
	tree := hider.Replace(wording.Lines(lines...))
	c.tab, output.Data["snapshot"] = look.tab, tree
	output.Page = wording.Lines(output.Page, "The page now, at "+hider.Replace(wording.URL(c.tab.GetUrl()))+":", tree)
}

// withinBudget holds a text to a part of the budget, and says where the whole is.
func (c *Call) withinBudget(text string, parts int) string {
	if c.budget == 0 || c.options.JSON || budget.Weigh(text) <= c.budget/parts {
		return text
	}
	head := budget.Head(text, c.budget/parts)
	path, err := c.store.Spill("output.txt", []byte(text))
	if err != nil {
		return head + "…" // a full disk must not hide the stop
	}
	return wording.Lines(head, budget.Spilled(len([]rune(head)), len([]rune(text)), path))
}

// hideInTab ends an output with where the tab is, which may hold a secret that only the flow knows for one.
func (c *Call) hideInTab(output *Output, hider *strings.Replacer) {
	if c.tab != nil {
		c.tab.Url, c.tab.Title = hider.Replace(c.tab.GetUrl()), hider.Replace(c.tab.GetTitle())
		output.Data["url"] = c.tab.GetUrl()
	}
	if output.Failure != nil {
		output.Footer = wording.Lines(output.Footer, mustHeed[fault.CodeOf(output.Failure)])
		output.Entries = envelope{Data: output.Data, Error: &output.Failure.Message, Code: fault.CodeOf(output.Failure)}
	}
}
