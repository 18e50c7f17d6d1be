package command

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var scriptCommands = []*Command{{
	Name: "eval", Usage: "[SCRIPT...]", Summary: "run JavaScript in the page, and print its value as JSON", Run: evaluate,
	Stdin: func(in *Invocation) bool { return in.On("stdin") },
	Flags: []Flag{
		{Name: "stdin", Help: "read the script from standard input"},
		{Name: "base64", Short: "b", Help: "the script is in base64"},
	},
}}

func evaluate(ctx context.Context, c *Call) (*Output, error) {
	script := c.Rest(0) + c.Stdin
	if strings.TrimSpace(script) == "" || len(c.Args) > 0 && c.On("stdin") {
		return nil, c.usageError("needs one script, as an argument or with --stdin")
	}
	if c.On("base64") {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(script))
		if err != nil || !utf8.Valid(decoded) {
			return nil, fault.New(fault.BadInput, "The script is not UTF-8 text in base64. Leave out --base64 for a plain script.")
		}
		script = string(decoded)
	}
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Eval{Eval: &wire.EvalStep{Script: script}}})
	if err != nil {
		return nil, err
	}
	value := acted.GetJson()
	output := &Output{Page: value, Data: map[string]any{"origin": acted.GetSubject(), "result": nil}}
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(value), "", "  ") == nil {
		output.Page, output.Data["result"] = indented.String(), json.RawMessage(value)
	} else if value != "" {
		output.Data["unserializable"] = value
	}
	return output, nil
}
