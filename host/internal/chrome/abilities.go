package chrome

import (
	"slices"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// Described returns the browser as limited to what its extension's hello says it can do.
func (b *Browser) Described(hello *wire.ExtensionHello) *Browser {
	if b == nil {
		return nil
	}
	described := *b
	described.hello = hello
	return &described
}

// refuse turns down a step that the extension cannot take. Closing is always possible, since nothing is open then.
func (b *Browser) refuse(act *wire.Act) error {
	if b == nil || len(b.hello.GetAbilities()) == 0 || slices.Contains(b.hello.GetAbilities(), "act") || act.GetClose() != nil {
		return nil
	}
	return fault.New(fault.Unsupported, "%s gives an extension no trusted input, so tabwire does not open, click or type in pages there, and nothing was done. "+
		"`read URL` works, with the user's logins: for a sign-in or a challenge, ask them to open the page themselves. To operate a page, use `open URL --fresh`, which starts a Chromium browser with no logins, "+
		"or ask the user to add tabwire to Chrome or another Chromium browser", b.hello.GetBrowser())
}
