package compat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/command"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/tools"
)

// The tools of pi-browser-tools that work on the session's open page.

// That package's pauses before a picture, which let animations and late scripts finish.
const afterLoad, afterAction = 1500 * time.Millisecond, 500 * time.Millisecond

type webScreenshotArgs struct {
	URL           string `json:"url,omitempty" jsonschema:"Load this first"`
	Viewport      string `json:"viewport,omitempty" enum:"desktop,mobile" jsonschema:"1280x800 (default) or 390x844"`
	Width         int    `json:"width,omitempty" min:"1" max:"8192"`
	Height        int    `json:"height,omitempty" min:"1" max:"8192"`
	Analyze       *bool  `json:"analyze,omitempty" jsonschema:"Return a vision model's description in place of the image"`
	AnalyzePrompt string `json:"analyze_prompt,omitempty"`
}

var webScreenshot = inTab("web_screenshot", "Web screenshot", "Take a screenshot of the open page, or of a URL, which then stays open.", func(ctx context.Context, session *tools.Session, args webScreenshotArgs) (*tools.Result, error) {
	picture, err := pictureCommand(ctx, session, args.Analyze, args.AnalyzePrompt)
	if err != nil {
		return nil, err
	}
	width, height := 1280, 800
	if args.Viewport == "mobile" {
		width, height = 390, 844
	}
	width, height = cmp.Or(args.Width, width), cmp.Or(args.Height, height)
	if args.URL == "" {
		if err := requirePage(ctx, session); err != nil {
			return nil, err
		}
	}
	if _, err := session.Do(ctx, command.Viewport(uint32(width), uint32(height), 1, false), command.Options{}); err != nil {
		return nil, err
	}
	arrival, pause := "", time.Duration(0)
	if args.URL != "" {
		opened, err := session.Do(ctx, command.Open{URL: args.URL}, command.Options{})
		if err != nil {
			return nil, err
		}
		arrival, pause = opened.Text+"\n", afterLoad
	}
	result, err := pauseAndPicture(ctx, session, picture, pause)
	if err != nil {
		return nil, err
	}
	details := tabDetails{Details: result.Details, Viewport: map[string]int{"width": width, "height": height}}
	return &tools.Result{Text: arrival + result.Text, Images: result.Images, Details: details}, nil
})

// pictureCommand fails at once if a description is wanted and no model could give one.
func pictureCommand(ctx context.Context, session *tools.Session, analyze *bool, prompt string) (command.Command, error) {
	settings := session.Config.BrowserTools
	wanted := slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(settings.Analyze)))
	if analyze != nil {
		wanted = *analyze
	}
	if !wanted {
		return command.Screenshot{}, nil
	}
	if model := strings.TrimSpace(settings.ScreenshotModel); model != "" {
		provider, id, named := strings.Cut(model, ":")
		if !named {
			provider, id = "google", model
		}
		session.Config.Summary.Provider, session.Config.Summary.Model = provider, id // the settings are this call's own
	}
	_, err := session.Summarizer(ctx)
	return command.Screenshot{Analyze: true, Prompt: strings.TrimSpace(prompt)}, err
}

func requirePage(ctx context.Context, session *tools.Session) error {
	tabs, err := session.Do(ctx, command.ListTabs{}, command.Options{})
	if err == nil && tabs.Details.Tab == "" {
		return fault.New(fault.NotFound, "No page is open. Open one with web_screenshot and a url, or with web_visit and render.")
	}
	return err
}

type webInteractArgs struct {
	Action        string  `json:"action" enum:"click,type,scroll,select,hover,wait"`
	Selector      string  `json:"selector,omitempty" jsonschema:"CSS of the target"`
	Text          string  `json:"text,omitempty" jsonschema:"The target's label or visible text"`
	Value         *string `json:"value,omitempty" jsonschema:"What to select, or to type in place of the field's value"`
	Direction     string  `json:"direction,omitempty" enum:"up,down"`
	Amount        int     `json:"amount,omitempty" min:"1" jsonschema:"Pixels to scroll; default 500"`
	Timeout       *int    `json:"timeout,omitempty" min:"0" jsonschema:"Milliseconds to wait; default 1000"`
	Analyze       *bool   `json:"analyze,omitempty" jsonschema:"Return a vision model's description in place of the image"`
	AnalyzePrompt string  `json:"analyze_prompt,omitempty"`
}

var webInteract = inTab("web_interact", "Web interact", "Act on the open page, and return a new screenshot.", func(ctx context.Context, session *tools.Session, args webInteractArgs) (*tools.Result, error) {
	action, err := args.command()
	if err != nil {
		return nil, err
	}
	picture, err := pictureCommand(ctx, session, args.Analyze, args.AnalyzePrompt)
	if err != nil {
		return nil, err
	}
	if err := requirePage(ctx, session); err != nil {
		return nil, err
	}
	acted, err := session.Do(ctx, action, command.Options{})
	if err != nil {
		return nil, err
	}
	report := acted.Text
	if !acted.Unconfirmed {
		report = "Action completed: " + args.Action + "\n" + report
	}
	result, err := pauseAndPicture(ctx, session, picture, afterAction)
	if err != nil {
		// A failure would invite the model to repeat what has been done.
		result = &command.Reply{Text: "⚠ No picture: " + err.Error(), Details: acted.Details}
	}
	result.Text = report + "\n" + result.Text
	return tools.ResultOf(result, nil)
})

func pauseAndPicture(ctx context.Context, session *tools.Session, picture command.Command, pause time.Duration) (*command.Reply, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(pause):
		return session.Do(ctx, picture, command.Options{})
	}
}

// target is nil if the call names none.
func (args webInteractArgs) target() (*wire.Target, error) {
	switch {
	case strings.HasPrefix(args.Selector, "@"):
		return argv.ParseTarget(args.Selector)
	case args.Selector == "" && args.Text != "":
		return argv.TextTarget(args.Text)
	}
	return css(args.Selector), nil
}

func (args webInteractArgs) command() (command.Command, error) {
	target, err := args.target()
	switch {
	case args.Action == "wait":
		return command.Pause(*cmp.Or(args.Timeout, new(1000)))
	case err != nil:
		return nil, err
	case args.Action == "scroll" && target != nil && args.Direction == "" && args.Amount == 0:
		return command.Reveal(target), nil
	case args.Action == "scroll":
		return command.Scroll{Pane: target, Direction: cmp.Or(args.Direction, "down"), Pixels: cmp.Or(args.Amount, 500)}, nil
	case target == nil:
		return nil, fault.New(fault.BadInput, "web_interact: %s needs a selector or a text", args.Action)
	case args.Action == "click":
		return command.Click{Target: target}, nil
	case args.Action == "hover":
		return command.Hover(target), nil
	case args.Value == nil:
		return nil, fault.New(fault.BadInput, "web_interact: %s needs a value", args.Action)
	case args.Action == "type":
		return command.Fill(target, *args.Value), nil
	}
	return command.Select{Target: target, Options: []string{*args.Value}}, nil
}

type webConsoleArgs struct {
	Level []string `json:"level,omitempty" enum:"log,info,warn,error,debug,trace,page-error"`
	Clear bool     `json:"clear,omitempty" jsonschema:"Then forget them"`
}

var webConsole = inTab("web_console", "Web console", "Read the open page's console messages and uncaught errors.", func(ctx context.Context, session *tools.Session, args webConsoleArgs) (*tools.Result, error) {
	if err := requirePage(ctx, session); err != nil {
		return nil, err
	}
	console := command.Console{Levels: args.Level, Clear: args.Clear}
	return tools.ResultOf(session.Do(ctx, readConsole{console}, command.Options{Budget: new(budget.Predecessors)}))
})

// readConsole is the console command in that package's words.
type readConsole struct{ command.Console }

func (r readConsole) Run(ctx context.Context, call *command.Call) (command.Result, error) {
	log, err := r.Read(ctx, call)
	label := func(level string) string { return fmt.Sprintf("%-10s", strings.ToUpper(level)) }
	return log.Worded("No console output captured yet.", label), err
}
