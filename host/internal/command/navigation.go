package command

import (
	"context"
	"maps"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/text"
)

var navigationCommands = []*Entry{
	{Name: "open", Aliases: []string{"goto", "navigate"}, Usage: "[URL]", Summary: "load a page in the current tab, or in a new one if that is the user's", Parse: parseOpen, StartsJob: true},
	{Name: "back", Summary: "go back", Parse: always(history{-1})},
	{Name: "forward", Summary: "go forward", Parse: always(history{1})},
	{Name: "reload", Summary: "load the page again", Parse: always(history{0})},
	{
		Name: "close", Aliases: []string{"quit", "exit"}, Summary: "close this session's tabs; the browser stays", Parse: parseClose, EndsSession: true,
		Flags: []argv.Flag{{Name: "all", Help: "also those of the sessions named within this one"}},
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

// Open loads a URL, as typed, in the current tab.
type Open struct{ URL string }

func parseOpen(in *argv.Line) (Command, error) { return Open{in.Arg(0)}, nil }

func (o Open) Run(ctx context.Context, c *Call) (Result, error) {
	url, err := pageAddress(o.URL)
	if err != nil {
		return nil, err
	}
	return c.arrive(ctx, &wire.Act{Step: &wire.Act_Open{Open: &wire.OpenStep{Url: url}}})
}

type history struct{ delta int32 }

func (h history) Run(ctx context.Context, c *Call) (Result, error) {
	return c.arrive(ctx, &wire.Act{Step: &wire.Act_History{History: &wire.HistoryStep{Delta: h.delta}}})
}

// arrival is the page on which a step ended.
type arrival struct {
	tab      *wire.DrivenTab
	status   uint32
	note     string
	inNewTab bool
}

func (c *Call) arrive(ctx context.Context, act *wire.Act) (arrival, error) {
	acted, err := c.navigate(ctx, act)
	return arrival{tab: acted.GetTab(), status: acted.GetChanges().GetNavigation().GetStatus(), note: acted.GetNote()}, err
}

func (a arrival) Output() *Output {
	data := tabData(a.tab)
	if a.status > 0 {
		data["status"] = a.status
	}
	if a.note != "" {
		data["note"] = a.note
	}
	page := wording.URL(a.tab.GetUrl())
	if a.inNewTab {
		page = tabLine(a.tab)
	} else if title := a.tab.GetTitle(); title != "" {
		page = wording.Title(title) + "\n  " + page
	}
	return &Output{Page: "✓ " + page, Footer: a.note, Data: data, Arrived: true}
}

// ClosedFresh is a `close` in a browser of the session's own, which its caller then leaves. Name is that of a profile that lasts.
type ClosedFresh struct{ Name string }

func (f ClosedFresh) Run(ctx context.Context, c *Call) (Result, error) {
	videos, err := SaveVideos{All: true}.Run(ctx, c)
	if err != nil {
		return nil, err
	}
	output := videos.Output()
	output.Text, output.Data["closed"] = "✓ Closed the throw-away browser, and deleted its profile", true
	if f.Name != "" {
		output.Text = "✓ Closed. The logins stay under --session-name " + f.Name
	}
	return output, nil
}

type closeSession struct{ all bool }

func parseClose(in *argv.Line) (Command, error) { return closeSession{in.On("all")}, nil }

func (s closeSession) Run(ctx context.Context, c *Call) (Result, error) {
	videos, err := SaveVideos{All: s.all}.Run(ctx, c)
	if err != nil {
		return nil, err
	}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Close{Close: &wire.CloseStep{All: s.all}}})
	if err != nil {
		return nil, err
	}
	tabs := acted.GetReleased()
	result := &performed{did: "Closed " + text.Plural(len(tabs.GetClosed()), "tab"), data: object{"closed": true}}
	if left := tabs.GetLeft(); len(left) > 0 {
		result.remark = "Left open for the user: " + strings.Join(left, ", ") + "."
	}
	output, saved := result.Output(), videos.Output()
	output.Files, output.Footer = saved.Files, saved.Footer
	maps.Copy(output.Data, saved.Data)
	return output, nil
}
