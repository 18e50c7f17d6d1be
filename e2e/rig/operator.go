package rig

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Operator is one agent session that runs `tabwire browser` commands.
type Operator struct {
	*testing.T
	CLI *CLI
	// flags go with every command.
	flags []string
}

// NewOperator returns a session whose tabs are closed when the test ends.
func NewOperator(t *testing.T, cli *CLI, flags ...string) *Operator {
	o := &Operator{t, cli, flags}
	t.Cleanup(func() { o.Try("close") })
	return o
}

func (o *Operator) argv(args []string) []string {
	return slices.Concat([]string{"browser"}, o.flags, args)
}

// Try runs a command, whatever its exit status.
func (o *Operator) Try(args ...string) Output {
	o.Helper()
	return o.CLI.Run(o.T, o.argv(args)...)
}

// OK runs a command that must succeed, and returns its trimmed output.
func (o *Operator) OK(args ...string) string {
	o.Helper()
	out := o.CLI.OK(o.T, o.argv(args)...)
	o.Logf("%.200q\n%.1500s", args, out)
	return out
}

// Is checks the whole output of a command.
func (o *Operator) Is(want string, args ...string) {
	o.Helper()
	if got := o.OK(args...); got != want {
		o.Errorf("%q printed:\n%s\nwant:\n%s", args, got, want)
	}
}

// Says checks a part of the output, and returns all of it.
func (o *Operator) Says(part string, args ...string) string {
	o.Helper()
	out := o.OK(args...)
	Contains(o.T, out, part)
	return out
}

// Fails checks the envelope of a command that must fail, and returns its message.
func (o *Operator) Fails(code, words string, args ...string) string {
	o.Helper()
	out := o.Try(append([]string{"--json"}, args...)...)
	var envelope struct {
		Success     bool
		Error, Code string
	}
	err := json.Unmarshal([]byte(out.Stdout), &envelope)
	o.Logf("%.200q\n✗ %s", args, envelope.Error)
	if err != nil || out.Status != 1 || envelope.Success || envelope.Code != code || !strings.Contains(envelope.Error, words) {
		o.Errorf("%q gave %s%s\nwant %s with %q", args, out.Stdout, out.Stderr, code, words)
	}
	return envelope.Error
}

// Ref is RefIn for this session's test.
func (o *Operator) Ref(text string, parts ...string) string {
	o.Helper()
	return RefIn(o.T, text, parts...)
}

var refPattern = regexp.MustCompile(`ref=(e\d+)`)

// RefIn returns the ref on the first line of text that holds all the parts.
func RefIn(t testing.TB, text string, parts ...string) string {
	t.Helper()
	for line := range strings.Lines(text) {
		lacks := func(part string) bool { return !strings.Contains(line, part) }
		if match := refPattern.FindStringSubmatch(line); match != nil && !slices.ContainsFunc(parts, lacks) {
			return "@" + match[1]
		}
	}
	t.Fatalf("no ref for %q in:\n%s", parts, text)
	return ""
}
