package sites

import (
	"testing"

	"tabwire/e2e/rig"
)

func TestADrivenTabIsReadByItsExtractorUntilItIsUsed(t *testing.T) {
	chrome := rig.Shared(t)
	address := rig.Loopback(t, rig.Paths{"/t/tides/7": rig.HTML(load(t, fixtures, "discourse.html") + `<button onclick="this.after('Moored at last.')">Moor</button>`)}) + "/t/tides/7"
	want := chrome.JSON(t, "read", address).Markdown
	agent := rig.NewOperator(t, chrome.CLI, "--session", t.Name())
	agent.OK("open", address)
	agent.Says(want, "read")
	agent.OK("click", "Moor")
	rig.Lacks(t, agent.OK("read"), want)
	agent.Says("Moored at last.", "read", "--full")
}
