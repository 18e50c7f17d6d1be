package command

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

const longestWaitMs = 10 * 60 * 1000

var waitCommands = []*Entry{{
	Name: "wait", Usage: "[TARGET|MS]", Summary: "wait for an element, a time, or what a flag names", Parse: parseWait,
	Flags: []argv.Flag{
		{Name: "state", Value: "STATE", Help: "of the element or text: visible (default), hidden, attached or detached"},
		{Name: "text", Short: "t", Value: "TEXT", Help: "until the page shows this"},
		{Name: "url", Short: "u", Value: "GLOB", Help: "until the URL matches, or holds this if it has no *"},
		{Name: "fn", Short: "f", Value: "SCRIPT", Help: "until this is truthy"},
		{Name: "load", Short: "l", Value: "STAGE", Help: "load, domcontentloaded or networkidle"},
		{Name: "download", Value: "[PATH]", Help: "until the latest download has ended; it is moved to PATH"},
	},
}}

// waitForms are the flags that each name something to wait for.
var waitForms = map[string]parser{
	"text": waitForText, "url": waitForURL, "fn": waitForScript, "load": waitForLoad, "download": waitForDownload,
}

var duration = lazy.Regexp(`^-?\d+$`)

func parseWait(in *argv.Line) (Command, error) {
	var forms []string
	for form := range waitForms {
		if in.Has(form) {
			forms = append(forms, form)
		}
	}
	isElement := len(forms) == 0 && !duration.MatchString(in.Arg(0))
	switch {
	case len(forms)+len(in.Args) != 1:
		return nil, in.UsageError("needs exactly one thing to wait for")
	case in.Has("state") && !isElement && !slices.Contains(forms, "text"):
		return nil, in.UsageError("takes --state only with a target or --text")
	case len(forms) == 1:
		return waitForms[forms[0]](in)
	case isElement:
		return onTarget(waitForElement)(in)
	}
	ms, err := argv.WholeNumber("The time in milliseconds", in.Arg(0), 0, longestWaitMs)
	if err != nil {
		return nil, err
	}
	return Pause(ms)
}

// Pause waits for a time.
func Pause(ms int) (Command, error) {
	step := &wire.WaitStep{Until: &wire.WaitStep_Ms{Ms: uint32(ms)}, Description: fmt.Sprintf("%d ms", ms)}
	return waitUntil(step, object{"waited": "timeout", "ms": ms}), argv.InRange("The time in milliseconds", ms, 0, longestWaitMs)
}

// WaitFor waits until an element is visible.
func WaitFor(target *wire.Target) Command { return waitUntil(elementWait(target)) }

func waitForElement(in *argv.Line, target *wire.Target, _ []string) (Command, error) {
	step, data := elementWait(target)
	return inState(in, step, data)
}

func elementWait(target *wire.Target) (*wire.WaitStep, object) {
	step := &wire.WaitStep{Until: &wire.WaitStep_Target{Target: target}, Description: target.GetGiven()}
	return step, object{"waited": "selector", "selector": named(target)}
}

func waitUntil(step *wire.WaitStep, data object) action {
	step.State = cmp.Or(step.GetState(), "visible")
	return action{act: &wire.Act{Step: &wire.Act_Wait{Wait: step}}, did: "Waited for " + step.GetDescription(), data: data, onlyLooks: true}
}

// inState is waitUntil with the line's --state.
func inState(in *argv.Line, step *wire.WaitStep, data object) (Command, error) {
	step.State = cmp.Or(in.Flag("state"), "visible")
	if in.Has("state") {
		step.Description += " to be " + step.GetState()
	}
	return waitUntil(step, data), argv.OneOf("--state", step.GetState(), "visible", "hidden", "attached", "detached")
}

type urlWait struct{ glob string }

func waitForURL(in *argv.Line) (Command, error) {
	if strings.TrimSpace(in.Flag("url")) == "" {
		return nil, fault.New(fault.BadInput, "--url is empty. Give a part of the address to wait for.")
	}
	return urlWait{in.Flag("url")}, nil
}

func (u urlWait) Run(ctx context.Context, c *Call) (Result, error) {
	step := &wire.WaitStep{Until: &wire.WaitStep_Url{Url: destinationPattern(u.glob)}, Description: "a URL like " + wording.URL(u.glob)}
	result, err := waitUntil(step, object{"waited": "url"}).perform(ctx, c)
	if err == nil {
		result.data["url"] = c.tab.GetUrl()
	}
	return result, err
}

func waitForText(in *argv.Line) (Command, error) {
	text := in.Flag("text")
	if strings.TrimSpace(text) == "" {
		return nil, fault.New(fault.BadInput, "--text is empty. Give the words to wait for.")
	}
	step := &wire.WaitStep{Until: &wire.WaitStep_Text{Text: text}, Description: "the text " + wording.Quote(wording.Title(text))}
	return inState(in, step, object{"waited": "text", "text": text})
}

// globPattern turns a URL glob into a regular expression that JavaScript also reads. A * stands for anything,
// and a query or fragment may follow. With no *, the text may stand anywhere in the URL.
func globPattern(glob string) string {
	return expandGlob(glob, ".*")
}

// destinationPattern is globPattern for the place that a tab should reach. A path there does not match inside the
// query, where a sign-in page names it, as in /login?next=/done.
func destinationPattern(glob string) string {
	if !strings.Contains(glob, "/") || strings.ContainsAny(glob, "?&=") {
		return globPattern(glob)
	}
	// A whole query may lie before a #/route.
	return expandGlob(glob, `(?:[^?]|\?[^#]*#)*`)
}

// expandGlob puts star for each run of *, and before a glob that need not begin where the URL does.
func expandGlob(glob, star string) string {
	if !strings.Contains(glob, "*") {
		return "^" + star + regexp.QuoteMeta(glob)
	}
	if !strings.Contains(glob, "://") {
		glob = "*" + glob
	}
	return "^" + regexp.MustCompile(`(\\\*)+`).ReplaceAllLiteralString(regexp.QuoteMeta(glob), star) + "([?#].*)?$"
}

func waitForLoad(in *argv.Line) (Command, error) {
	stage := in.Flag("load")
	if err := argv.OneOf("--load", stage, "load", "domcontentloaded", "networkidle"); err != nil {
		return nil, err
	}
	step := &wire.WaitStep{Until: &wire.WaitStep_Load{Load: stage}, Description: stage}
	return waitUntil(step, object{"waited": "load", "state": stage}), nil
}

func waitForScript(in *argv.Line) (Command, error) {
	act := &wire.Act{Step: &wire.Act_Poll{Poll: &wire.EvalStep{Script: in.Flag("fn")}}}
	return perform(act, "Waited for the script to be truthy", object{"waited": "function", "result": true}), nil
}
