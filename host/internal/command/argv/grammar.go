// Package argv splits agent-browser's command line into a command's name, its arguments and its flags.
package argv

import (
	"slices"
	"strings"
)

// Grammar lists the commands that a line may name. It must have "help" and "version".
type Grammar struct {
	Specs []*Spec
	// Global are the flags of every command.
	Global []Flag
}

// Spec is how one command is written.
type Spec struct {
	// Name may be several words, such as "get text".
	Name    string
	Aliases []string
	// Usage lists the arguments, and sets how many there may be: NAME is required, [NAME] optional, NAME... repeats.
	Usage string
	Flags []Flag
}

// Flag is an option of one command, or of all.
type Flag struct {
	Name, Short string
	// Value names the flag's value. Empty is a switch, and [NAME] may be left out.
	Value string
	Help  string
	// Repeats keeps every value of a flag that is given several times.
	Repeats bool
}

// Find returns the command with this name or alias, or nil.
func (g *Grammar) Find(name string) *Spec {
	for _, command := range g.Specs {
		if command.Name == name || slices.Contains(command.Aliases, name) {
			return command
		}
	}
	return nil
}

// Below returns the commands whose names continue these words.
func (g *Grammar) Below(words string) []*Spec {
	return slices.DeleteFunc(slices.Clone(g.Specs), func(command *Spec) bool {
		return !slices.ContainsFunc(append([]string{command.Name}, command.Aliases...), func(name string) bool {
			return strings.HasPrefix(name, words+" ")
		})
	})
}

// arity returns how many arguments the command takes. The most is -1 for any number.
func (c *Spec) arity() (least, most int) {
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

// Synopsis is the name with its arguments.
func (c *Spec) Synopsis() string { return strings.TrimSpace(c.Name + " " + c.Usage) }

// FullUsage is the synopsis with the command's flags.
func (c *Spec) FullUsage() string {
	usage := c.Synopsis()
	for _, flag := range c.Flags {
		usage += " [" + flag.Synopsis() + "]"
	}
	return usage
}

// Synopsis is the flag with its value.
func (f Flag) Synopsis() string { return strings.TrimSpace("--" + f.Name + " " + f.Value) }
