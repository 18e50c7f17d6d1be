package tools

import (
	"context"
	"errors"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// longestCall ends any call, whatever its tool's own deadlines are. It leaves time for a person to answer a request.
const longestCall = 15 * time.Minute

// Tool is one entry of the catalogue. Its JSON form is what clients register.
type Tool struct {
	Name string `json:"name"`
	// Set is empty for a default tool, else the opt-in set that it belongs to.
	Set         string             `json:"set"`
	Label       string             `json:"label"`
	Description string             `json:"description"`
	Parameters  *jsonschema.Schema `json:"parameters"`
	// Snippet and Guidelines go into the agent's system prompt.
	Snippet    string   `json:"promptSnippet,omitempty"`
	Guidelines []string `json:"promptGuidelines,omitempty"`
	// ReadOnly tools change nothing on any site, so a client may repeat a call after a lost link.
	ReadOnly bool `json:"readOnly"`

	run func(ctx context.Context, session *Session, arguments map[string]any) (*Result, error)
}

// Define completes a tool with its behaviour. The schema comes from the fields of Args and their tags:
// json (the name; required without omitempty), jsonschema (the description), enum, min and max.
func Define[Args any](tool Tool, run func(ctx context.Context, session *Session, args Args) (*Result, error)) *Tool {
	tool.Parameters = schemaOf[Args]()
	tool.run = func(ctx context.Context, session *Session, arguments map[string]any) (*Result, error) {
		args, err := decodeArguments[Args](tool.Parameters, arguments)
		if err != nil {
			return nil, fault.New(fault.BadInput, "%s: %v", tool.Name, err)
		}
		return run(ctx, session, args)
	}
	return &tool
}

// Call runs the tool. Everything that it returns is safe to print on a terminal.
func (t *Tool) Call(ctx context.Context, session *Session, arguments map[string]any) (*wire.ToolResult, error) {
	outer := ctx
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	ctx = wire.WithProgress(ctx, func(message string) { wire.Report(outer, "%s", text.Printable(address.ConcealWithin(message))) })

	result, err := t.runWithApproval(ctx, session, arguments)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fault.New(fault.Timeout, "%s ran out of time; try again", t.Name)
	case errors.Is(err, context.Canceled):
		return nil, fault.New(fault.Cancelled, "%s was cancelled", t.Name)
	case err != nil:
		return nil, fault.New(fault.CodeOf(err), "%s", text.Printable(address.ConcealWithin(err.Error())))
	}
	return result.encode()
}

// runWithApproval repeats a whole call after the user's answer only if it changes nothing. Actions wait step by step.
func (t *Tool) runWithApproval(ctx context.Context, session *Session, arguments map[string]any) (*Result, error) {
	run := func(ctx context.Context) (*Result, error) { return t.run(ctx, session, arguments) }
	if !t.ReadOnly {
		return run(ctx)
	}
	return chrome.RetryAfterApproval(ctx, session.Browser, run)
}
