package pi

import (
	"context"
	"net/http"
	"os/exec"
	"testing"

	"tabwire/e2e/rig"
)

func TestTheOfficialMCPClient(t *testing.T) {
	chrome := rig.Shared(t)
	slow, asked, abandoned := hanging()
	signalled := func(signal chan struct{}) http.HandlerFunc {
		return func(_ http.ResponseWriter, r *http.Request) {
			select {
			case <-signal:
			case <-r.Context().Done():
			}
		}
	}
	site := rig.Loopback(t, rig.Paths{
		"/heron": article("Through MCP."), "/heron.gif": rig.Reply(http.StatusOK, "image/gif", onePixel),
		"/slow": slow, "/until-asked": signalled(asked), "/until-abandoned": signalled(abandoned),
	})
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	client := exec.CommandContext(ctx, node, rig.Root("e2e", "pi", "testdata", "mcp-client.ts"), rig.Binary(), site)
	client.Env, client.Dir = chrome.Env, chrome.Dir
	if out, err := client.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
