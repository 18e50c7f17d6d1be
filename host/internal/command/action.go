package command

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
)

// action is a command of one step, which has nothing to report but that it was done.
type action struct {
	act *wire.Act
	// did and data become those of the result.
	did       string
	data      object
	onlyLooks bool
}

func perform(act *wire.Act, did string, data object) action {
	return action{act: act, did: did, data: data}
}

func (a action) Run(ctx context.Context, c *Call) (Result, error) { return a.perform(ctx, c) }

func (a action) perform(ctx context.Context, c *Call) (*performed, error) {
	send := c.Act
	if a.onlyLooks {
		send = c.Look
	}
	acted, err := send(ctx, a.act)
	if err != nil {
		return nil, err
	}
	return performedOn(acted, a.did, a.data), nil
}

// performed is the result of an action. Its Output words how the action ended, as in `✓ Clicked button "Save"`.
type performed struct {
	// did and remark are our own words. subject and note come from the browser, and may quote the page.
	did, remark   string
	subject, note string
	// unconfirmed says that the input was sent, and its effect was not seen.
	unconfirmed bool
	// page is a further line of the page's, such as the tab that is now current.
	page string
	data object
}

func performedOn(acted *wire.Acted, did string, data object) *performed {
	result := &performed{did: did, subject: acted.GetSubject(), note: acted.GetNote(), unconfirmed: acted.GetUnconfirmed(), data: object{}}
	maps.Copy(result.data, data)
	return result
}

func (p *performed) Output() *Output {
	output := &Output{Text: "✓ " + strings.TrimSpace(p.did), Quote: p.subject, Page: p.page, Data: p.data}
	if p.unconfirmed {
		output.Text, output.Data["confirmed"] = "⚠ Unconfirmed: "+strings.TrimSpace(p.did), false
	}
	switch {
	case p.remark != "":
		output.Text += ". " + p.remark
	case p.note != "" && p.subject == "":
		output.Text, output.Quote = output.Text+".", p.note
	case p.note != "":
		output.Quote += ". " + p.note
	}
	if note := cmp.Or(p.remark, p.note); note != "" {
		output.Data["note"] = note
	}
	return output
}

// targetParser parses a command that works on one element, which `find` can also supply. Args are those after the target.
type targetParser func(in *argv.Line, target *wire.Target, args []string) (Command, error)

// onTarget reads the first argument as the target.
func onTarget(parse targetParser) parser {
	return func(in *argv.Line) (Command, error) {
		target, err := in.ParseTarget(in.Arg(0))
		if err != nil {
			return nil, err
		}
		return parse(in, target, in.Args[1:])
	}
}

// targetOnly is for a command that takes nothing else.
func targetOnly(build func(*wire.Target) Command) targetParser {
	return func(_ *argv.Line, target *wire.Target, _ []string) (Command, error) { return build(target), nil }
}

// named is the target as the --json payload echoes it.
func named(target *wire.Target) string { return cmp.Or(target.GetPlain(), target.GetGiven()) }
