package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/flow"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

const (
	// effectWait is how long a step's effect may come after the step has ended.
	effectWait = 5 * time.Second
	// glance is a wait that looks only once.
	glance = time.Millisecond
)

// player runs a flow's steps once.
type player struct {
	*Call
	// beforeWrite is called before the first step that may write. If it fails, the step is not sent.
	beforeWrite func() error

	trail flow.Trail
	// opened are the tabs that the steps made.
	opened []string
	// fields are those that the last steps set, one after another.
	fields []*wire.Target

	lines []string
	saved []artifact.File
	// unconfirmed are the steps, from 1, whose effect was not seen. wroteAt is the first that may have written.
	unconfirmed []int
	wroteAt     int
	// incomplete are the steps that collected less than their whole list.
	incomplete []int
	// last is the output of the last step.
	last *Output
}

// stop is the step at which a run ended, from 1, and why.
type stop struct {
	step int
	err  error
	// blocked says that a dialog is open, so that the page cannot be looked at.
	blocked bool
}

func (p *player) play(ctx context.Context, steps []planned, progress string) *stop {
	for i, step := range steps {
		wire.Report(ctx, "%sstep %d/%d %s", progress, i+1, len(steps), step.Do)
		call := p.child(p.options)
		call.witnessed, call.options.Timeout = true, max(step.timeout, p.options.Timeout)
		if p.wroteAt == 0 && step.mayWrite {
			if err := p.beforeWrite(); err != nil {
				return &stop{step: i + 1, err: err}
			}
		}
		var outcome flow.Outcome
		err := p.playStep(ctx, call, step, &outcome)
		wrote := len(outcome.Witness.GetSent()) > 0 && step.Do != "collect"
		if p.wroteAt == 0 && (wrote || step.mayWrite && !wasHeldBack(step, call, outcome, err)) {
			if p.wroteAt = i + 1; !step.mayWrite {
				err = cmp.Or(err, p.beforeWrite())
			}
		}
		if err == nil && step.Do == "form" {
			err = p.recheck(ctx, call, step, outcome, i+1 == len(steps) || steps[i+1].Do != "form")
		}
		if p.tab = cmp.Or(call.tab, p.tab); err != nil {
			return &stop{i + 1, err, outcome.Changes.GetDialog() != nil}
		}
		if outcome.Unconfirmed {
			p.unconfirmed = append(p.unconfirmed, i+1)
		}
	}
	return nil
}

// wasHeldBack reports whether a step is known to have ended before it could change anything.
func wasHeldBack(step planned, call *Call, outcome flow.Outcome, err error) bool {
	if len(call.sent) > 0 {
		return len(outcome.Changes.GetInvalid()) > 0
	}
	if refusal, is := errors.AsType[*wire.Fault](err); is && refusal.GetRequest() != "" {
		return true // the gate asked before any input
	}
	// These can fail so after some of their input has arrived.
	inStages := slices.Contains([]string{"drag", "select", "form", "fill", "type"}, step.Do)
	return fault.Is(err, fault.Ambiguous, fault.DialogOpen) || fault.Is(err, fault.NotFound) && !inStages ||
		fault.Is(err, fault.NotActionable) && (step.Do == "click" || step.Do == "dblclick")
}

func (p *player) playStep(ctx context.Context, call *Call, step planned, outcome *flow.Outcome) error {
	followed := 0
	follow := func() {
		for ; followed < len(call.sent); followed++ {
			p.trail.Follow(outcome, call.sent[followed].acted)
		}
	}
	command, err := p.commandFor(step)
	if err != nil {
		return err
	}
	result, err := command.Run(ctx, call)
	if follow(); err != nil {
		return err
	}
	for _, tab := range outcome.Changes.GetOpened() {
		p.opened = append(p.opened, tab.GetId())
	}
	if step.Do == "tab new" {
		p.opened = append(p.opened, call.tab.GetId())
	}
	if p.last = result.Output(); p.last.Failure != nil {
		return &wire.Fault{Code: p.last.Failure.GetCode(), Message: wording.Lines(p.last.sentence(), p.last.Page, p.last.Footer)}
	}
	await := func(wait *wire.WaitStep, patience time.Duration) error {
		defer follow()
		if patience == glance {
			defer func(usual time.Duration) { call.options.Timeout = usual }(call.options.Timeout)
			call.options.Timeout = glance
		}
		_, err := call.Look(ctx, &wire.Act{Step: &wire.Act_Wait{Wait: wait}, TimeoutMs: uint32(patience.Milliseconds())})
		return err
	}
	if err := judge(step, outcome, await); err != nil {
		happened := summarise(call.changes, false).text(call.tab)
		return fault.New(fault.CodeOf(err), "%s", wording.Lines(err.Error(), happened))
	}
	if step.Do == "collect" {
		outcome.Unconfirmed = p.last.Data["confirmed"] == false
		if p.last.Data["complete"] == false {
			p.incomplete = append(p.incomplete, len(p.lines)+1)
		}
	}
	p.saved = slices.Concat(p.saved, p.last.Files, p.last.Listed)
	p.lines = append(p.lines, lineOf(len(p.lines)+1, step, p.last, *outcome))
	return nil
}

func (p *player) commandFor(step planned) (Command, error) {
	switch id := p.trail.Tab(step.Tab); {
	case step.command != nil:
		return step.command, nil
	case step.Do == "wait":
		return action{act: &wire.Act{Step: &wire.Act_Get{Get: &wire.GetStep{}}}, did: "Waited for the page", onlyLooks: true}, nil
	case id == "":
		return nil, fault.New(fault.NotFound, "The flow has not met a tab number %d.", step.Tab)
	case step.Do == "tab":
		return SwitchTab{id}, nil
	default:
		return closeTab{id}, nil
	}
}

// judge holds a step's outcome against its recorded effect. await waits, and adds what came meanwhile to the outcome.
func judge(step planned, outcome *flow.Outcome, await func(*wire.WaitStep, time.Duration) error) error {
	differs := func(how string) error {
		if how == "" {
			return nil
		}
		return fault.New(fault.ChangedLayout, "%s", how)
	}
	if step.Do == "collect" {
		return nil // it reports on itself
	}
	if outcome.Unanswered() && outcome.Changes.GetDialog() == nil {
		err := await(&wire.WaitStep{Until: &wire.WaitStep_Load{Load: "networkidle"}}, 0)
		if err != nil && !fault.Is(err, fault.Timeout) {
			return err
		}
		if outcome.Unanswered() && !step.expected.Confirms() {
			return fault.New(fault.OutcomeUnknown, "A request that it sent has no answer.")
		}
		outcome.Unconfirmed = outcome.Unanswered()
	}
	if err := differs(step.expected.Refuted(*outcome)); err != nil {
		return err
	}
	if outcome.Unconfirmed && len(outcome.Changes.GetWrites()) == 0 && step.Do == "click" && step.Effect.URL == "" && !step.expected.IsShown(*outcome) {
		if outcome.Unconfirmed = !comesLate(step, *outcome, await); outcome.Unconfirmed && !step.Effect.Unconfirmed {
			return differs(cmp.Or(outcome.Note, "Its effect was not seen."))
		}
	}
	patience := effectWait
	// To give up on a write too early would leave its outcome unknown.
	if step.Do == "wait" || len(outcome.Witness.GetSent()) > 0 {
		patience = 0 // a wait's own
	}
	for _, awaited := range step.expected.Pending(*outcome) {
		if err := await(awaited.Wait, patience); fault.Is(err, fault.Timeout, fault.DialogOpen) {
			return differs(awaited.Otherwise)
		} else if err != nil {
			return err
		}
	}
	outcome.Unconfirmed = outcome.Unconfirmed && !step.expected.Confirms()
	return differs(cmp.Or(step.expected.Refuted(*outcome), step.expected.Missing(*outcome)))
}

// comesLate waits for a page that acts after a timer. Only what was not there yet, and then comes, is a sign of that.
func comesLate(step planned, outcome flow.Outcome, await func(*wire.WaitStep, time.Duration) error) bool {
	signs := []*wire.Target{step.next}
	for _, awaited := range step.expected.Pending(outcome) {
		signs = append(signs, awaited.Wait.GetTarget())
	}
	for _, sign := range signs {
		until := &wire.WaitStep_Target{Target: sign}
		if sign != nil && await(&wire.WaitStep{Until: until, State: "hidden"}, glance) == nil {
			return await(&wire.WaitStep{Until: until, State: "visible"}, effectWait) == nil
		}
	}
	return false
}

// recheck ends a series of fields as `form` does.
func (p *player) recheck(ctx context.Context, call *Call, step planned, outcome flow.Outcome, isLast bool) error {
	fields := append(slices.Clip(p.fields), step.target)
	if p.fields = fields; !isLast {
		return nil
	}
	p.fields = nil
	return call.recheckFields(ctx, fields, outcome.Changes)
}

func lineOf(number int, step planned, output *Output, outcome flow.Outcome) string {
	line, _, _ := strings.Cut(cmp.Or(output.sentence(), output.Page, "✓ "+step.Do), "\n")
	if rest, doubted := strings.CutPrefix(line, "⚠ Unconfirmed: "); doubted && !outcome.Unconfirmed {
		line = "✓ " + strings.TrimSuffix(rest, ". "+outcome.Note) // its effect came afterwards
	}
	if output.Data["complete"] == false {
		line += fmt.Sprint(" ", output.Data["stopped"])
	}
	if step.Do == "open" {
		line = "✓ Opened " + wording.URL(outcome.URL)
	} else if step.Effect.URL != "" {
		line += " → " + wording.URL(outcome.URL)
	}
	return fmt.Sprintf("%d. %s", number, line)
}

// closeOpened closes the tabs that the steps made, and goes back to the first.
func (p *player) closeOpened(ctx context.Context) {
	for _, id := range p.opened {
		_, _ = closeTab{id}.Run(ctx, p.child(p.options)) // the flow may have closed it itself
	}
	if first := p.trail.Tab(1); len(p.opened) > 0 && !slices.Contains(p.opened, first) {
		_, _ = SwitchTab{first}.Run(ctx, p.child(p.options)) // if it has gone, the next step says so
	}
}
