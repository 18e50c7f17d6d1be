package command

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/flow"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
	"tabwire/host/internal/text"
)

const (
	// spareTime is kept before the call's deadline, so that the deadline falls between two rows.
	spareTime = time.Minute
	// noteTimeout bounds a write to the progress record, which goes on after a call is cancelled.
	noteTimeout = 10 * time.Second
)

// How a row ended.
const (
	rowDone    = "done"
	rowSkipped = "skipped"
	rowFailed  = "failed"
	rowUnknown = "outcome_unknown"
	rowNotRun  = "not_run"
)

type rowReport struct {
	Row    int    `json:"row"`
	Status string `json:"status"`
	// Earlier says that an earlier run left it so.
	Earlier bool `json:"earlier,omitempty"`
	// Step is where it stopped. Doubted says that the effect of a step was not seen, and doubts which.
	Step    int  `json:"step,omitempty"`
	Doubted bool `json:"unconfirmed,omitempty"`
	doubts  []int
	URL     string   `json:"url,omitempty"`
	Files   []string `json:"files,omitempty"`
	// Incomplete says that a step collected less than its whole list.
	Incomplete bool `json:"incomplete,omitempty"`
	// Collected is the result of a collection that ends the flow.
	Collected object `json:"collected,omitempty"`
	label     string
	remark    string
}

func rowNumbers(in *argv.Line, flag string) (rows []int, err error) {
	if !in.Has(flag) {
		return nil, nil
	}
	for word := range strings.SplitSeq(in.Flag(flag), ",") {
		row, err := argv.WholeNumber("Each of --"+flag, word, 1, flow.MaxRows)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// eachRun is a run of a flow over a table.
type eachRun struct {
	*Call
	flow     *flow.Flow
	table    *flow.Table
	progress *flow.Progress
	record   *files.Destination
	// labelled is the parameter whose value names a row in the report, or empty.
	labelled string
}

func (r runFlow) runEach(ctx context.Context, c *Call, flowPath string, steps *flow.Flow, given flow.Values, wanted []string) (Result, error) {
	if len(wanted) == 0 {
		return nil, notRun(flowPath, fault.New(fault.BadInput, "It has no parameter left for the rows to give. Save it with --param NAME=VALUE."))
	}
	file, content, err := c.readTyped(ctx, r.table)
	if err != nil {
		return nil, err
	}
	run := &eachRun{Call: c, flow: steps}
	if run.table, err = flow.ReadTable(content, wanted, given); err != nil {
		return nil, notRun(file.Path, err)
	}
	for i := range run.table.Rows {
		if _, err := run.planRow(ctx, i); err != nil && !slices.Contains(r.skip, i+1) {
			return nil, notRun(fmt.Sprintf("%s, for row %d", flowPath, i+1), err)
		}
	}
	if slices.Contains(steps.Params, wanted[0]) {
		run.labelled = wanted[0]
	}
	path := flow.ProgressPath(flowPath, file.Resolved())
	if _, busy := c.job.busyTables.LoadOrStore(path, true); busy {
		return nil, notRun(file.Path, fault.New(fault.BadInput, "Another run of this flow is going through it. Wait for that to end."))
	}
	defer c.job.busyTables.Delete(path)
	if err := run.readProgress(ctx, path, r.retry, r.skip); err != nil {
		return nil, notRun(path, err)
	}
	return run.run(ctx), nil
}

func (e *eachRun) planRow(ctx context.Context, row int) ([]planned, error) {
	return e.plan(ctx, e.flow.ForRow(row+1), e.table.Rows[row])
}

func (e *eachRun) readProgress(ctx context.Context, path string, retry, skip []int) error {
	file, err := e.Files.Stat(ctx, path)
	var record []byte
	if err == nil && file.Exists() {
		record, err = e.readWhole(ctx, file)
	}
	if err == nil {
		e.progress, err = flow.ReadProgress(record, e.flow, e.table.Rows)
	}
	if err == nil && e.flow.Scrapes() && (e.progress.IsFinished() || len(e.progress.Changed()) > 0) {
		e.progress, err = flow.ReadProgress(nil, e.flow, e.table.Rows)
	}
	if err != nil {
		return err
	}
	for _, row := range slices.Concat(retry, skip) {
		if row > len(e.table.Rows) || slices.Contains(retry, row) && slices.Contains(skip, row) {
			return fault.New(fault.BadInput, "Row %d cannot be given so: there are %s, and each is either retried or skipped.", row, text.Plural(len(e.table.Rows), "row"))
		}
		e.progress.Set(row-1, map[bool]flow.State{true: flow.Fresh, false: flow.Skipped}[slices.Contains(retry, row)])
	}
	if changed := e.progress.Changed(); len(changed) > 0 {
		return fault.New(fault.BadInput, "An earlier run had other values in %s, so a run now might repeat a write. "+
			"Give those to --retry or --skip or, if this is a new job, delete this record.", numbered("row", changed[:min(len(changed), 20)]))
	}
	if e.record, err = e.Files.Plan(ctx, path, files.Output{Kind: "Progress record", Overwrite: true}); err != nil || len(retry)+len(skip) == 0 {
		return err
	}
	return e.saveProgress(ctx)
}

func (e *eachRun) saveProgress(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTimeout)
	defer cancel()
	_, err := e.record.Save(ctx, "", bytes.NewReader(e.progress.Encode()))
	return err
}

// note changes a row's state, unless the record cannot be saved.
func (e *eachRun) note(ctx context.Context, row int, state flow.State) error {
	before := e.progress.State(row)
	if before == state {
		return nil
	}
	e.progress.Set(row, state)
	err := e.saveProgress(ctx)
	if err != nil {
		e.progress.Set(row, before)
	}
	return err
}

func (e *eachRun) run(ctx context.Context) *Output {
	output := &Output{Data: object{}}
	reports := make([]rowReport, len(e.table.Rows))
	var (
		previous *player
		stopped  *stop
		steps    []planned
		last     int
		longest  time.Duration
		halt     error
	)
	for row, values := range e.table.Rows {
		report, state := &reports[row], e.progress.State(row)
		status := map[flow.State]string{flow.Fresh: rowNotRun, flow.Begun: rowUnknown, flow.Done: rowDone, flow.Unconfirmed: rowDone, flow.Skipped: rowSkipped}[state]
		*report = rowReport{Row: row + 1, Status: status, Earlier: state != flow.Fresh, Doubted: state == flow.Unconfirmed, label: values[e.labelled]}
		report.Incomplete = e.progress.IsIncomplete(row)
		if state != flow.Fresh || stopped != nil || halt != nil {
			continue
		}
		if deadline, has := ctx.Deadline(); has && previous != nil && time.Until(deadline) < spareTime+2*longest {
			halt = fault.New(fault.Timeout, "One call has no time for more rows.")
			continue
		}
		if steps, halt = e.planRow(ctx, row); halt != nil {
			continue
		}
		if previous != nil {
			previous.closeOpened(ctx)
		}
		began := time.Now()
		previous, last = &player{Call: e.Call, beforeWrite: func() error { return e.note(ctx, row, flow.Begun) }}, row
		stopped = previous.play(ctx, steps, fmt.Sprintf("row %d/%d, ", row+1, len(reports)))
		halt = e.settle(ctx, report, previous, stopped)
		longest, output.Listed = max(longest, time.Since(began)), append(output.Listed, previous.saved...)
	}
	hider := e.flow.Hider(e.table.Rows[last])
	summary := e.summarise(output, reports)
	if stopped != nil {
		e.reportStop(ctx, output, fmt.Sprintf("Row %d stopped", last+1), stopped, steps, hider)
		output.Text = wording.Lines(output.Text, summary)
		output.Failure.Message = wording.Lines(output.Failure.GetMessage(), summary)
	} else if output.Text = summary; halt != nil {
		output.Text = wording.Lines(halt.Error(), summary)
		output.Failure = &wire.Fault{Code: string(fault.CodeOf(halt)), Message: output.Text}
	} else if !haveAllEnded(reports) {
		output.Failure = &wire.Fault{Code: string(fault.OutcomeUnknown), Message: summary}
	}
	e.hideInTab(output, hider)
	return output
}

func haveAllEnded(reports []rowReport) bool {
	return !slices.ContainsFunc(reports, func(r rowReport) bool { return r.Status != rowDone && r.Status != rowSkipped })
}

// settle notes how a row ended, in the record and in its report.
func (e *eachRun) settle(ctx context.Context, report *rowReport, player *player, stopped *stop) error {
	row := report.Row - 1
	report.URL = e.flow.Hider(e.table.Rows[row]).Replace(e.tab.GetUrl())
	for _, file := range player.saved {
		report.Files = append(report.Files, file.Path)
	}
	switch {
	case stopped == nil:
		report.Status, report.doubts, report.Doubted = rowDone, player.unconfirmed, len(player.unconfirmed) > 0
		if _, collected := player.last.Data["complete"]; collected {
			report.Collected, report.remark = player.last.Data, fmt.Sprintf("collected %v", player.last.Data["count"])
		}
		report.Incomplete = len(player.incomplete) > 0
		e.progress.SetIncomplete(row, report.Incomplete)
		if report.Doubted {
			return e.note(ctx, row, flow.Unconfirmed)
		}
		return e.note(ctx, row, flow.Done)
	case player.wroteAt > 0:
		report.Status, report.Step = rowUnknown, stopped.step
		report.remark = fmt.Sprintf("it stopped at step %d, and step %d may have written", stopped.step, player.wroteAt)
		return nil
	}
	report.Status, report.Step = rowFailed, stopped.step
	if e.note(ctx, row, flow.Fresh) != nil {
		report.Status = rowUnknown // as the next run will take it
	}
	return nil
}

// summarise gives the output a line for each row, and returns the sum of them.
func (e *eachRun) summarise(output *Output, reports []rowReport) string {
	var lines, parts []string
	rows, earlier, unconfirmed, incomplete := map[string][]int{}, 0, 0, 0
	for _, report := range reports {
		lines, rows[report.Status] = append(lines, report.String()), append(rows[report.Status], report.Row)
		if report.Status == rowDone && report.Earlier {
			earlier++
		}
		if report.Doubted {
			unconfirmed++
		}
		if report.Incomplete {
			incomplete++
		}
	}
	parts = append(parts, fmt.Sprintf("%d of %s done", len(rows[rowDone]), text.Plural(len(reports), "row")))
	if earlier > 0 {
		parts[0] += fmt.Sprintf(" (%d by an earlier run)", earlier)
	}
	for _, status := range []string{rowSkipped, rowFailed, rowUnknown, rowNotRun} {
		if count := len(rows[status]); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, strings.ReplaceAll(status, "_", " ")))
		}
	}
	summary, complete := strings.Join(parts, ", ")+".", haveAllEnded(reports) && incomplete == 0
	if incomplete > 0 {
		summary += fmt.Sprintf(" In %d, a list was not collected to its end.", incomplete)
	}
	var advice []string
	switch {
	case unconfirmed > 0:
		summary = fmt.Sprintf("⚠ Unconfirmed: %s In %d, the effect of a step was not seen.", summary, unconfirmed)
		output.Data["confirmed"] = false
	case incomplete > 0:
		summary = "⚠ Incomplete: " + summary
	case complete:
		summary = "✓ " + summary
	}
	if unknown := rows[rowUnknown]; len(unknown) > 0 {
		advice = append(advice, fmt.Sprintf("No later run repeats %s. Look in the app, then add --retry %[2]d if it is not there, or --skip %[2]d if it is.", numbered("row", unknown), unknown[0]))
	}
	if len(rows[rowFailed])+len(rows[rowNotRun]) > 0 {
		advice = append(advice, "The same command goes on with the rows that have written nothing.")
	}
	if len(e.table.Unused) > 0 {
		advice = append(advice, "Columns that are no parameter, and were not used: "+wording.Title(strings.Join(e.table.Unused, ", "))+".")
	}
	output.Page = wording.Lines(lines...)
	output.Footer = wording.Lines(append(advice, "Progress is kept in "+e.record.Path+". Delete it to run every row again.")...)
	output.Data["rows"], output.Data["complete"], output.Data["progress"] = reports, complete, e.record.Path
	return summary
}

func (r rowReport) String() string {
	line := fmt.Sprintf("Row %d", r.Row)
	if r.label != "" {
		line += " " + wording.Quote(text.Clip(text.OneLine(address.ConcealWithin(r.label)), 40))
	}
	switch {
	case r.Earlier && r.Doubted:
		return line + ": ⚠ done by an earlier run, with a step unconfirmed"
	case r.Earlier && r.Incomplete:
		return line + ": ⚠ done by an earlier run, without the whole list"
	case r.Status == rowDone && r.Earlier:
		return line + ": done by an earlier run"
	case r.Status == rowUnknown:
		return line + ": ⚠ outcome unknown: " + cmp.Or(r.remark, "a run stopped after it had begun to write")
	case r.Status == rowFailed:
		return fmt.Sprintf("%s: ✗ failed at step %d, with nothing written", line, r.Step)
	case r.Status != rowDone:
		return line + ": " + strings.ReplaceAll(r.Status, "_", " ")
	case r.Doubted:
		line += ": ⚠ done, with " + numbered("step", r.doubts) + " unconfirmed"
	case r.Incomplete:
		line += ": ⚠ done"
	default:
		line += ": ✓ done"
	}
	if r.remark != "" {
		line += ", " + r.remark
	}
	if r.Incomplete {
		line += ", without the whole list"
	}
	return line + " → " + cmp.Or(strings.Join(r.Files, ", "), wording.URL(r.URL))
}
