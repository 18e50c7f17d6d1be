package command

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
)

var scriptCommands = []*Entry{{
	Name: "eval", Usage: "[SCRIPT...]", Summary: "run JavaScript in the page, and print its value as JSON", Parse: parseEval,
	Stdin: withStdinFlag,
	Flags: []argv.Flag{
		{Name: "stdin", Help: "read the script from standard input"},
		{Name: "base64", Short: "b", Help: "the script is in base64"},
	},
}}

// Eval runs JavaScript in the page.
type Eval struct{ Script string }

func parseEval(in *argv.Line) (Command, error) {
	script := in.Rest(0) + in.Stdin
	if strings.TrimSpace(script) == "" || len(in.Args) > 0 && in.On("stdin") {
		return nil, in.UsageError("needs one script, as an argument or with --stdin")
	}
	if in.On("base64") {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(script))
		if err != nil || !utf8.Valid(decoded) {
			return nil, fault.New(fault.BadInput, "The script is not UTF-8 text in base64. Leave out --base64 for a plain script.")
		}
		script = string(decoded)
	}
	return Eval{script}, nil
}

func (e Eval) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Eval{Eval: &wire.EvalStep{Script: e.Script}}})
	return scriptValue{acted.GetScriptJson(), acted.GetSubject()}, err
}

// scriptValue holds JSON or, for a value that JSON lacks, a word such as undefined.
type scriptValue struct{ value, origin string }

func (s scriptValue) Output() *Output {
	output := &Output{Page: s.value, Data: object{"origin": s.origin, "result": nil}}
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(s.value), "", "  ") == nil {
		output.Page, output.Data["result"] = indented.String(), json.RawMessage(s.value)
	} else if s.value != "" {
		output.Data["unserializable"] = s.value
	}
	return output
}
