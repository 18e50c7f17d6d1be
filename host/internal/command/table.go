// Package command carries out agent-browser's commands in the user's browser.
//
// A line is parsed once, into a typed Command. Running that gives a typed Result, which words itself as an Output.
// Rendering comes last, and adds the budget, the untrusted mark and the --json envelope.
// Each family of commands has a file, with its entries in the table.
package command

import (
	"context"
	"slices"

	"tabwire/host/internal/command/argv"
)

// Command is one thing to do, with its arguments checked. Running it leaves it unchanged, so it can be run again.
type Command interface {
	Run(ctx context.Context, c *Call) (Result, error)
}

// Result is what a command found or did.
type Result interface {
	Output() *Output
}

// Entry is a command's row in the table. Parsing, help, batches and routing know a command only through it.
type Entry struct {
	// Name, Aliases, Usage and Flags are as in argv.Spec.
	Name    string
	Aliases []string
	Usage   string
	Flags   []argv.Flag
	Summary string
	Parse   parser
	// Stdin says when the command reads standard input. Nil is never.
	Stdin func(*argv.Line) bool
	// SecretFrom gives the first argument that may be a secret, which a batch does not echo. Nil is none.
	SecretFrom func(*argv.Line) int
	// Offline commands need no browser.
	Offline bool
	// StartsJob gives the command a new profile under --fresh. EndsSession ends the throw-away browser.
	StartsJob, EndsSession bool
	// RunsOthers says that the output is that of several commands, also when one fails.
	RunsOthers bool
	// KeepsBudget holds the output to its budget even on the command line under --json.
	KeepsBudget bool
	// SavesIfCancelled makes the command line wait for the result after an interrupt.
	SavesIfCancelled bool
}

type parser func(in *argv.Line) (Command, error)

// always is the parser of a command with no arguments.
func always(command Command) parser {
	return func(*argv.Line) (Command, error) { return command, nil }
}

func fromArgument(index int) func(*argv.Line) int {
	return func(*argv.Line) int { return index }
}

type family struct {
	title    string
	commands []*Entry
}

var families = []family{
	{"Navigate", navigationCommands},
	{"Look", slices.Concat(snapshotCommands, readCommands, collectCommands, queryCommands)},
	{"Act", slices.Concat(pointerCommands, inputCommands, findCommands)},
	{"Wait and script", slices.Concat(waitCommands, scriptCommands)},
	{"Tabs, frames and dialogs", slices.Concat(tabCommands, handoverCommands, pickCommands)},
	{"Files and pictures", slices.Concat(uploadCommands, downloadCommands, screenshotCommands, videoCommands)},
	{"Debug", slices.Concat(consoleCommands, networkCommands, routeCommands, recordCommands)},
	{"Emulate, cookies and storage", slices.Concat(emulationCommands, cookieCommands, storageCommands, stateCommands)},
	{"Flows", flowCommands},
	{"Other", slices.Concat(batchCommands, helpCommands)},
}

var globalFlags = []argv.Flag{
	{Name: "json", Help: "print {success, data, error}"},
	{Name: "timeout", Value: "MS", Help: "how long to wait: 5000 for a target, 25000 for a page, a wait or a script"},
	{Name: "max-output", Value: "CHARS", Help: "the budget of the result; 0 for none"},
	{Name: "overwrite", Help: "let a tool call replace a file that tabwire did not write"},
	{Name: "content-boundaries", Help: "mark page text as untrusted"},
	{Name: "session", Value: "NAME", Help: "a separate set of tabs"},
	{Name: "profile", Value: "LABEL", Help: "the connected Chrome profile to use"},
	{Name: "browser", Value: "KIND", Help: "auto, everyday, visible or headless"},
	{Name: "fresh", Help: "move this session to a throw-away browser with no logins, until `close`"},
	{Name: "session-name", Value: "NAME", Help: "move it to a browser whose logins last under this name"},
	{Name: "state", Value: "PATH", Help: "move it to a browser that tabwire starts, with the logins of this file"},
	{Name: "user-agent", Value: "TEXT", Help: "move it to a browser that tabwire starts with this user agent"},
	{Name: "headed", Help: "show the window of a browser that tabwire starts"},
	{Name: "auto-connect", Help: "move it to the user's everyday browser"},
	{Name: "pin-tab", Help: "always on: a lost tab is an error"},
	{Name: "help", Short: "h", Help: "describe a command"},
	{Name: "version", Short: "V", Help: "print the version"},
}

var grammar, entries = indexTable()

func indexTable() (*argv.Grammar, map[*argv.Spec]*Entry) {
	grammar, entries := &argv.Grammar{Global: globalFlags}, map[*argv.Spec]*Entry{}
	for _, family := range families {
		for _, entry := range family.commands {
			spec := &argv.Spec{Name: entry.Name, Aliases: entry.Aliases, Usage: entry.Usage, Flags: entry.Flags}
			grammar.Specs, entries[spec] = append(grammar.Specs, spec), entry
		}
	}
	return grammar, entries
}
