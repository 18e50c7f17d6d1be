package command

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tabwire/host/internal/fault"
)

// Invocation is a command line that the table accepts.
type Invocation struct {
	Command *Command
	// Argv is the line as it was given, and Args its words after the command's name, without flags.
	Argv, Args []string
	flags      map[string]string
}

// flagPattern leaves out negative numbers, and text that merely starts with a dash.
var flagPattern = regexp.MustCompile(`(?s)^(--[a-zA-Z][\w-]*|-[a-zA-Z])(?:=(.*))?$`)

type parser struct {
	Invocation
	// name is as much of the command's name as has been read.
	name string
	// typed holds each flag as it was spelt. One that came before the command is checked against it at the end.
	typed map[string]string
}

// Parse reads a command line. Flags may stand anywhere before a "--", and no word after it lengthens a command's name.
func Parse(argv []string) (*Invocation, error) {
	p := &parser{Invocation: Invocation{Argv: argv, flags: map[string]string{}}, typed: map[string]string{}}
	words := tidy(argv)
	for i := 0; i < len(words); i++ {
		if words[i] == "--" {
			if p.Command != nil {
				p.Args = append(p.Args, words[i+1:]...)
				break
			}
			for _, word := range words[i+1:] {
				p.addWord(word)
			}
			break
		}
		match := flagPattern.FindStringSubmatch(words[i])
		if match == nil {
			p.addWord(words[i])
			continue
		}
		rest := words[i+1:]
		inline := len(match[0]) > len(match[1])
		if inline {
			rest = []string{match[2]}
		}
		used, err := p.addFlag(match[1], rest, inline)
		if err != nil {
			return nil, err
		}
		if used && !inline {
			i++
		}
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return &p.Invocation, nil
}

// tidy mends two slips that have one possible meaning: the whole line as one word, and the program's name in front.
func tidy(argv []string) []string {
	if len(argv) == 1 {
		if words, err := splitLine(argv[0]); err == nil {
			argv = words
		}
	}
	if len(argv) > 0 && argv[0] == "agent-browser" {
		return argv[1:]
	}
	return argv
}

func (p *parser) addWord(word string) {
	longer := strings.TrimSpace(p.name + " " + word)
	if len(p.Args) == 0 && word != "" && (p.name == "" || !strings.Contains(word, " ") && isName(longer)) {
		p.name, p.Command = longer, lookUp(longer)
	} else {
		p.Args = append(p.Args, word)
	}
}

func isName(words string) bool {
	return lookUp(words) != nil || len(below(words)) > 0 || refusedCommands[words] != ""
}

func findFlag(flags []Flag, typed string) (Flag, bool) {
	index := slices.IndexFunc(flags, func(flag Flag) bool { return typed == "--"+flag.Name || typed == "-"+flag.Short })
	if index < 0 {
		return Flag{}, false
	}
	return flags[index], true
}

// flagsSoFar are those of the command or, while it is not known yet, of every command that it may turn out to be.
func (p *parser) flagsSoFar() []Flag {
	if p.Command != nil {
		return slices.Concat(p.Command.Flags, globalFlags)
	}
	flags := slices.Clone(globalFlags)
	for _, command := range allCommands() {
		flags = append(flags, command.Flags...)
	}
	return flags
}

// addFlag reports whether the flag took the first word of rest as its value.
func (p *parser) addFlag(typed string, rest []string, inline bool) (used bool, err error) {
	flag, known := findFlag(p.flagsSoFar(), typed)
	switch {
	case !known && p.name != "" && p.Command == nil && len(below(p.name)) == 0:
		return false, p.unknownCommand()
	case !known:
		return false, p.unknownFlag(typed)
	case strings.HasPrefix(flag.Value, "[") && !inline && (len(rest) == 0 || rest[0] == "--" || flagPattern.MatchString(rest[0])):
		p.flags[flag.Name], p.typed[flag.Name] = "", typed
		return false, nil
	case flag.Value != "" && len(rest) == 0:
		return false, fault.New(fault.BadInput, "%s needs a value: %s %s.", typed, typed, flag.Value)
	}
	used = flag.Value != "" || len(rest) > 0 && (rest[0] == "true" || rest[0] == "false")
	if inline && !used {
		return false, fault.New(fault.BadInput, "%s takes only true or false.", typed)
	}
	p.flags[flag.Name] = "true"
	if used {
		p.flags[flag.Name] = rest[0]
	}
	p.typed[flag.Name] = typed
	return used, nil
}

func (p *parser) finish() error {
	switch {
	case p.On("version"):
		p.divert("version", nil)
		return nil
	case p.On("help") || p.name == "" && len(p.Args) == 0:
		p.divert("help", strings.Fields(p.name))
		return nil
	case p.Command == nil:
		return p.unknownCommand()
	}
	for name, typed := range p.typed {
		if _, known := findFlag(p.flagsSoFar(), "--"+name); !known {
			return p.unknownFlag(typed)
		}
	}
	least, most := p.Command.arity()
	if len(p.Args) < least {
		return p.usageError("needs more arguments")
	}
	if most >= 0 && len(p.Args) > most {
		return p.usageError("got too many arguments; quote one that holds spaces")
	}
	return nil
}

// divert turns the line into a request for help or the version, whatever else it asked for.
func (p *parser) divert(name string, args []string) {
	p.Command, p.Args = lookUp(name), args
	maps.DeleteFunc(p.flags, func(flag, _ string) bool { return flag != "json" })
}

func (p *parser) unknownCommand() error {
	if instead := refusedCommands[p.name]; instead != "" {
		return fault.New(fault.Unsupported, "`%s` is not supported. %s", p.name, instead)
	}
	if choices := below(p.name); len(choices) > 0 {
		var synopses []string
		for _, command := range choices {
			synopses = append(synopses, command.synopsis())
		}
		return fault.New(fault.BadInput, "`%s` must go on as one of: %s.", p.name, strings.Join(synopses, "; "))
	}
	var names []string
	for _, command := range allCommands() {
		names = append(names, command.Name)
	}
	return fault.New(fault.BadInput, "Unknown command %.40q. Did you mean `%s`? `--help` lists them all.", p.name, fault.Nearest(p.name, names))
}

func (p *parser) unknownFlag(typed string) error {
	if instead := refusedFlags[typed]; instead != "" {
		return fault.New(fault.Unsupported, "%s is not supported. %s", typed, instead)
	}
	if p.Command == nil {
		return fault.New(fault.BadInput, "Unknown flag %.40s. `--help` lists the flags.", typed)
	}
	return fault.New(fault.BadInput, "`%s` has no flag %.40s. If it is text, put `--` before it. Usage: %s", p.Command.Name, typed, p.Command.usage())
}

func (in *Invocation) usageError(problem string) error {
	return fault.New(fault.BadInput, "`%s` %s. Usage: %s", in.Command.Name, problem, in.Command.usage())
}

// Has reports whether the flag was given.
func (in *Invocation) Has(flag string) bool {
	_, given := in.flags[flag]
	return given
}

// On reports whether a switch was given, and not as false.
func (in *Invocation) On(flag string) bool { return in.flags[flag] == "true" }

// Flag returns a flag's value, or "".
func (in *Invocation) Flag(name string) string { return in.flags[name] }

// Count returns a flag's value as a whole number from 0 to most, or 0 if it was not given.
func (in *Invocation) Count(flag string, most int) (int, error) {
	if !in.Has(flag) {
		return 0, nil
	}
	return wholeNumber("--"+flag, in.flags[flag], 0, most)
}

// Arg returns an argument, or "" past the last.
func (in *Invocation) Arg(index int) string {
	if index < len(in.Args) {
		return in.Args[index]
	}
	return ""
}

// Rest returns the arguments from index on, as one text.
func (in *Invocation) Rest(index int) string {
	return strings.Join(in.Args[min(index, len(in.Args)):], " ")
}

// Take removes a flag and returns its value, or "".
func (in *Invocation) Take(flag string) string {
	defer delete(in.flags, flag)
	return in.flags[flag]
}

// Default gives a flag a value unless it has one.
func (in *Invocation) Default(flag, value string) {
	if !in.Has(flag) {
		in.flags[flag] = value
	}
}

// Line spells the invocation out again, in a form that parses to the same.
func (in *Invocation) Line() []string {
	line := strings.Fields(in.Command.Name)
	for _, name := range slices.Sorted(maps.Keys(in.flags)) {
		line = append(line, "--"+name+"="+in.flags[name])
	}
	return append(append(line, "--"), in.Args...)
}

// ReadsStdin reports whether the command takes its input from standard input.
func (in *Invocation) ReadsStdin() bool { return in.Command.Stdin != nil && in.Command.Stdin(in) }

func wholeNumber(what, text string, least, most int) (int, error) {
	number, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || number < least || number > most {
		return 0, fault.New(fault.BadInput, "%s must be a whole number from %d to %d, not %.40q.", what, least, most, text)
	}
	return number, nil
}

func oneOf(what, text string, choices ...string) error {
	if slices.Contains(choices, text) {
		return nil
	}
	return fault.New(fault.BadInput, "%s must be one of %s, not %.40q.", what, strings.Join(choices, ", "), text)
}
