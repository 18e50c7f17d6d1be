package server

import (
	"context"
	"encoding/json"

	"tabwire/host/internal/client"
	"tabwire/host/internal/config"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/tools"
)

func (c *connection) relayFor(settings *config.Config) func(context.Context, string, string, any) (*tools.Result, error) {
	return func(ctx context.Context, browser, tool string, args any) (*tools.Result, error) {
		return c.relay(ctx, launch.Options{Home: c.services.Home, Browser: browser, Executable: settings.Executable}, tool, args)
	}
}

// relay runs a tool on the host of another kind of browser, which it starts if need be.
func (c *connection) relay(ctx context.Context, options launch.Options, tool string, args any) (*tools.Result, error) {
	known, err := tools.Find(tool)
	if err != nil {
		return nil, err
	}
	call := client.Call{Tool: tool, ReadOnly: known.ReadOnly}
	text, err := json.Marshal(args)
	if err == nil {
		err = json.Unmarshal(text, &call.Arguments)
	}
	if err != nil {
		return nil, err
	}
	result, err := call.Run(ctx, func(ctx context.Context) (*client.Client, func(), error) {
		host, err := launch.Connect(ctx, options)
		if err != nil {
			return nil, nil, err
		}
		other, err := client.DialFor(ctx, host.Socket, c.client, c.peer.Call)
		return other, other.Close, err
	})
	if err != nil {
		return nil, err
	}
	return &tools.Result{Text: result.GetText(), Images: result.GetImages(), Data: result.GetData().AsMap(), Details: result.GetDetails().AsMap()}, nil
}
