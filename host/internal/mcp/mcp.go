// Package mcp serves the tool catalogue to any agent that speaks the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/tools"
)

// Serve answers on standard input and output until the agent hangs up, and then ends its agent session.
// A call that takes longer than within is answered as still running. Zero sets no limit.
func Serve(ctx context.Context, catalogue []*tools.Tool, within time.Duration, connect Connect) error {
	host, calls := newLink(connect), &desk{within: within}
	defer host.end(context.WithoutCancel(ctx))
	ctx, endWork := context.WithCancel(ctx)
	defer endWork()

	var guidelines []string
	for _, tool := range catalogue {
		guidelines = append(guidelines, tool.Guidelines...)
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "tabwire", Version: wire.Version},
		&sdk.ServerOptions{Instructions: strings.Join(guidelines, "\n")})
	for _, tool := range catalogue {
		server.AddTool(&sdk.Tool{
			Name:        tool.Name,
			Title:       tool.Label,
			Description: tool.Description,
			InputSchema: tool.Parameters,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly},
		}, handler(ctx, host, calls, tool))
	}
	if err := server.Run(ctx, &sdk.StdioTransport{}); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func handler(lifetime context.Context, host *link, calls *desk, tool *tools.Tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var arguments map[string]any
		if raw := request.Params.Arguments; len(raw) > 0 {
			if err := json.Unmarshal(raw, &arguments); err != nil {
				return failure(tool.Name, fault.New(fault.BadInput, "the arguments must be a JSON object: %v", err)), nil
			}
		}
		if question := host.roots.learn(request); question != nil {
			return question, nil
		}
		agent := "MCP"
		if info := request.ClientInfo(); info != nil {
			agent = info.Name
		}
		asked := call{tool: tool.Name, arguments: canonical(arguments), readOnly: tool.ReadOnly}
		return calls.answer(withProgress(ctx, request), lifetime, asked, func(ctx context.Context) (*wire.ToolResult, error) {
			return host.call(ctx, agent, tool, arguments, client.KeyOrder(request.Params.Arguments))
		}), nil
	}
}

// canonical spells arguments alike whatever their order and spacing.
func canonical(arguments map[string]any) string {
	var spelled strings.Builder
	encoder := json.NewEncoder(&spelled)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(arguments) // they came from JSON
	return strings.TrimSpace(spelled.String())
}

func withProgress(ctx context.Context, request *sdk.CallToolRequest) context.Context {
	token := request.Params.GetProgressToken()
	var step atomic.Int64
	return wire.WithProgress(ctx, func(message string) {
		if token != nil {
			// An agent that has gone is noticed when the result is sent.
			_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
				ProgressToken: token, Progress: float64(step.Add(1)), Message: message,
			})
		}
	})
}
