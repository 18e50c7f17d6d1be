// Package command carries out agent-browser's command line in the user's browser.
// One table drives parsing, dispatch and help; each family of commands has a file.
package command

import (
	"context"
	"slices"
	"strings"
)

// Command is one row of the table.
type Command struct {
	// Name may be several words, such as "get text".
	Name    string
	Aliases []string
	// Usage lists the arguments, and sets how many there may be: NAME is required, [NAME] optional, NAME... repeats.
	Usage   string
	Summary string
	Flags   []Flag
	// Stdin says when the command reads standard input. Nil is never.
	Stdin func(*Invocation) bool
	// Offline commands need no browser.
	Offline bool
	Run     func(context.Context, *Call) (*Output, error)
}

// Flag is an option of one command, or of all.
type Flag struct {
	Name, Short string
	// Value names the flag's value. Empty is a switch, and [NAME] may be left out.
	Value string
	Help  string
}

type family struct {
	title    string
	commands []*Command
}

// families is filled in init because help and batch, which are in it, also read it.
var families []family

func init() {
	families = []family{
		{"Navigate", navigationCommands},
		{"Look", slices.Concat(snapshotCommands, readCommands, queryCommands)},
		{"Act", slices.Concat(pointerCommands, inputCommands, findCommands)},
		{"Wait and script", slices.Concat(waitCommands, scriptCommands)},
		{"Tabs, frames and dialogs", slices.Concat(tabCommands, handoverCommands)},
		{"Files and pictures", slices.Concat(uploadCommands, downloadCommands, screenshotCommands)},
		{"Debug", slices.Concat(consoleCommands, networkCommands, routeCommands, recordCommands)},
		{"Emulate, cookies and storage", slices.Concat(emulationCommands, cookieCommands, storageCommands)},
		{"Other", slices.Concat(batchCommands, helpCommands)},
	}
}

var globalFlags = []Flag{
	{Name: "json", Help: "print {success, data, error}"},
	{Name: "timeout", Value: "MS", Help: "how long to wait: 5000 for a target, 25000 for a page, a wait or a script"},
	{Name: "max-output", Value: "CHARS", Help: "the budget of the result; 0 for none"},
	{Name: "overwrite", Help: "let a tool call replace a file that tabwire did not write"},
	{Name: "content-boundaries", Help: "mark page text as untrusted"},
	{Name: "session", Value: "NAME", Help: "a separate set of tabs"},
	{Name: "profile", Value: "LABEL", Help: "the connected Chrome profile to use"},
	{Name: "browser", Value: "KIND", Help: "auto, everyday, visible or headless"},
	{Name: "fresh", Help: "move this session to a throw-away browser with no logins, until `close`"},
	{Name: "pin-tab", Help: "always on: a lost tab is an error"},
	{Name: "help", Short: "h", Help: "describe a command"},
	{Name: "version", Short: "V", Help: "print the version"},
}

func allCommands() []*Command {
	var commands []*Command
	for _, family := range families {
		commands = append(commands, family.commands...)
	}
	return commands
}

func lookUp(name string) *Command {
	for _, command := range allCommands() {
		if command.Name == name || slices.Contains(command.Aliases, name) {
			return command
		}
	}
	return nil
}

// below returns the commands whose names continue these words.
func below(words string) []*Command {
	return slices.DeleteFunc(allCommands(), func(command *Command) bool {
		return !slices.ContainsFunc(append([]string{command.Name}, command.Aliases...), func(name string) bool {
			return strings.HasPrefix(name, words+" ")
		})
	})
}

// arity returns how many arguments the command takes. The most is -1 for any number.
func (c *Command) arity() (least, most int) {
	for word := range strings.FieldsSeq(c.Usage) {
		if !strings.HasPrefix(word, "[") {
			least++
		}
		most++
	}
	if strings.Contains(c.Usage, "...") {
		most = -1
	}
	return least, most
}

func (c *Command) synopsis() string { return strings.TrimSpace(c.Name + " " + c.Usage) }
