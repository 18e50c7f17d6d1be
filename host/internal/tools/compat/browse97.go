package compat

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/snapshot"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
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
	inTab("browse97_start", "Start a tab", "Open a tab, which stays open after the session. Call this first.", startTab),
	asCommand("browse97_alltabs", "List tabs", "List all open tabs.", func(struct{}, *command.Options) (command.Command, error) {
		return command.ListTabs{All: true}, nil
	}),
	asCommand("browse97_switchtab", "Switch tab", "Take over an open tab.", func(args switchArgs, _ *command.Options) (command.Command, error) {
		return command.SwitchTab{Tab: args.ID}, nil
	}),
	asCommand("browse97_navigate", "Navigate", "Load a URL in the current tab.", func(args navigateArgs, _ *command.Options) (command.Command, error) {
		return command.Open{URL: args.URL}, nil
	}),
	asCommand("browse97_snapshot", "Snapshot", "List the page's interactive elements.", func(args snapshotArgs, options *command.Options) (command.Command, error) {
		options.Budget = outputLimit(args.AllowWhole)
		return command.Snapshot{Shape: snapshot.Shape{Interactive: true, Scope: css(args.Container), Only: args.Filter}}, nil
	}),
	asCommand("browse97_click", "Click", "Click an element.", func(args clickArgs, _ *command.Options) (command.Command, error) {
		target, err := selectorOrText(args.Target)
		return command.Click{Target: target}, err
	}),
	inTab("browse97_fill", "Fill fields", "Fill several form fields.", fillFields),
	asCommand("browse97_upload", "Upload", "Put a local file into a file input.", func(args uploadArgs, _ *command.Options) (command.Command, error) {
		target, err := argv.ParseTarget(args.Selector)
		return command.Upload{Target: target, Paths: []string{args.File}}, err
	}),
	asCommand("browse97_eval", "Evaluate", "Run JavaScript in the page.", func(args evalArgs, options *command.Options) (command.Command, error) {
		if strings.TrimSpace(args.Expression) == "" {
			return nil, fault.New(fault.BadInput, "browse97_eval: the expression is empty")
		}
		options.Budget = outputLimit(args.AllowWhole)
		return command.Eval{Script: args.Expression}, nil
	}),
	asCommand("browse97_wait", "Wait", "Wait for an element or text to appear.", func(args waitArgs, options *command.Options) (command.Command, error) {
		target, err := selectorOrText(args.Target)
		return command.WaitFor(target), cmp.Or(options.SetTimeout(cmp.Or(args.Timeout, 10_000)), err)
	}),
}

// inTab defines a tool that works in the session's tabs.
func inTab[Args any](name, label, description string, run func(context.Context, *tools.Session, Args) (*tools.Result, error)) *tools.Tool {
	return tools.Define(tools.Tool{Name: name, Label: label, Description: description}, tools.Routed(name, run))
}

// asCommand defines a tool that is one command.
func asCommand[Args any](name, label, description string, build func(Args, *command.Options) (command.Command, error)) *tools.Tool {
	return inTab(name, label, description, func(ctx context.Context, session *tools.Session, args Args) (*tools.Result, error) {
		var options command.Options
		built, err := build(args, &options)
		if err != nil {
			return nil, err
		}
		reply, err := session.Do(ctx, built, options)
		if err == nil && reply.Details.FullOutputPath != "" {
			reply.Text += "\nAsk for less, or pass allowWhole: true."
		}
		return tools.ResultOf(reply, err)
	})
}

func fillFields(ctx context.Context, session *tools.Session, args fillArgs) (*tools.Result, error) {
	form, err := formOf(args.Fields, session.KeyOrder)
	if err != nil {
		return nil, err
	}
	return tools.ResultOf(session.Do(ctx, form, command.Options{}))
}

func startTab(ctx context.Context, session *tools.Session, args startArgs) (*tools.Result, error) {
	opened, err := session.Do(ctx, command.NewTab{URL: args.URL}, command.Options{})
	if err == nil {
		_, err = session.Do(ctx, command.KeepTab(""), command.Options{})
	}
	return tools.ResultOf(opened, err)
}

func outputLimit(whole bool) *int {
	if whole {
		return new(0)
	}
	return new(cutAt)
}

func formOf(values map[string]any, order []string) (command.Command, error) {
	malformed := fault.New(fault.BadInput, `browse97_fill: fields must hold texts, numbers and booleans, such as {"Email": "a@b.example", "Agree": true}`)
	var form command.Form
	byOrder := func(a, b string) int { return cmp.Or(slices.Index(order, a)-slices.Index(order, b), cmp.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(values), byOrder) {
		field := command.Field{Key: key}
		switch value := values[key].(type) {
		case string:
			field.Value = value
		case bool:
			field.Value = strconv.FormatBool(value)
		case float64:
			field.Value = strconv.FormatFloat(value, 'f', -1, 64)
		default:
			return nil, malformed
		}
		if strings.TrimSpace(key) == "" {
			return nil, malformed
		}
		form.Fields = append(form.Fields, field)
	}
	if len(form.Fields) == 0 {
		return nil, malformed
	}
	return form, nil
}

var (
	selectorStart = lazy.Regexp(`^\s*[.#\[]`)
	// The rest of browse97's rule, "holds > + ~ *", would also catch a label such as "Next >". A plain target is tried both ways.
	eitherWay = lazy.Regexp(`^\s*[(@]|[>+~*]|^\w+[.#\[:]\S`)
)

func selectorOrText(target string) (*wire.Target, error) {
	switch {
	case selectorStart.MatchString(target):
		return css(target), nil
	case eitherWay.MatchString(target):
		return argv.ParseTarget(target)
	default:
		return argv.TextTarget(target)
	}
}

// css is nil for no selector.
func css(selector string) *wire.Target {
	if strings.TrimSpace(selector) == "" {
		return nil
	}
	return argv.CSSTarget(selector)
}
