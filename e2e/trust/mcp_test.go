package trust

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/e2e/rig"
)

const stillRunning = "is still running"

func TestOverMCPARetryGoesOnWithTheSameRequest(t *testing.T) {
	a := start(t)
	var orders atomic.Int32
	a.chrome.Grant(t, "act", "shop.test")
	shop := a.site("shop.test", rig.Paths{
		"/":      rig.HTML(`<form method=post action=/order><button>Order</button></form>`),
		"/order": func(w http.ResponseWriter, r *http.Request) { orders.Add(1); rig.HTML("<p>Ordered.")(w, r) },
	})
	carrier := a.site("carrier.test", rig.HTML(`<button onclick="this.outerHTML = 'Booked.'">Book</button>`))

	server := a.chrome.Command(context.Background(), "mcp", "--answer-within", "300ms", "--session", a.session)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "Editor"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	call := func(stdin string, args ...string) (words string) {
		ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
		defer cancel()
		result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "agent_browser", Arguments: map[string]any{"args": args, "stdin": stdin}})
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range result.Content {
			words += part.(*sdk.TextContent).Text
		}
		return words
	}
	until := func(want, stdin string, args ...string) {
		t.Helper()
		rig.Eventually(t, "the call says "+want, func() bool {
			words := call(stdin, args...)
			if !strings.Contains(words, want) && !strings.Contains(words, stillRunning) {
				t.Fatalf("want %q, got %s", want, words)
			}
			return strings.Contains(words, want)
		})
	}

	steps := `[["open","` + shop + `"],["click","Order"],["open","` + carrier + `"],["click","Book"]]`
	until("may the agent click and type on carrier.test", steps, "batch")
	rig.Contains(t, call("", "snapshot"), "was not run", stillRunning)
	a.userAnswers("Allow this time", "wants to click and type on carrier.test")
	until("Booked.", steps, "batch")
	if orders.Load() != 1 {
		t.Errorf("the shop got %d orders", orders.Load())
	}

	until("take over on carrier.test", "", "handover", "Sign in")
	a.userAnswers("No", "Sign in")
	until("declined", "", "handover", "Sign in")
}
