package tools

import (
	"context"
	"encoding/json"

	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/client"
	"tabwire/host/internal/command"
	"tabwire/host/internal/route"
)

// runRouted runs a command in the browser that it chooses, or to which the session has moved.
func (s *Session) runRouted(ctx context.Context, invocation *command.Invocation, stdin string) (*Result, error) {
	choice := route.Choice{Name: invocation.Flag("session"), Profile: invocation.Take("profile"), Fresh: invocation.Take("fresh") == "true"}
	place, err := s.Router.Place(ctx, choice)
	name := invocation.Command.Name
	switch {
	case err != nil:
		return nil, err
	case place.Profile != "":
		invocation.Default("profile", place.Profile) // so that the other host keeps the command
		call := client.Call{Tool: "agent_browser"}
		return relay(call, browserArgs{Args: invocation.Line(), Stdin: stdin}, func(call client.Call) (*wire.ToolResult, error) {
			return s.Router.ToProfile(ctx, place.Profile, call)
		})
	case !place.Fresh:
		return s.run(ctx, invocation, stdin)
	case name == "close" && choice.Name == "":
		return &Result{Text: command.ClosedFresh(invocation).Text}, s.Router.EndFresh(ctx)
	}
	// Models repeat the mode on every call. Only a command that begins a job gets a new profile.
	browser, release, err := s.Router.Fresh(ctx, choice.Fresh && (name == "open" || name == "batch"))
	if err != nil {
		return nil, err
	}
	defer release()
	return s.in(browser).run(ctx, invocation, stdin)
}

// Relay runs a tool that only reads in another kind of browser than this host's, such as "headless".
func (s *Session) Relay(ctx context.Context, browser, tool string, args any) (*Result, error) {
	return relay(client.Call{Tool: tool, ReadOnly: true}, args, func(call client.Call) (*wire.ToolResult, error) {
		return s.Router.ToBrowser(ctx, browser, call)
	})
}

func relay(call client.Call, args any, send func(client.Call) (*wire.ToolResult, error)) (*Result, error) {
	encoded, err := json.Marshal(args)
	if err == nil {
		err = json.Unmarshal(encoded, &call.Arguments)
	}
	if err != nil {
		return nil, err
	}
	result, err := send(call)
	if err != nil {
		return nil, err
	}
	return &Result{Text: result.GetText(), Images: result.GetImages(), Data: result.GetData().AsMap(), Details: result.GetDetails().AsMap()}, nil
}

// in returns the session as it would be in another browser, also for reading a URL.
func (s *Session) in(browser *chrome.Browser) *Session {
	moved, fetcher := *s, *s.Fetch
	moved.Browser, moved.Fetch, fetcher.Browser = browser, &fetcher, browser
	return &moved
}
