package command

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/state"
	"tabwire/host/internal/files"
	"tabwire/host/internal/text"
)

var stateCommands = []*Entry{
	{
		Name: "state save", Usage: "PATH", Summary: "save the cookies and storage of a browser that tabwire started",
		Parse: func(in *argv.Line) (Command, error) { return saveState{in.Arg(0)}, nil },
	},
	{
		Name: "state load", Usage: "PATH", Summary: "load them, in a blank tab",
		Parse: func(in *argv.Line) (Command, error) { return LoadState{in.Arg(0)}, nil },
	},
}

func (c *Call) state(ctx context.Context, step *wire.StateStep) (answer state.Answer, err error) {
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_State{State: step}})
	if err == nil {
		err = json.Unmarshal(bytes.Join(acted.GetPieces(), nil), &answer)
	}
	return answer, err
}

func counted(s state.State) string {
	return text.Plural(len(s.Cookies), "cookie") + " and the storage of " + text.Plural(len(s.Origins), "origin")
}

func listed(names []string) string {
	const longest = 300
	return text.Clip(text.PrintableLine(strings.Join(names, ", ")), longest)
}

type saveState struct{ path string }

func (s saveState) Run(ctx context.Context, c *Call) (Result, error) {
	// Session storage belongs to the tab, and the rest is gathered in another, so that the page stays as it is.
	page, err := c.state(ctx, &wire.StateStep{Action: "page"})
	if err != nil {
		return nil, err
	}
	destination, err := c.destination(ctx, s.path, files.Output{Kind: "State", Suffixes: []string{".json"}, Private: true})
	if err != nil {
		return nil, err
	}
	own := c.tab.GetId()
	all, err := c.state(ctx, &wire.StateStep{Action: "save"})
	if err != nil {
		return nil, err
	}
	if c.tab.GetId() != own {
		for _, act := range []*wire.Act{
			{Quiet: true, Step: &wire.Act_CloseTab{CloseTab: &wire.TabStep{Tab: c.tab.GetId()}}},
			{Quiet: true, Step: &wire.Act_SwitchTab{SwitchTab: &wire.TabStep{Tab: own}}},
		} {
			if _, err := c.Act(ctx, act); err != nil {
				return nil, err
			}
		}
	}
	all.AddSessionStorage(page.State)
	file, err := c.store.Save(ctx, destination, "State", "state.json", all.Encode())
	if err != nil {
		return nil, err
	}
	output := saved{file, "It holds " + counted(all.State) + ", and signs in whoever has it."}.Output()
	if output.Data["saved"] = true; len(all.Missed) > 0 {
		output.Text, output.Quote, output.Data["leftOut"] = "⚠ Left out, since this session may not run scripts there:", listed(all.Missed), all.Missed
	}
	return output, nil
}

// LoadState adds the cookies and storage of a file to the browser.
type LoadState struct{ Path string }

func (l LoadState) Run(ctx context.Context, c *Call) (Result, error) {
	content, path, err := c.readText(ctx, l.Path, state.MaxBytes, "state file", "Make one with `state save PATH`.")
	if err != nil {
		return nil, err
	}
	loaded, err := state.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	expired := loaded.DropExpired(time.Now())
	answer, err := c.state(ctx, &wire.StateStep{Action: "load", Json: string(loaded.ForChrome())})
	if err != nil {
		return nil, err
	}
	result := &performed{did: "Loaded " + counted(loaded), data: object{"loaded": true, "path": path}}
	if expired > 0 {
		result.remark = "The file's other " + text.Plural(expired, "cookie") + " had expired."
	}
	if len(answer.Missed) > 0 {
		result.unconfirmed, result.page = true, "Chrome refused these cookies: "+listed(answer.Missed)
	}
	return result, nil
}
