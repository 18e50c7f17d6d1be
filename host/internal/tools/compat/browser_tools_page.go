package compat

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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

var webScreenshot = tools.Define(tools.Tool{
	Name:        "web_screenshot",
	Label:       "Web screenshot",
	Description: "Take a screenshot of the open page, or of a URL, which then stays open.",
}, func(ctx context.Context, session *tools.Session, args webScreenshotArgs) (*tools.Result, error) {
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
	if _, err := session.Browse(ctx, []string{"set", "viewport", strconv.Itoa(width), strconv.Itoa(height)}, ""); err != nil {
		return nil, err
	}
	arrival, pause := "", time.Duration(0)
	if args.URL != "" {
		opened, err := session.Browse(ctx, []string{"open", "--", args.URL}, "")
		if err != nil {
			return nil, err
		}
		arrival, pause = opened.Text+"\n", afterLoad
	}
	result, err := pauseAndPicture(ctx, session, picture, pause)
	if err != nil {
		return nil, err
	}
	result.Text = arrival + result.Text
	result.Details.(map[string]any)["viewport"] = map[string]int{"width": width, "height": height}
	return result, nil
})

// pictureCommand fails at once if a description is wanted and no model could give one.
func pictureCommand(ctx context.Context, session *tools.Session, analyze *bool, prompt string) ([]string, error) {
	settings := session.Config.BrowserTools
	wanted := slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(settings.Analyze)))
	if analyze != nil {
		wanted = *analyze
	}
	if !wanted {
		return []string{"screenshot"}, nil
	}
	if model := strings.TrimSpace(settings.ScreenshotModel); model != "" {
		provider, id, named := strings.Cut(model, ":")
		if !named {
			provider, id = "google", model
		}
		session.Config.Summary.Provider, session.Config.Summary.Model = provider, id // the settings are this call's own
	}
	if prompt = strings.TrimSpace(prompt); prompt != "" {
		prompt += " " // or `screenshot` would take one word such as logo.png for its path
	}
	_, err := session.Summarizer(ctx)
	return []string{"screenshot", "--analyze=" + prompt}, err
}

func requirePage(ctx context.Context, session *tools.Session) error {
	tabs, err := session.Browse(ctx, []string{"tab", "list"}, "")
	if err == nil && tabs.Details.(map[string]any)["tab"] == "" {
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

var webInteract = tools.Define(tools.Tool{
	Name:        "web_interact",
	Label:       "Web interact",
	Description: "Act on the open page, and return a new screenshot.",
}, func(ctx context.Context, session *tools.Session, args webInteractArgs) (*tools.Result, error) {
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
	acted, err := session.Browse(ctx, action, "")
	if err != nil {
		return nil, err
	}
	report := "Action completed: " + args.Action + "\n" + acted.Text
	result, err := pauseAndPicture(ctx, session, picture, afterAction)
	if err != nil {
		// A failure would invite the model to repeat what has been done.
		result = &tools.Result{Text: "⚠ No picture: " + err.Error(), Details: acted.Details}
	}
	result.Text = report + "\n" + result.Text
	return result, nil
})

func pauseAndPicture(ctx context.Context, session *tools.Session, picture []string, pause time.Duration) (*tools.Result, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(pause):
		return session.Browse(ctx, picture, "")
	}
}

func (args webInteractArgs) command() ([]string, error) {
	target := css(args.Selector)
	if strings.HasPrefix(args.Selector, "@") {
		target = args.Selector
	} else if target == "" && args.Text != "" {
		target = "text=" + args.Text
	}
	switch {
	case args.Action == "wait":
		return []string{"wait", strconv.Itoa(*cmp.Or(args.Timeout, new(1000)))}, nil
	case args.Action == "scroll" && target != "" && args.Direction == "" && args.Amount == 0:
		return []string{"scrollintoview", "--", target}, nil
	case args.Action == "scroll":
		return present("scroll", flag("selector", target), cmp.Or(args.Direction, "down"), strconv.Itoa(cmp.Or(args.Amount, 500))), nil
	case target == "":
		return nil, fault.New(fault.BadInput, "web_interact: %s needs a selector or a text", args.Action)
	case args.Action == "click" || args.Action == "hover":
		return []string{args.Action, "--", target}, nil
	case args.Value == nil:
		return nil, fault.New(fault.BadInput, "web_interact: %s needs a value", args.Action)
	case args.Action == "type":
		return []string{"fill", "--", target, *args.Value}, nil
	}
	return []string{"select", "--", target, *args.Value}, nil
}

type webConsoleArgs struct {
	Level []string `json:"level,omitempty" enum:"log,info,warn,error,debug,trace,page-error"`
	Clear bool     `json:"clear,omitempty" jsonschema:"Then forget them"`
}

// entryStart cannot match within a message, whose further lines are indented.
var entryStart = regexp.MustCompile(`(?m)^\[[a-z-]+\] `)

var webConsole = tools.Define(tools.Tool{
	Name:        "web_console",
	Label:       "Web console",
	Description: "Read the open page's console messages and uncaught errors.",
}, func(ctx context.Context, session *tools.Session, args webConsoleArgs) (*tools.Result, error) {
	if err := requirePage(ctx, session); err != nil {
		return nil, err
	}
	argv := present("console", flag("level", strings.Join(args.Level, ",")), fmt.Sprint("--clear=", args.Clear), fmt.Sprint("--max-output=", largeOutput))
	result, err := session.Browse(ctx, argv, "")
	if err != nil {
		return nil, err
	}
	if rest, none := strings.CutPrefix(result.Text, "No console messages."); none {
		result.Text = "No console output captured yet." + rest
	}
	result.Text = entryStart.ReplaceAllStringFunc(result.Text, func(start string) string {
		return fmt.Sprintf("[%-10s] ", strings.ToUpper(strings.Trim(start, "[] ")))
	})
	return result, nil
})
