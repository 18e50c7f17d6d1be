package command

import (
	"context"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
)

var handoverCommands = []*Entry{{
	Name: "handover", Usage: "REASON...", Parse: parseHandover,
	Summary: "ask the user to sign in, enter a code or pass a CAPTCHA in this tab, and wait until they press Done",
}}

type handover struct{ reason string }

func parseHandover(in *argv.Line) (Command, error) {
	reason := strings.TrimSpace(in.Rest(0))
	if reason == "" {
		return nil, in.UsageError("needs a reason, which the user will read")
	}
	return handover{reason}, nil
}

func (h handover) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Handover{Handover: &wire.HandoverStep{Reason: h.reason}}})
	if err != nil {
		return nil, err
	}
	return &performed{
		did: "The user pressed Done", remark: "Take a snapshot to see where they left the page.",
		page: tabLine(acted.GetTab()), data: object{"done": true, "url": acted.GetTab().GetUrl()},
	}, nil
}
