package command

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var allTabs = Flag{Name: "all", Help: "also list the user's own tabs, which `tab ID` takes over"}

var tabCommands = []*Command{
	{Name: "tab", Usage: "[ID|LABEL]", Summary: "switch to a tab, or list them", Run: switchTab, Flags: []Flag{allTabs}},
	{Name: "tab list", Aliases: []string{"tabs"}, Summary: "list this session's tabs", Run: listTabs, Flags: []Flag{allTabs}},
	{Name: "tab new", Usage: "[URL]", Summary: "open a tab and switch to it", Run: newTab, Flags: []Flag{
		{Name: "label", Value: "NAME", Help: "a name to use in place of its id"},
	}},
	{Name: "tab close", Usage: "[ID|LABEL]", Summary: "close a tab; by default the current one", Run: closeTab},
	{Name: "tab keep", Usage: "[ID|LABEL]", Summary: "leave a tab open for the user when the session ends", Run: keepTab},
	{Name: "frame", Usage: "TARGET|NAME|URL|main", Summary: "start later commands from this frame", Run: chooseFrame},
	{Name: "dialog accept", Usage: "[TEXT...]", Summary: "accept a confirm or prompt", Run: answerDialog("accept", "Accepted")},
	{Name: "dialog dismiss", Summary: "dismiss it", Run: answerDialog("dismiss", "Dismissed")},
	{Name: "dialog status", Summary: "say whether one is open", Run: dialogStatus},
	{Name: "session", Summary: "print the session's name", Run: sessionName},
}

func tabLine(tab *wire.DrivenTab) string {
	line := "[" + tab.GetId() + "] "
	if label := tab.GetLabel(); label != "" {
		line += "(" + label + ") "
	}
	if title := tab.GetTitle(); title != "" {
		line += shorten(title, maxTitle) + " - "
	}
	line += shorten(tab.GetUrl(), maxURL)
	if tab.GetShared() {
		line += " (shared by the user; use it with `tab " + tab.GetId() + "`)"
	}
	if tab.GetKept() {
		line += " (stays open)"
	}
	return line
}

func tabData(tab *wire.DrivenTab) map[string]any {
	data := map[string]any{"tabId": tab.GetId(), "title": tab.GetTitle(), "url": tab.GetUrl(), "label": nil}
	if label := tab.GetLabel(); label != "" {
		data["label"] = label
	}
	return data
}

func listTabs(ctx context.Context, c *Call) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_ListTabs{ListTabs: &wire.ListTabsStep{All: c.On("all")}}})
	if err != nil {
		return nil, err
	}
	var listed []string
	tabs := []map[string]any{}
	for _, tab := range acted.GetTabs() {
		data, arrow := tabData(tab), "  "
		data["type"], data["active"] = "page", tab.GetCurrent()
		if tab.GetCurrent() {
			arrow = "→ "
		}
		listed, tabs = append(listed, arrow+tabLine(tab)), append(tabs, data)
	}
	output := &Output{Page: lines(listed...), Source: "tab titles", Data: map[string]any{"tabs": tabs}}
	if len(tabs) == 0 {
		output.Text = "This session has no tabs. Start with `open URL`."
	}
	return output, nil
}

func switchTab(ctx context.Context, c *Call) (*Output, error) {
	if len(c.Args) == 0 {
		return listTabs(ctx, c)
	}
	if c.Has("all") {
		return nil, c.usageError("takes --all only to list")
	}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_SwitchTab{SwitchTab: &wire.TabStep{Tab: c.Arg(0)}}})
	if err != nil {
		return nil, err
	}
	return &Output{Page: "✓ " + tabLine(acted.GetTab()), Data: tabData(acted.GetTab())}, nil
}

var (
	labelPattern = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
	takenLabel   = regexp.MustCompile(`^([tu]\d+|list|new|close|keep)$`)
)

func newTab(ctx context.Context, c *Call) (*Output, error) {
	url, err := pageAddress(c.Arg(0))
	if err != nil {
		return nil, err
	}
	label := c.Flag("label")
	if c.Has("label") && (!labelPattern.MatchString(label) || len(label) > maxTitle || takenLabel.MatchString(label)) {
		return nil, fault.New(fault.BadInput, "A label is one word that starts with a letter, and is neither a tab's id nor a `tab` command. %.40q is not.", label)
	}
	output, err := c.arrive(ctx, &wire.Act{Step: &wire.Act_NewTab{NewTab: &wire.NewTabStep{Url: url, Label: label}}})
	if err == nil {
		output.Page = "✓ " + tabLine(c.tab)
	}
	return output, err
}

func closeTab(ctx context.Context, c *Call) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_CloseTab{CloseTab: &wire.TabStep{Tab: c.Arg(0)}}})
	if err != nil {
		return nil, err
	}
	var fate struct{ Closed, Adopted bool }
	if err := json.Unmarshal([]byte(acted.GetJson()), &fate); err != nil {
		return nil, err
	}
	did, note := "Let go of ", "The user has typed or navigated in it, so it stays open and is no longer driven."
	if fate.Closed {
		did, note = "Closed ", ""
	} else if fate.Adopted {
		note = "It is the user's own tab, so it stays open and is no longer driven."
	}
	output := done(did+acted.GetSubject(), note, map[string]any{"tabId": acted.GetSubject(), "closed": fate.Closed})
	if tab := acted.GetTab(); tab != nil {
		output.Page = "Current tab: " + tabLine(tab)
	}
	return output, nil
}

func keepTab(ctx context.Context, c *Call) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_KeepTab{KeepTab: &wire.TabStep{Tab: c.Arg(0)}}}
	return c.Perform(ctx, act, "Keeping", map[string]any{"kept": true})
}

func chooseFrame(ctx context.Context, c *Call) (*Output, error) {
	step, did := &wire.FrameStep{}, "In the main frame"
	if c.Arg(0) != "main" {
		target, err := ParseTarget(c.Arg(0))
		if err != nil {
			return nil, err
		}
		step.Target, did = target, "In the frame"
	}
	return c.Perform(ctx, &wire.Act{Step: &wire.Act_Frame{Frame: step}}, did, map[string]any{"frame": c.Arg(0)})
}

func answerDialog(action, did string) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		step := &wire.DialogStep{Action: action}
		if len(c.Args) > 0 {
			step.Text = new(c.Rest(0))
		}
		data := map[string]any{"handled": true, "accepted": action == "accept"}
		return c.Perform(ctx, &wire.Act{Step: &wire.Act_Dialog{Dialog: step}}, did, data)
	}
}

func dialogStatus(ctx context.Context, c *Call) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Dialog{Dialog: &wire.DialogStep{Action: "status"}}})
	if err != nil {
		return nil, err
	}
	dialog := acted.GetChanges().GetDialog()
	if dialog == nil {
		return &Output{Text: "No dialog is open.", Data: map[string]any{"hasDialog": false}}, nil
	}
	return &Output{Data: map[string]any{
		"hasDialog": true, "type": dialog.GetType(), "message": dialog.GetMessage(), "defaultPrompt": dialog.GetDefaultPrompt(),
	}}, nil
}

func sessionName(_ context.Context, c *Call) (*Output, error) {
	name := cmp.Or(c.name, c.Session)
	return &Output{Text: name, Data: map[string]any{"session": name}}, nil
}
