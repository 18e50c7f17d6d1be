package argv

import (
	"maps"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// between parts the values of a flag that repeats. No word of a command line holds it.
const between = "\x00"

// Line is a command line that the grammar accepts.
type Line struct {
	Spec *Spec
	// Argv is the line as it was given, and Args its words after the command's name, without flags.
	Argv, Args []string
	// Stdin is the standard input that came with the line.
	Stdin string
	// Bound gives words the targets that they stand for, where no typed word could name those.
	Bound map[string]*wire.Target
	flags map[string]string
}

// UsageError says what is wrong with the line, and how the command is written.
func (in *Line) UsageError(problem string) error {
	return fault.New(fault.BadInput, "`%s` %s. Usage: %s", in.Spec.Name, problem, in.Spec.FullUsage())
}

// Has reports whether the flag was given.
func (in *Line) Has(flag string) bool {
	_, given := in.flags[flag]
	return given
}

// On reports whether a switch was given, and not as false.
func (in *Line) On(flag string) bool { return in.flags[flag] == "true" }

// Flag returns a flag's value, or "".
func (in *Line) Flag(name string) string { return in.flags[name] }

// Flags returns each value of a flag that repeats.
func (in *Line) Flags(name string) []string {
	if !in.Has(name) {
		return nil
	}
	return strings.Split(in.flags[name], between)
}

// Count returns a flag's value as a whole number from 0 to most, or 0 if it was not given.
func (in *Line) Count(flag string, most int) (int, error) {
	if !in.Has(flag) {
		return 0, nil
	}
	return WholeNumber("--"+flag, in.flags[flag], 0, most)
}

// Arg returns an argument, or "" past the last.
func (in *Line) Arg(index int) string {
	if index < len(in.Args) {
		return in.Args[index]
	}
	return ""
}

// Rest returns the arguments from index on, as one text.
func (in *Line) Rest(index int) string {
	return strings.Join(in.Args[min(index, len(in.Args)):], " ")
}

// Take removes a flag and returns its value, or "".
func (in *Line) Take(flag string) string {
	defer delete(in.flags, flag)
	return in.flags[flag]
}

// Default gives a flag a value unless it has one.
func (in *Line) Default(flag, value string) {
	if !in.Has(flag) {
		in.flags[flag] = value
	}
}

// Words spells the line out again, in a form that parses to the same.
func (in *Line) Words() []string {
	line := strings.Fields(in.Spec.Name)
	for _, name := range slices.Sorted(maps.Keys(in.flags)) {
		for _, value := range in.Flags(name) {
			line = append(line, "--"+name+"="+value)
		}
	}
	return append(append(line, "--"), in.Args...)
}

// List reads a flag's value as words between commas, in lower case, each one of the choices.
func (in *Line) List(flag string, choices ...string) ([]string, error) {
	if !in.Has(flag) {
		return nil, nil
	}
	var words []string
	for word := range strings.SplitSeq(strings.ToLower(in.Flag(flag)), ",") {
		word = strings.TrimSpace(word)
		if err := OneOf("Each of --"+flag, word, choices...); err != nil {
			return nil, err
		}
		words = append(words, word)
	}
	return words, nil
}
