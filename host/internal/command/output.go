package command

import (
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/wording"
)

type object = map[string]any

// Output is a result in words, before rendering. It is shown in the order of its fields, with what changed after Page.
type Output struct {
	// Text is our own words.
	Text string
	// Quote ends the sentence of Text in words that may be the page's, such as an element's name. The sentence is then marked whole.
	Quote string
	// Page is text that came from the page. It is held to the budget, and marked as untrusted.
	Page string
	// Fitted says that Page is within the budget already.
	Fitted bool
	// Source is where Page came from, if not from the current tab.
	Source string
	Footer string
	// Files each get a line. Listed are files that the text tells of already.
	Files, Listed []artifact.File
	Images        []*wire.Image
	// Data is the payload under --json.
	Data object
	// Arrived says that the output itself tells of the navigation, so the changes need not.
	Arrived bool
	// Entries, if set, is printed under --json in place of the envelope.
	Entries any
	// Failure makes the whole output an error with this code. Its message is what to keep if the output is cut.
	Failure *wire.Fault
}

// Output lets a command that has only text to give return it as its Result.
func (o *Output) Output() *Output { return o }

func (o *Output) sentence() string {
	if o.Quote == "" {
		return o.Text
	}
	return strings.TrimSpace(o.Text + " " + o.Quote)
}

// saved is the result of a command that writes one file.
type saved struct {
	file artifact.File
	note string
}

func (s saved) Output() *Output {
	data := object{"path": s.file.Path, "sizeBytes": s.file.Size}
	if s.file.Replaced {
		data["replaced"] = true
	}
	if s.note != "" {
		data["note"] = s.note
	}
	return &Output{Files: []artifact.File{s.file}, Footer: s.note, Data: data}
}

// listing is the output of a command that prints a log or a store, one line for each entry.
func listing(entries []string, none, note string, cleared bool, data object) *Output {
	output := &Output{Page: wording.Lines(entries...), Footer: note, Data: data}
	if len(entries) == 0 {
		output.Text = none
	}
	if note != "" {
		data["note"] = note
	}
	if cleared {
		output.Footer, data["cleared"] = wording.Lines(note, "✓ Cleared"), true
	}
	return output
}
