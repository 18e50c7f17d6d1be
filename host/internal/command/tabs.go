package command

import (
	"cmp"
	"context"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

var allTabs = argv.Flag{Name: "all", Help: "also list the user's own tabs, which `tab ID` takes over"}

var tabCommands = []*Entry{
	{Name: "tab", Usage: "[ID|LABEL]", Summary: "switch to a tab, or list them", Parse: parseTab, Flags: []argv.Flag{allTabs}},
	{Name: "tab list", Aliases: []string{"tabs"}, Summary: "list this session's tabs", Parse: parseListTabs, Flags: []argv.Flag{allTabs}},
	{Name: "tab new", Usage: "[URL]", Summary: "open a tab and switch to it", Parse: parseNewTab, Flags: []argv.Flag{
		{Name: "label", Value: "NAME", Help: "a name to use in place of its id"},
	}},
	{Name: "tab close", Usage: "[ID|LABEL]", Summary: "close a tab; by default the current one", Parse: parseCloseTab},
	{Name: "tab keep", Usage: "[ID|LABEL]", Summary: "leave a tab open for the user when the session ends", Parse: parseKeepTab},
	{Name: "frame", Usage: "TARGET|NAME|URL|main", Summary: "start later commands from this frame", Parse: chooseFrame},
	{Name: "dialog accept", Usage: "[TEXT...]", Summary: "accept a confirm or prompt", Parse: answerDialog("accept", "Accepted"), SecretFrom: fromArgument(0)},
	{Name: "dialog dismiss", Summary: "dismiss it", Parse: answerDialog("dismiss", "Dismissed")},
	{Name: "dialog status", Summary: "say whether one is open", Parse: always(dialogStatus{})},
	{Name: "session", Summary: "print the session's name", Parse: always(sessionName{})},
}

func tabLine(tab *wire.DrivenTab) string {
	line := "[" + tab.GetId() + "] "
	if label := tab.GetLabel(); label != "" {
		line += "(" + label + ") "
	}
	if title := tab.GetTitle(); title != "" {
		line += wording.Title(title) + " - "
	}
	line += wording.URL(tab.GetUrl())
	if tab.GetShared() {
		line += " (shared by the user; use it with `tab " + tab.GetId() + "`)"
	}
	if tab.GetKept() {
		line += " (stays open)"
	}
	return line
}

func tabData(tab *wire.DrivenTab) object {
	data := object{"tabId": tab.GetId(), "title": tab.GetTitle(), "url": tab.GetUrl(), "label": nil}
	if label := tab.GetLabel(); label != "" {
		data["label"] = label
	}
	return data
}

// ListTabs lists the session's tabs, and with All the user's too.
type ListTabs struct{ All bool }

func parseListTabs(in *argv.Line) (Command, error) { return ListTabs{in.On("all")}, nil }

func (l ListTabs) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Look(ctx, &wire.Act{Step: &wire.Act_ListTabs{ListTabs: &wire.ListTabsStep{All: l.All}}})
	return tabList(acted.GetTabs()), err
}

type tabList []*wire.DrivenTab

func (l tabList) Output() *Output {
	var listed []string
	tabs := []object{}
	for _, tab := range l {
		data, arrow := tabData(tab), "  "
		data["type"], data["active"] = "page", tab.GetCurrent()
		if tab.GetCurrent() {
			arrow = "→ "
		}
		listed, tabs = append(listed, arrow+tabLine(tab)), append(tabs, data)
	}
	output := &Output{Page: wording.Lines(listed...), Source: "tab titles", Data: object{"tabs": tabs}}
	if len(tabs) == 0 {
		output.Text = "This session has no tabs. Start with `open URL`."
	}
	return output
}

// SwitchTab makes a tab current, by its id or label.
type SwitchTab struct{ Tab string }

func parseTab(in *argv.Line) (Command, error) {
	if len(in.Args) == 0 {
		return parseListTabs(in)
	}
	if in.Has("all") {
		return nil, in.UsageError("takes --all only to list")
	}
	return SwitchTab{in.Arg(0)}, nil
}

func (s SwitchTab) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_SwitchTab{SwitchTab: &wire.TabStep{Tab: s.Tab}}})
	return currentTab{acted.GetTab()}, err
}

type currentTab struct{ tab *wire.DrivenTab }

func (t currentTab) Output() *Output {
	return &Output{Page: "✓ " + tabLine(t.tab), Data: tabData(t.tab)}
}

var (
	labelPattern = lazy.Regexp(`^\pL[\pL\pN_-]*$`)
	takenLabel   = lazy.Regexp(`^([tu]\d+|list|new|close|keep)$`)
)

// NewTab opens a tab, at a URL as typed if there is one, and switches to it.
type NewTab struct{ URL, Label string }

func parseNewTab(in *argv.Line) (Command, error) {
	label := in.Flag("label")
	if in.Has("label") && (!labelPattern.MatchString(label) || len(label) > wording.MaxTitle || takenLabel.MatchString(label)) {
		return nil, fault.New(fault.BadInput, "A label is one word that starts with a letter, and is neither a tab's id nor a `tab` command. %.40q is not.", label)
	}
	return NewTab{in.Arg(0), label}, nil
}

func (n NewTab) Run(ctx context.Context, c *Call) (Result, error) {
	url, err := pageAddress(n.URL)
	if err != nil {
		return nil, err
	}
	arrived, err := c.arrive(ctx, &wire.Act{Step: &wire.Act_NewTab{NewTab: &wire.NewTabStep{Url: url, Label: n.Label}}})
	arrived.inNewTab = true
	return arrived, err
}

type closeTab struct{ tab string }

func parseCloseTab(in *argv.Line) (Command, error) { return closeTab{in.Arg(0)}, nil }

func (t closeTab) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_CloseTab{CloseTab: &wire.TabStep{Tab: t.tab}}})
	if err != nil {
		return nil, err
	}
	id, closed := acted.GetSubject(), len(acted.GetReleased().GetClosed()) > 0
	result := &performed{did: "Let go of " + id, data: object{"tabId": id, "closed": closed}}
	switch {
	case closed:
		result.did = "Closed " + id
	case acted.GetReleased().GetAdopted():
		result.remark = "It is the user's own tab, so it stays open and is no longer driven."
	default:
		result.remark = "The user has typed or navigated in it, so it stays open and is no longer driven."
	}
	if tab := acted.GetTab(); tab != nil {
		result.page = "Current tab: " + tabLine(tab)
	}
	return result, nil
}

// KeepTab leaves a tab open when the session ends. An empty name is the current tab.
func KeepTab(tab string) Command {
	return perform(&wire.Act{Step: &wire.Act_KeepTab{KeepTab: &wire.TabStep{Tab: tab}}}, "Keeping", object{"kept": true})
}

func parseKeepTab(in *argv.Line) (Command, error) { return KeepTab(in.Arg(0)), nil }

func chooseFrame(in *argv.Line) (Command, error) {
	step, did := &wire.FrameStep{}, "In the main frame"
	if in.Arg(0) != "main" {
		target, err := in.ParseTarget(in.Arg(0))
		if err != nil {
			return nil, err
		}
		step.Target, did = target, "In the frame"
	}
	return perform(&wire.Act{Step: &wire.Act_Frame{Frame: step}}, did, object{"frame": in.Arg(0)}), nil
}

type sessionName struct{}

func (sessionName) Run(_ context.Context, c *Call) (Result, error) {
	name := cmp.Or(c.options.Session, c.Session)
	return &Output{Text: name, Data: object{"session": name}}, nil
}
