package command

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
)

var helpCommands = []*Entry{
	{Name: "help", Usage: "[COMMAND...]", Summary: "list the commands, or describe one", Offline: true, Parse: parseHelp},
	{Name: "version", Summary: "print the version", Offline: true, Parse: always(version{})},
}

const targetHelp = `A TARGET is a ref from a snapshot (@e3), CSS, xpath=…, text=… or just visible text. It must match one element.
Actions wait for their target, check their effect and say what changed, so a second snapshot is seldom needed.`

type version struct{}

func (version) Run(context.Context, *Call) (Result, error) {
	return &Output{Text: "tabwire " + wire.Version, Data: object{"version": wire.Version}}, nil
}

// help describes the commands whose names start with the topic, or lists all.
type help struct{ topic string }

func parseHelp(in *argv.Line) (Command, error) { return help{in.Rest(0)}, nil }

func (h help) Run(context.Context, *Call) (Result, error) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if h.topic == "" {
		writeOverview(table)
	} else if err := writeDetails(table, h.topic); err != nil {
		return nil, err
	}
	if err := table.Flush(); err != nil {
		return nil, err
	}
	page := strings.TrimSpace(text.String())
	return &Output{Text: page, Data: object{"help": page}}, nil
}

func writeOverview(table *tabwriter.Writer) {
	fmt.Fprintf(table, "Usage: COMMAND [ARGUMENTS] [FLAGS]. `COMMAND --help` gives a command's flags.\n%s\n", targetHelp)
	for _, family := range families {
		fmt.Fprintf(table, "\n%s\n", family.title)
		for _, command := range family.commands {
			fmt.Fprintf(table, "  %s\t%s\n", grammar.Find(command.Name).Synopsis(), command.Summary)
		}
	}
	fmt.Fprint(table, "\nFlags of every command\n")
	writeFlags(table, globalFlags)
}

func writeDetails(table *tabwriter.Writer, name string) error {
	commands := grammar.Below(name)
	if command := grammar.Find(name); command != nil {
		commands = append([]*argv.Spec{command}, commands...)
	}
	if len(commands) == 0 {
		return grammar.Unknown(name)
	}
	takesTarget := false
	for _, command := range commands {
		fmt.Fprintf(table, "%s: %s\n", command.Synopsis(), entries[command].Summary)
		if len(command.Aliases) > 0 {
			fmt.Fprintf(table, "  also: %s\n", strings.Join(command.Aliases, ", "))
		}
		writeFlags(table, command.Flags)
		takesTarget = takesTarget || strings.Contains(command.FullUsage(), "TARGET")
	}
	if takesTarget {
		fmt.Fprintf(table, "\n%s\n", targetHelp)
	}
	return nil
}

func writeFlags(table *tabwriter.Writer, flags []argv.Flag) {
	for _, flag := range flags {
		short := ""
		if flag.Short != "" {
			short = "-" + flag.Short + ", "
		}
		fmt.Fprintf(table, "  %s%s\t%s\n", short, flag.Synopsis(), flag.Help)
	}
}
