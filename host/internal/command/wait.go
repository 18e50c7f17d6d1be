package command

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var waitCommands = []*Command{{
	Name: "wait", Usage: "[TARGET|MS]", Summary: "wait for an element, a time, or what a flag names", Run: wait,
	Flags: []Flag{
		{Name: "state", Value: "STATE", Help: "of the element or text: visible (default), hidden, attached or detached"},
		{Name: "text", Short: "t", Value: "TEXT", Help: "until the page shows this"},
		{Name: "url", Short: "u", Value: "GLOB", Help: "until the URL matches, or holds this if it has no *"},
		{Name: "fn", Short: "f", Value: "SCRIPT", Help: "until this is truthy"},
		{Name: "load", Short: "l", Value: "STAGE", Help: "load, domcontentloaded or networkidle"},
		{Name: "download", Value: "[PATH]", Help: "until the latest download has ended; it is moved to PATH"},
	},
}}

// waitForms are the flags that each name something to wait for.
var waitForms = map[string]func(context.Context, *Call) (*Output, error){
	"text": waitForText, "url": waitForURL, "fn": waitForScript, "load": waitForLoad, "download": waitForDownload,
}

var duration = regexp.MustCompile(`^-?\d+$`)

func wait(ctx context.Context, c *Call) (*Output, error) {
	var forms []string
	for form := range waitForms {
		if c.Has(form) {
			forms = append(forms, form)
		}
	}
	isElement := len(forms) == 0 && !duration.MatchString(c.Arg(0))
	switch {
	case len(forms)+len(c.Args) != 1:
		return nil, c.usageError("needs exactly one thing to wait for")
	case c.Has("state") && !isElement && !slices.Contains(forms, "text"):
		return nil, c.usageError("takes --state only with a target or --text")
	case len(forms) == 1:
		return waitForms[forms[0]](ctx, c)
	case isElement:
		return waitForElement(ctx, c)
	}
	ms, err := wholeNumber("The time in milliseconds", c.Arg(0), 0, int(longestWait.Milliseconds()))
	if err != nil {
		return nil, err
	}
	step := &wire.WaitStep{Until: &wire.WaitStep_Ms{Ms: uint32(ms)}, Description: fmt.Sprintf("%d ms", ms)}
	return c.waitUntil(ctx, step, map[string]any{"waited": "timeout", "ms": ms})
}

func (c *Call) waitUntil(ctx context.Context, step *wire.WaitStep, data map[string]any) (*Output, error) {
	step.State = cmp.Or(c.Flag("state"), "visible")
	if err := oneOf("--state", step.GetState(), "visible", "hidden", "attached", "detached"); err != nil {
		return nil, err
	}
	if c.Has("state") {
		step.Description += " to be " + step.GetState()
	}
	return c.Perform(ctx, &wire.Act{Step: &wire.Act_Wait{Wait: step}}, "Waited for "+step.GetDescription(), data)
}

func waitForElement(ctx context.Context, c *Call) (*Output, error) {
	target, err := ParseTarget(c.Arg(0))
	if err != nil {
		return nil, err
	}
	step := &wire.WaitStep{Until: &wire.WaitStep_Target{Target: target}, Description: target.GetGiven()}
	return c.waitUntil(ctx, step, map[string]any{"waited": "selector", "selector": named(target)})
}

func waitForText(ctx context.Context, c *Call) (*Output, error) {
	text := c.Flag("text")
	if strings.TrimSpace(text) == "" {
		return nil, fault.New(fault.BadInput, "--text is empty. Give the words to wait for.")
	}
	step := &wire.WaitStep{Until: &wire.WaitStep_Text{Text: text}, Description: "the text " + quote(shorten(text, maxTitle))}
	return c.waitUntil(ctx, step, map[string]any{"waited": "text", "text": text})
}

func waitForURL(ctx context.Context, c *Call) (*Output, error) {
	glob := c.Flag("url")
	step := &wire.WaitStep{Until: &wire.WaitStep_Url{Url: globPattern(glob)}, Description: "a URL like " + shorten(glob, maxURL)}
	output, err := c.waitUntil(ctx, step, map[string]any{"waited": "url"})
	if err == nil {
		output.Data["url"] = c.tab.GetUrl()
	}
	return output, err
}

// globPattern turns a URL glob into a regular expression that JavaScript also reads. A * stands for anything,
// and a query or fragment may follow. With no *, the text may stand anywhere in the URL.
func globPattern(glob string) string {
	if !strings.Contains(glob, "*") {
		return regexp.QuoteMeta(glob)
	}
	pattern := regexp.MustCompile(`(\\\*)+`).ReplaceAllLiteralString(regexp.QuoteMeta(glob), ".*")
	if strings.HasPrefix(glob, "*") || strings.Contains(glob, "://") {
		pattern = "^" + pattern
	}
	return pattern + "([?#].*)?$"
}

func waitForLoad(ctx context.Context, c *Call) (*Output, error) {
	stage := c.Flag("load")
	if err := oneOf("--load", stage, "load", "domcontentloaded", "networkidle"); err != nil {
		return nil, err
	}
	step := &wire.WaitStep{Until: &wire.WaitStep_Load{Load: stage}, Description: stage}
	return c.waitUntil(ctx, step, map[string]any{"waited": "load", "state": stage})
}

func waitForScript(ctx context.Context, c *Call) (*Output, error) {
	act := &wire.Act{Step: &wire.Act_Poll{Poll: &wire.EvalStep{Script: c.Flag("fn")}}}
	return c.Perform(ctx, act, "Waited for the script to be truthy", map[string]any{"waited": "function", "result": true})
}
