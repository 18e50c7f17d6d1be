package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
)

var consoleLevels = []string{"log", "info", "warn", "error", "debug", "trace", pageError}

const pageError = "page-error"

// ConsoleMessage is one message or uncaught error of the page.
type ConsoleMessage struct {
	Level  string   `json:"type"`
	Text   string   `json:"text"`
	Args   []string `json:"args,omitempty"`
	URL    string   `json:"url,omitempty"`
	Line   uint32   `json:"line,omitempty"`
	Column uint32   `json:"column,omitempty"`
	// Time is in milliseconds since 1970.
	Time float64 `json:"timestamp"`
	// File and Generated are set if a source map applies. URL, Line and Column are then the original's.
	File      string     `json:"file,omitempty"`
	Generated *codePlace `json:"generated,omitempty"`
}

type codePlace struct {
	URL    string `json:"url"`
	Line   uint32 `json:"line"`
	Column uint32 `json:"column"`
}

var clearFlag = argv.Flag{Name: "clear", Help: "then forget them"}

var consoleCommands = []*Entry{
	{
		Name: "console", Summary: "print the page's messages and errors, in order, from its load on", Parse: parseConsole,
		Flags: []argv.Flag{{Name: "level", Value: "LIST", Help: "only these: " + strings.Join(consoleLevels, ",")}, clearFlag},
	},
	{Name: "errors", Summary: "print the page's uncaught errors", Parse: parseErrors, Flags: []argv.Flag{clearFlag}},
}

// Console reads the page's messages of these levels, or of all.
type Console struct {
	Levels []string
	Clear  bool
}

func parseConsole(in *argv.Line) (Command, error) {
	levels, err := in.List("level", consoleLevels...)
	return Console{levels, in.On("clear")}, err
}

func (q Console) Run(ctx context.Context, c *Call) (Result, error) { return q.Read(ctx, c) }

// Read is Run for a caller that words the log in its own way.
func (q Console) Read(ctx context.Context, c *Call) (ConsoleLog, error) {
	acted, err := c.Act(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Console{Console: &wire.ConsoleStep{Levels: q.Levels, Clear: q.Clear}}})
	log := ConsoleLog{Messages: []ConsoleMessage{}, Note: acted.GetNote(), Cleared: q.Clear}
	for _, entry := range acted.GetConsole() {
		var generated *codePlace
		if at := entry.GetGenerated(); at != nil {
			generated = &codePlace{at.GetUrl(), at.GetLine(), at.GetColumn()}
		}
		log.Messages = append(log.Messages, ConsoleMessage{
			entry.GetLevel(), entry.GetText(), entry.GetArgs(), entry.GetUrl(), entry.GetLine(), entry.GetColumn(), entry.GetTime(),
			entry.GetFile(), generated,
		})
	}
	return log, err
}

// ConsoleLog is the result of Console.
type ConsoleLog struct {
	Messages []ConsoleMessage
	Note     string
	Cleared  bool
}

func (l ConsoleLog) Output() *Output { return l.Worded("No console messages.", plainLevel) }

// Worded is Output with other words for an empty log and for each level.
func (l ConsoleLog) Worded(none string, label func(level string) string) *Output {
	return listing(l.print(label), none, l.Note, l.Cleared, object{"messages": l.Messages})
}

func plainLevel(level string) string { return level }

func (l ConsoleLog) print(label func(level string) string) []string {
	var shown []string
	for _, message := range l.Messages {
		line := fmt.Sprintf("[%s] %s", label(message.Level), strings.ReplaceAll(message.Text, "\n", "\n  "))
		if (message.File != "" || message.Level == pageError && message.URL != "") && !strings.Contains(line, "    at ") {
			line += fmt.Sprintf(" (%s:%d:%d)", cmp.Or(message.File, message.URL), message.Line, message.Column)
		}
		shown = append(shown, line)
	}
	return shown
}

type listErrors struct{ clear bool }

func parseErrors(in *argv.Line) (Command, error) { return listErrors{in.On("clear")}, nil }

func (q listErrors) Run(ctx context.Context, c *Call) (Result, error) {
	log, err := Console{[]string{pageError}, q.clear}.Read(ctx, c)
	return errorLog(log), err
}

type errorLog ConsoleLog

func (l errorLog) Output() *Output {
	return listing(ConsoleLog(l).print(plainLevel), "No uncaught errors.", l.Note, l.Cleared, object{"errors": l.Messages})
}
