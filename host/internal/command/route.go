package command

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

var routeCommands = []*Entry{
	{
		Name: "network route", Usage: "GLOB", Summary: "block the tab's requests to matching URLs, or answer them", Parse: route,
		Flags: []argv.Flag{
			{Name: "abort", Help: "block them"},
			{Name: "body", Value: "TEXT", Help: "answer with this"},
			{Name: "status", Value: "CODE", Help: "of the answer; 200 by default"},
			{Name: "content-type", Value: "TYPE", Help: "of the answer; by default as the body looks"},
			{Name: "allow-origin", Value: "ORIGIN", Help: "let a page of another origin read the answer"},
			{Name: "resource-type", Value: "LIST", Help: "only these, such as image,font"},
		},
	},
	{Name: "network unroute", Usage: "[GLOB]", Summary: "remove a route, or all", Parse: parseUnroute},
}

func route(in *argv.Line) (Command, error) {
	glob := strings.TrimSpace(in.Arg(0))
	answers := in.Has("body") || in.Has("status")
	switch {
	case glob == "":
		return nil, in.UsageError("needs a URL or a glob, such as **/api/*")
	case in.On("abort") == answers || !answers && (in.Has("content-type") || in.Has("allow-origin")):
		return nil, in.UsageError("needs either --abort, or an answer with --body or --status")
	case !httpguts.ValidHeaderFieldValue(in.Flag("content-type") + in.Flag("allow-origin")):
		return nil, fault.New(fault.BadInput, "--content-type and --allow-origin must each be one line.")
	}
	types, err := in.List("resource-type", resourceTypes...)
	if err != nil {
		return nil, err
	}
	status, err := argv.WholeNumber("--status", cmp.Or(in.Flag("status"), "200"), 200, 599)
	if err != nil {
		return nil, err
	}
	body := []byte(in.Flag("body"))
	contentType := "application/json"
	if !json.Valid(body) {
		contentType = http.DetectContentType(body)
	}
	step := &wire.RouteStep{
		Glob: glob, Pattern: globPattern(glob), Abort: !answers, Body: in.Flag("body"), Status: uint32(status),
		ContentType: cmp.Or(in.Flag("content-type"), contentType), AllowOrigin: in.Flag("allow-origin"), ResourceTypes: types,
	}
	did := "Blocking "
	if answers {
		did = "Answering "
	}
	return perform(&wire.Act{Step: &wire.Act_Route{Route: step}}, did+glob+" in this tab", object{"routed": glob}), nil
}

// unroute removes the route of a glob, or with none all routes.
type unroute struct{ glob string }

func parseUnroute(in *argv.Line) (Command, error) { return unroute{in.Arg(0)}, nil }

func (u unroute) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Unroute{Unroute: &wire.UnrouteStep{Glob: strings.TrimSpace(u.glob)}}})
	if err != nil {
		return nil, err
	}
	return &performed{did: "Removed " + text.Plural(int(acted.GetRemovedRoutes()), "route"), data: object{"unrouted": cmp.Or(u.glob, "all")}}, nil
}
