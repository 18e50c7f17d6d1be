// Package mcp serves the tool catalogue to any agent that speaks the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/tools"
)

// Serve answers on standard input and output until the agent hangs up, and then ends its agent session.
func Serve(ctx context.Context, catalogue []*tools.Tool, connect Connect) error {
	host := newLink(connect)
	defer host.end(context.WithoutCancel(ctx))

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
		}, handler(host, tool))
	}
	if err := server.Run(ctx, &sdk.StdioTransport{}); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func handler(host *link, tool *tools.Tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var arguments map[string]any
		if raw := request.Params.Arguments; len(raw) > 0 {
			if err := json.Unmarshal(raw, &arguments); err != nil {
				return failure(tool, fault.New(fault.BadInput, "the arguments must be a JSON object: %v", err)), nil
			}
		}
		if question := host.roots.learn(request); question != nil {
			return question, nil
		}
		agent := "MCP"
		if info := request.ClientInfo(); info != nil {
			agent = info.Name
		}
		result, err := host.call(withProgress(ctx, request), agent, tool, arguments, client.KeyOrder(request.Params.Arguments))
		if err != nil {
			return failure(tool, err), nil
		}
		content := []sdk.Content{&sdk.TextContent{Text: result.GetText()}}
		for _, image := range result.GetImages() {
			content = append(content, &sdk.ImageContent{MIMEType: image.GetMediaType(), Data: image.GetData()})
		}
		return &sdk.CallToolResult{Content: content}, nil
	}
}

// failure is a result, not a protocol error, so that the model reads it.
func failure(tool *tools.Tool, err error) *sdk.CallToolResult {
	text := fmt.Sprintf("%s failed (%s): %v", tool.Name, fault.CodeOf(err), err)
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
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
