package command

import (
	"context"
	"strings"

	"tabwire/bridge/wire"
)

var handoverCommands = []*Command{{
	Name: "handover", Usage: "REASON...", Run: handOver,
	Summary: "ask the user to sign in, enter a code or pass a CAPTCHA in this tab, and wait until they press Done",
}}

func handOver(ctx context.Context, c *Call) (*Output, error) {
	reason := strings.TrimSpace(c.Rest(0))
	if reason == "" {
		return nil, c.usageError("needs a reason, which the user will read")
	}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Handover{Handover: &wire.HandoverStep{Reason: reason}}})
	if err != nil {
		return nil, err
	}
	output := done("The user pressed Done", "Take a snapshot to see where they left the page.", map[string]any{"done": true, "url": acted.GetTab().GetUrl()})
	output.Page = tabLine(acted.GetTab())
	return output, nil
}
