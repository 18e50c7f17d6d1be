package compat

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"tabwire/host/internal/tools"
)

// cutAt is where browse97 cuts a snapshot or a script's value, unless allowWhole is set.
const cutAt = 5000

type (
	startArgs struct {
		URL string `json:"url,omitempty"`
	}
	navigateArgs struct {
		URL string `json:"url"`
	}
	switchArgs struct {
		ID string `json:"id" jsonschema:"From browse97_alltabs"`
	}
	snapshotArgs struct {
		Container  string `json:"container,omitempty" jsonschema:"CSS of the part to list"`
		Filter     string `json:"filter,omitempty" jsonschema:"CSS of the elements to list, as a,button"`
		AllowWhole bool   `json:"allowWhole,omitempty" jsonschema:"Do not cut at 5000 characters"`
	}
	clickArgs struct {
		Target string `json:"target" jsonschema:"CSS, a ref such as @e3, or visible text"`
	}
	fillArgs struct {
		Fields map[string]any `json:"fields" jsonschema:"Values by name, id, placeholder or label"`
	}
	uploadArgs struct {
		Selector string `json:"selector"`
		File     string `json:"file"`
	}
	evalArgs struct {
		Expression string `json:"expression"`
		AllowWhole bool   `json:"allowWhole,omitempty" jsonschema:"Do not cut at 5000 characters"`
	}
	waitArgs struct {
		Target  string `json:"target" jsonschema:"CSS or visible text"`
		Timeout int    `json:"timeout,omitempty" min:"0" jsonschema:"Milliseconds"`
	}
)

var browse97Tools = []*tools.Tool{
	tools.Define(tools.Tool{
		Name: "browse97_start", Label: "Start a tab", Description: "Open a tab, which stays open after the session. Call this first.",
	}, startTab),
	asCommand("browse97_alltabs", "List tabs", "List all open tabs.", func(struct{}) []string {
		return []string{"tab", "list", "--all"}
	}),
	asCommand("browse97_switchtab", "Switch tab", "Take over an open tab.", func(args switchArgs) []string {
		return []string{"tab", "--", args.ID}
	}),
	asCommand("browse97_navigate", "Navigate", "Load a URL in the current tab.", func(args navigateArgs) []string {
		return []string{"open", "--", args.URL}
	}),
	asCommand("browse97_snapshot", "Snapshot", "List the page's interactive elements.", func(args snapshotArgs) []string {
		return present("snapshot", "-i", budget(args.AllowWhole), flag("selector", css(args.Container)), flag("only", args.Filter))
	}),
	asCommand("browse97_click", "Click", "Click an element.", func(args clickArgs) []string {
		return []string{"click", "--", selectorOrText(args.Target)}
	}),
	asCommand("browse97_fill", "Fill fields", "Fill several form fields.", func(args fillArgs) []string {
		fields, _ := json.Marshal(args.Fields) // it was decoded from JSON
		return []string{"form", "--", string(fields)}
	}),
	asCommand("browse97_upload", "Upload", "Put a local file into a file input.", func(args uploadArgs) []string {
		return []string{"upload", "--", args.Selector, args.File}
	}),
	asCommand("browse97_eval", "Evaluate", "Run JavaScript in the page.", func(args evalArgs) []string {
		return []string{"eval", budget(args.AllowWhole), "--", args.Expression}
	}),
	asCommand("browse97_wait", "Wait", "Wait for an element or text to appear.", func(args waitArgs) []string {
		return []string{"wait", "--timeout=" + strconv.Itoa(cmp.Or(args.Timeout, 10_000)), "--", selectorOrText(args.Target)}
	}),
}

// asCommand defines a tool that is one command of agent_browser.
func asCommand[Args any](name, label, description string, argv func(Args) []string) *tools.Tool {
	return tools.Define(tools.Tool{Name: name, Label: label, Description: description},
		func(ctx context.Context, session *tools.Session, args Args) (*tools.Result, error) {
			result, err := session.Browse(ctx, argv(args), "")
			if err != nil {
				return nil, err
			}
			if _, cut := result.Details.(map[string]any)["fullOutputPath"]; cut {
				result.Text += "\nAsk for less, or pass allowWhole: true."
			}
			return result, nil
		})
}

func startTab(ctx context.Context, session *tools.Session, args startArgs) (*tools.Result, error) {
	opened, err := session.Browse(ctx, present("tab", "new", "--", args.URL), "")
	if err == nil {
		_, err = session.Browse(ctx, []string{"tab", "keep"}, "")
	}
	return opened, err
}

func budget(whole bool) string {
	if whole {
		return "--max-output=0"
	}
	return "--max-output=" + strconv.Itoa(cutAt)
}

var (
	selectorStart = regexp.MustCompile(`^\s*[.#\[]`)
	// The rest of browse97's rule, "holds > + ~ *", would also catch a label such as "Next >". A plain target is tried both ways.
	eitherWay = regexp.MustCompile(`^\s*[(@]|[>+~*]|^\w+[.#\[:]\S`)
)

func selectorOrText(target string) string {
	switch {
	case selectorStart.MatchString(target):
		return css(target)
	case eitherWay.MatchString(target):
		return target
	default:
		return "text=" + target
	}
}

func css(selector string) string {
	if selector == "" {
		return ""
	}
	return "css=" + selector
}

func flag(name, value string) string {
	if value == "" {
		return ""
	}
	return "--" + name + "=" + value
}

// present drops the words that an optional parameter left empty.
func present(words ...string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}
