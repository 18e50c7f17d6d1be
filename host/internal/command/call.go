package command

import (
	"cmp"
	"context"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/files"
)

// Call is what a command works with while it runs.
type Call struct {
	Env
	// options.Session is also set where an enclosing batch chose it.
	options Options
	budget  int
	job     *Job
	store   *artifact.Store
	// tab is the current tab after the last step, and changes what each step did.
	tab     *wire.DrivenTab
	changes []*wire.PageChanges
	// reachedPage says that a step was sent, so that an error may quote the page.
	reachedPage bool
	// witnessed keeps each step and its answer in sent, for a flow.
	witnessed bool
	sent      []exchange
}

// child returns a call for one command, in the same session and with the same store of files.
func (c *Call) child(options Options) *Call {
	child := &Call{Env: c.Env, options: options, budget: *cmp.Or(options.Budget, new(budget.Command)), job: c.job, store: c.store}
	if options.Session != "" {
		child.Browser = c.Browser.Within(options.Session)
	} else {
		child.options.Session = c.options.Session
	}
	if options.Unmarked {
		child.Mark = nil
	}
	return child
}

// execute runs a command and renders its result. Every command passes through here, also within a batch.
func (c *Call) execute(ctx context.Context, command Command) (*rendered, error) {
	result, err := c.runRecorded(ctx, command)
	if err != nil {
		return nil, c.markFailure(err)
	}
	return c.render(result.Output())
}

// Act sends one step to the browser. What it changed is added to the command's output.
func (c *Call) Act(ctx context.Context, act *wire.Act) (*wire.Acted, error) {
	return c.send(ctx, act, c.Browser.Act)
}

// Look is Act for a step that changes nothing, so that its outcome is never in doubt.
func (c *Call) Look(ctx context.Context, act *wire.Act) (*wire.Acted, error) {
	return c.send(ctx, act, c.Browser.Look)
}

func (c *Call) send(ctx context.Context, act *wire.Act, how func(context.Context, *wire.Act) (*wire.Acted, error)) (*wire.Acted, error) {
	timeout := cmp.Or(uint32(c.options.Timeout.Milliseconds()), act.GetTimeoutMs())
	c.reachedPage = true
	acted, err := how(ctx, &wire.Act{Step: act.GetStep(), Quiet: act.GetQuiet(), TimeoutMs: timeout, Witnessed: c.witnessed})
	if err != nil {
		return nil, err
	}
	if c.witnessed {
		c.sent = append(c.sent, exchangeOf(act, acted))
	}
	c.tab = acted.GetTab()
	c.changes = append(c.changes, acted.GetChanges())
	return acted, nil
}

// destination plans where a command saves its file. It is nil with no path.
func (c *Call) destination(ctx context.Context, typed string, output files.Output) (*files.Destination, error) {
	output.Overwrite = c.options.Overwrite
	return c.store.Plan(ctx, typed, output)
}
