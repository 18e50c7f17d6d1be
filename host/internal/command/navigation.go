package command

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
)

var navigationCommands = []*Command{
	{Name: "open", Aliases: []string{"goto", "navigate"}, Usage: "[URL]", Summary: "load a page in the current tab, or in a new one if that is the user's", Run: open},
	{Name: "back", Summary: "go back", Run: history(-1)},
	{Name: "forward", Summary: "go forward", Run: history(1)},
	{Name: "reload", Summary: "load the page again", Run: history(0)},
	{
		Name: "close", Aliases: []string{"quit", "exit"}, Summary: "close this session's tabs; the browser stays", Run: closeTabs,
		Flags: []Flag{{Name: "all", Help: "also those of the sessions named within this one"}},
	},
}

func pageAddress(typed string) (string, error) {
	if typed == "" || typed == "about:blank" {
		return typed, nil
	}
	url, err := address.Parse(typed)
	if err != nil {
		return "", err
	}
	return url.String(), nil
}

func open(ctx context.Context, c *Call) (*Output, error) {
	url, err := pageAddress(c.Arg(0))
	if err != nil {
		return nil, err
	}
	return c.arrive(ctx, &wire.Act{Step: &wire.Act_Open{Open: &wire.OpenStep{Url: url}}})
}

func history(delta int32) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		return c.arrive(ctx, &wire.Act{Step: &wire.Act_History{History: &wire.HistoryStep{Delta: delta}}})
	}
}

// arrive sends a step that ends on a page, and tells which.
func (c *Call) arrive(ctx context.Context, act *wire.Act) (*Output, error) {
	acted, err := c.Act(ctx, act)
	if err != nil {
		return nil, err
	}
	tab := acted.GetTab()
	data := tabData(tab)
	if status := acted.GetChanges().GetNavigation().GetStatus(); status > 0 {
		data["status"] = status
	}
	if note := acted.GetNote(); note != "" {
		data["note"] = note
	}
	page := fmt.Sprintf("✓ %s\n  %s", shorten(tab.GetTitle(), maxTitle), shorten(tab.GetUrl(), maxURL))
	if tab.GetTitle() == "" {
		page = "✓ " + shorten(tab.GetUrl(), maxURL)
	}
	return &Output{Page: page, Footer: acted.GetNote(), Data: data, Arrived: true}, nil
}

// ClosedFresh is the result of a `close` that ended a throw-away browser.
func ClosedFresh(in *Invocation) *Result {
	result := &Result{Text: "✓ Closed the throw-away browser, and deleted its profile", Data: map[string]any{"closed": true}}
	if in.On("json") {
		result.Text = encode(envelope{Success: true, Data: result.Data})
	}
	return result
}

func closeTabs(ctx context.Context, c *Call) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Close{Close: &wire.CloseStep{All: c.On("all")}}})
	if err != nil {
		return nil, err
	}
	var tabs struct{ Closed, Left []string }
	if err := json.Unmarshal([]byte(acted.GetJson()), &tabs); err != nil {
		return nil, err
	}
	note := ""
	if len(tabs.Left) > 0 {
		note = "Left open for the user: " + strings.Join(tabs.Left, ", ") + "."
	}
	return done("Closed "+plural(len(tabs.Closed), "tab"), note, map[string]any{"closed": true}), nil
}
