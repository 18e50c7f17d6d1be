package mcp

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/bridge/wire"
)

// errand is a call that takes a while, and counts how often it began and got to its end.
type errand struct {
	call
	takes           time.Duration
	began, finished atomic.Int32
}

func action(name string, takes time.Duration) *errand {
	return &errand{call: call{tool: "agent_browser", arguments: name}, takes: takes}
}

func (e *errand) run(ctx context.Context) (*wire.ToolResult, error) {
	e.began.Add(1)
	wire.Report(ctx, "Busy with %s", e.arguments)
	select {
	case <-time.After(e.takes):
		e.finished.Add(1)
		return &wire.ToolResult{Text: "did " + e.arguments}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func wordsOf(result *sdk.CallToolResult) (words string) {
	for _, part := range result.Content {
		words += part.(*sdk.TextContent).Text + "\n"
	}
	return words
}

// gets makes a request as a client that gives up after a minute.
func (e *errand) gets(t *testing.T, d *desk, isError bool, parts ...string) {
	t.Helper()
	request, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	result := d.answer(request, t.Context(), e.call, e.run)
	for _, part := range parts {
		if request.Err() != nil || result.IsError != isError || !strings.Contains(wordsOf(result), part) {
			t.Fatalf("%s: want %q, got %v, error %v: %s", e.arguments, part, request.Err(), result.IsError, wordsOf(result))
		}
	}
}

func (e *errand) ran(t *testing.T, began, finished int32) {
	t.Helper()
	if e.began.Load() != began || e.finished.Load() != finished {
		t.Fatalf("%s began %d times and finished %d, want %d and %d", e.arguments, e.began.Load(), e.finished.Load(), began, finished)
	}
}

func TestARepeatWaitsForTheSameWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, flow := &desk{within: AnswerWithin}, action("flow", 2*time.Minute)
		flow.gets(t, d, true, "still running", "Busy with flow")
		flow.gets(t, d, true, "still running")
		flow.gets(t, d, false, "did flow")
		flow.ran(t, 1, 1)

		flow.gets(t, d, true, "still running")
		time.Sleep(time.Hour)
		flow.gets(t, d, false, "did flow")
		flow.ran(t, 2, 2)
	})
}

func TestAnotherActionWaitsUntilTheOutcomeIsHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, buy, other, read := &desk{within: AnswerWithin}, action("buy", 2*time.Minute), action("other", 0), action("read", 0)
		read.readOnly = true
		buy.gets(t, d, true, "still running")
		read.gets(t, d, false, "did read")
		other.gets(t, d, true, "was not run", "Busy with buy")
		time.Sleep(time.Hour)
		other.gets(t, d, true, "was not run", "did buy")
		other.ran(t, 0, 0)
		other.gets(t, d, false, "did other")
	})
}

func TestAnActionSentTwiceStopsTheOneInItsWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, buy, other := &desk{within: AnswerWithin}, action("buy", 5*time.Minute), action("other", 0)
		buy.gets(t, d, true, "still running")
		other.gets(t, d, true, "was not run")
		buy.gets(t, d, true, "still running")
		other.gets(t, d, true, "was not run")
		other.gets(t, d, false, "may have happened", "did other")
		time.Sleep(time.Hour)
		buy.ran(t, 1, 0)
	})
}

func TestACancelledRepeatStopsTheWorkAndIsNotStartedAfresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, buy := &desk{within: AnswerWithin}, action("buy", 5*time.Minute)
		buy.gets(t, d, true, "still running")
		request, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		d.answer(request, t.Context(), buy.call, buy.run)
		buy.gets(t, d, true, "cancelled", "may have happened")
		buy.ran(t, 1, 0)
	})
}

func TestAReadThatNobodyAskedForGoesStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, read := &desk{within: AnswerWithin}, action("read", 70*time.Second)
		read.readOnly = true
		read.gets(t, d, true, "still running")
		time.Sleep(time.Hour)
		read.gets(t, d, true, "still running")
		read.gets(t, d, false, "did read")
		read.ran(t, 2, 2)
	})
}
