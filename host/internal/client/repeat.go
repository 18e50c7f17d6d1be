package client

import (
	"context"
	"errors"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// Reach connects to a host for one try at a call, and returns what to do with the connection afterwards.
type Reach func(ctx context.Context) (host *Client, release func(), err error)

// Call is one call of a tool.
type Call struct {
	Tool      string
	ReadOnly  bool
	Arguments map[string]any
	KeyOrder  []string
}

// Run makes the call. After a lost link it repeats a read once, and never an action that was sent.
func (c Call) Run(ctx context.Context, reach Reach) (*wire.ToolResult, error) {
	for repeated := false; ; repeated = true {
		result, sent, err := c.try(ctx, reach)
		switch {
		case wire.IsSilence(err) && !c.ReadOnly:
			return nil, fault.New(fault.OutcomeUnknown, "%v. %s may or may not have happened; look at the page before you repeat it", err, c.Tool)
		case errors.Is(err, context.Canceled) && sent && !c.ReadOnly:
			return nil, fault.New(fault.Cancelled, "%s was cancelled under way, so it may or may not have happened; look at the page before you repeat it", c.Tool)
		case !errors.Is(err, wire.ErrClosed):
			return result, err
		case sent && !c.ReadOnly:
			return nil, fault.New(fault.OutcomeUnknown,
				"the link to the browser was lost during %s, so it may or may not have happened; look at the page before you repeat it", c.Tool)
		case repeated:
			return nil, fault.New(fault.NoBrowser, "the link to the browser was lost twice during %s; run `tabwire doctor`", c.Tool)
		}
	}
}

func (c Call) try(ctx context.Context, reach Reach) (result *wire.ToolResult, sent bool, err error) {
	host, release, err := reach(ctx)
	if err != nil {
		return nil, false, err
	}
	defer release()
	result, err = host.CallTool(ctx, c.Tool, c.Arguments, c.KeyOrder...)
	return result, !errors.Is(err, wire.ErrNotSent), err
}
