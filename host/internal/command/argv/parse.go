package argv

import (
	"maps"
	"slices"
	"strings"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

// flagPattern leaves out negative numbers, and text that merely starts with a dash.
var flagPattern = lazy.Regexp(`(?s)^(--[a-zA-Z][\w-]*|-[a-zA-Z])(?:=(.*))?$`)

type parser struct {
	Line
	grammar *Grammar
	// name is as much of the command's name as has been read.
	name string
	// typed holds each flag as it was spelt. One that came before the command is checked against it at the end.
	typed map[string]string
}

// Parse reads a command line. Flags may stand anywhere before a "--". Once a command is named, the words after "--" are all arguments.
func (g *Grammar) Parse(argv []string) (*Line, error) {
	p := &parser{grammar: g, Line: Line{Argv: argv, flags: map[string]string{}}, typed: map[string]string{}}
	words := tidy(argv)
	for i := 0; i < len(words); i++ {
		if words[i] == "--" {
			if p.Spec != nil {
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
	return &p.Line, nil
}

// tidy corrects two common mistakes: the whole line as one word, and the program's name in front.
func tidy(argv []string) []string {
	if len(argv) == 1 {
		if words, err := Split(argv[0]); err == nil {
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
	if len(p.Args) == 0 && word != "" && (p.name == "" || !strings.Contains(word, " ") && p.isName(longer)) {
		p.name, p.Spec = longer, p.grammar.Find(longer)
	} else {
		p.Args = append(p.Args, word)
	}
}

func (p *parser) isName(words string) bool {
	return p.grammar.Find(words) != nil || len(p.grammar.Below(words)) > 0 || refusedCommands[words] != ""
}

func findFlag(flags []Flag, typed string) (Flag, bool) {
	index := slices.IndexFunc(flags, func(flag Flag) bool { return typed == "--"+flag.Name || typed == "-"+flag.Short })
	if index < 0 {
		return Flag{}, false
	}
	return flags[index], true
}

// flagsSoFar are those of the command or, until it has been named, of every command.
func (p *parser) flagsSoFar() []Flag {
	if p.Spec != nil {
		return slices.Concat(p.Spec.Flags, p.grammar.Global)
	}
	flags := slices.Clone(p.grammar.Global)
	for _, command := range p.grammar.Specs {
		flags = append(flags, command.Flags...)
	}
	return flags
}

// addFlag reports whether the flag took the first word of rest as its value.
func (p *parser) addFlag(typed string, rest []string, inline bool) (used bool, err error) {
	flag, known := findFlag(p.flagsSoFar(), typed)
	switch {
	case !known && p.name != "" && p.Spec == nil && len(p.grammar.Below(p.name)) == 0:
		return false, p.grammar.Unknown(p.name)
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
	switch earlier, isGiven := p.flags[flag.Name]; {
	case !used:
		p.flags[flag.Name] = "true"
	case flag.Repeats && isGiven:
		p.flags[flag.Name] = earlier + between + rest[0]
	default:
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
	case p.Spec == nil:
		return p.grammar.Unknown(p.name)
	}
	for name, typed := range p.typed {
		if _, known := findFlag(p.flagsSoFar(), "--"+name); !known {
			return p.unknownFlag(typed)
		}
	}
	least, most := p.Spec.arity()
	if len(p.Args) < least {
		return p.UsageError("needs more arguments")
	}
	if most >= 0 && len(p.Args) > most {
		return p.UsageError("got too many arguments; quote one that holds spaces")
	}
	return nil
}

// divert turns the line into a request for help or the version, whatever else it asked for.
func (p *parser) divert(name string, args []string) {
	p.Spec, p.Args = p.grammar.Find(name), args
	maps.DeleteFunc(p.flags, func(flag, _ string) bool { return flag != "json" })
}

func (p *parser) unknownFlag(typed string) error {
	if instead := refusedFlags[typed]; instead != "" {
		return fault.New(fault.Unsupported, "%s is not supported. %s", typed, instead)
	}
	if p.Spec == nil {
		return fault.New(fault.BadInput, "Unknown flag %.40s. `--help` lists the flags.", typed)
	}
	return fault.New(fault.BadInput, "`%s` has no flag %.40s. If it is text, put `--` before it. Usage: %s", p.Spec.Name, typed, p.Spec.FullUsage())
}

// Unknown explains why no command has this name.
func (g *Grammar) Unknown(name string) error {
	if instead := refusedCommands[name]; instead != "" {
		return fault.New(fault.Unsupported, "`%s` is not supported. %s", name, instead)
	}
	if choices := g.Below(name); len(choices) > 0 {
		var synopses []string
		for _, command := range choices {
			synopses = append(synopses, command.Synopsis())
		}
		return fault.New(fault.BadInput, "`%s` must go on as one of: %s.", name, strings.Join(synopses, "; "))
	}
	var names []string
	for _, command := range g.Specs {
		names = append(names, command.Name)
	}
	return fault.New(fault.BadInput, "Unknown command %.40q. Did you mean `%s`? `--help` lists them all.", name, fault.Nearest(name, names))
}
