package command

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"tabwire/bridge/wire"
)

var helpCommands = []*Command{
	{Name: "help", Usage: "[COMMAND...]", Summary: "list the commands, or describe one", Offline: true, Run: help},
	{Name: "version", Summary: "print the version", Offline: true, Run: version},
}

const targetHelp = `A TARGET is a ref from a snapshot (@e3), CSS, xpath=…, text=… or just visible text. It must match one element.
Actions wait for their target, check their effect and say what changed, so a second snapshot is seldom needed.`

func version(context.Context, *Call) (*Output, error) {
	return &Output{Text: "tabwire " + wire.Version, Data: map[string]any{"version": wire.Version}}, nil
}

func help(_ context.Context, c *Call) (*Output, error) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if name := c.Rest(0); name == "" {
		writeOverview(table)
	} else if err := writeDetails(table, name); err != nil {
		return nil, err
	}
	if err := table.Flush(); err != nil {
		return nil, err
	}
	page := strings.TrimSpace(text.String())
	return &Output{Text: page, Data: map[string]any{"help": page}}, nil
}

func writeOverview(table *tabwriter.Writer) {
	fmt.Fprintf(table, "Usage: COMMAND [ARGUMENTS] [FLAGS]. `COMMAND --help` gives a command's flags.\n%s\n", targetHelp)
	for _, family := range families {
		fmt.Fprintf(table, "\n%s\n", family.title)
		for _, command := range family.commands {
			fmt.Fprintf(table, "  %s\t%s\n", command.synopsis(), command.Summary)
		}
	}
	fmt.Fprint(table, "\nFlags of every command\n")
	writeFlags(table, globalFlags)
}

func writeDetails(table *tabwriter.Writer, name string) error {
	commands := below(name)
	if command := lookUp(name); command != nil {
		commands = append([]*Command{command}, commands...)
	}
	if len(commands) == 0 {
		return (&parser{name: name}).unknownCommand()
	}
	takesTarget := false
	for _, command := range commands {
		fmt.Fprintf(table, "%s: %s\n", command.synopsis(), command.Summary)
		if len(command.Aliases) > 0 {
			fmt.Fprintf(table, "  also: %s\n", strings.Join(command.Aliases, ", "))
		}
		writeFlags(table, command.Flags)
		takesTarget = takesTarget || strings.Contains(command.usage(), "TARGET")
	}
	if takesTarget {
		fmt.Fprintf(table, "\n%s\n", targetHelp)
	}
	return nil
}

func writeFlags(table *tabwriter.Writer, flags []Flag) {
	for _, flag := range flags {
		short := ""
		if flag.Short != "" {
			short = "-" + flag.Short + ", "
		}
		fmt.Fprintf(table, "  %s%s\t%s\n", short, flag.synopsis(), flag.Help)
	}
}

func (f Flag) synopsis() string { return strings.TrimSpace("--" + f.Name + " " + f.Value) }

// usage is the synopsis with the command's flags.
func (c *Command) usage() string {
	usage := c.synopsis()
	for _, flag := range c.Flags {
		usage += " [" + flag.synopsis() + "]"
	}
	return usage
}
