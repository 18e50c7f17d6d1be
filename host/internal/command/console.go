package command

import (
	"context"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
)

// ConsoleLevels are the levels of a ConsoleMessage.
var ConsoleLevels = []string{"log", "info", "warn", "error", "debug", "trace", pageError}

const pageError = "page-error"

// ConsoleMessage is one entry of Data["messages"] after `console`, and of Data["errors"] after `errors`.
type ConsoleMessage struct {
	Level  string   `json:"type"`
	Text   string   `json:"text"`
	Args   []string `json:"args,omitempty"`
	URL    string   `json:"url,omitempty"`
	Line   uint32   `json:"line,omitempty"`
	Column uint32   `json:"column,omitempty"`
	// Time is in milliseconds since 1970.
	Time float64 `json:"timestamp"`
}

var clearFlag = Flag{Name: "clear", Help: "then forget them"}

var consoleCommands = []*Command{
	{
		Name: "console", Summary: "print the page's messages and errors, in order, from its load on", Run: showConsole,
		Flags: []Flag{{Name: "level", Value: "LIST", Help: "only these: " + strings.Join(ConsoleLevels, ",")}, clearFlag},
	},
	{Name: "errors", Summary: "print the page's uncaught errors", Run: showErrors, Flags: []Flag{clearFlag}},
}

// list reads a flag's value as words between commas, in lower case, each one of the choices.
func (in *Invocation) list(flag string, choices ...string) ([]string, error) {
	if !in.Has(flag) {
		return nil, nil
	}
	var words []string
	for word := range strings.SplitSeq(strings.ToLower(in.Flag(flag)), ",") {
		word = strings.TrimSpace(word)
		if err := oneOf("Each of --"+flag, word, choices...); err != nil {
			return nil, err
		}
		words = append(words, word)
	}
	return words, nil
}

func showConsole(ctx context.Context, c *Call) (*Output, error) {
	levels, err := c.list("level", ConsoleLevels...)
	if err != nil {
		return nil, err
	}
	return c.console(ctx, levels, "messages", "No console messages.")
}

func showErrors(ctx context.Context, c *Call) (*Output, error) {
	return c.console(ctx, []string{pageError}, "errors", "No uncaught errors.")
}

func (c *Call) console(ctx context.Context, levels []string, key, none string) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Console{Console: &wire.ConsoleStep{Levels: levels, Clear: c.On("clear")}}})
	if err != nil {
		return nil, err
	}
	messages := []ConsoleMessage{}
	var shown []string
	for _, entry := range acted.GetConsole() {
		messages = append(messages, ConsoleMessage{
			entry.GetLevel(), entry.GetText(), entry.GetArgs(), entry.GetUrl(), entry.GetLine(), entry.GetColumn(), entry.GetTime(),
		})
		line := fmt.Sprintf("[%s] %s", entry.GetLevel(), strings.ReplaceAll(entry.GetText(), "\n", "\n  "))
		if entry.GetLevel() == pageError && entry.GetUrl() != "" && !strings.Contains(line, "    at ") {
			line += fmt.Sprintf(" (%s:%d:%d)", entry.GetUrl(), entry.GetLine(), entry.GetColumn())
		}
		shown = append(shown, line)
	}
	return c.listing(shown, none, acted.GetNote(), map[string]any{key: messages}), nil
}

// listing is the output of a command that prints a log or a store, one line for each entry.
func (c *Call) listing(entries []string, none, note string, data map[string]any) *Output {
	output := &Output{Page: lines(entries...), Footer: note, Data: data}
	if len(entries) == 0 {
		output.Text = none
	}
	if note != "" {
		data["note"] = note
	}
	if c.On("clear") {
		output.Footer, data["cleared"] = lines(note, "✓ Cleared"), true
	}
	return output
}
