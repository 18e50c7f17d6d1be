package command

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var routeCommands = []*Command{
	{
		Name: "network route", Usage: "GLOB", Summary: "block the tab's requests to matching URLs, or answer them", Run: route,
		Flags: []Flag{
			{Name: "abort", Help: "block them"},
			{Name: "body", Value: "TEXT", Help: "answer with this"},
			{Name: "status", Value: "CODE", Help: "of the answer; 200 by default"},
			{Name: "content-type", Value: "TYPE", Help: "of the answer; by default as the body looks"},
			{Name: "allow-origin", Value: "ORIGIN", Help: "let a page of another origin read the answer"},
			{Name: "resource-type", Value: "LIST", Help: "only these, such as image,font"},
		},
	},
	{Name: "network unroute", Usage: "[GLOB]", Summary: "remove a route, or all", Run: unroute},
}

func route(ctx context.Context, c *Call) (*Output, error) {
	glob := strings.TrimSpace(c.Arg(0))
	answers := c.Has("body") || c.Has("status")
	switch {
	case glob == "":
		return nil, c.usageError("needs a URL or a glob, such as **/api/*")
	case c.On("abort") == answers || !answers && (c.Has("content-type") || c.Has("allow-origin")):
		return nil, c.usageError("needs either --abort, or an answer with --body or --status")
	case !httpguts.ValidHeaderFieldValue(c.Flag("content-type") + c.Flag("allow-origin")):
		return nil, fault.New(fault.BadInput, "--content-type and --allow-origin must each be one line.")
	}
	types, err := c.list("resource-type", resourceTypes...)
	if err != nil {
		return nil, err
	}
	status, err := wholeNumber("--status", cmp.Or(c.Flag("status"), "200"), 200, 599)
	if err != nil {
		return nil, err
	}
	body := []byte(c.Flag("body"))
	contentType := "application/json"
	if !json.Valid(body) {
		contentType = http.DetectContentType(body)
	}
	step := &wire.RouteStep{
		Glob: glob, Pattern: globPattern(glob), Abort: !answers, Body: c.Flag("body"), Status: uint32(status),
		ContentType: cmp.Or(c.Flag("content-type"), contentType), AllowOrigin: c.Flag("allow-origin"), ResourceTypes: types,
	}
	did := "Blocking "
	if answers {
		did = "Answering "
	}
	return c.Perform(ctx, &wire.Act{Step: &wire.Act_Route{Route: step}}, did+glob+" in this tab", map[string]any{"routed": glob})
}

func unroute(ctx context.Context, c *Call) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Unroute{Unroute: &wire.UnrouteStep{Glob: strings.TrimSpace(c.Arg(0))}}})
	if err != nil {
		return nil, err
	}
	count, err := strconv.Atoi(acted.GetJson())
	return done("Removed "+plural(count, "route"), "", map[string]any{"unrouted": cmp.Or(c.Arg(0), "all")}), err
}
