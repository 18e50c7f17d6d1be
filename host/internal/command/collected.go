package command

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/rows"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

const (
	previewRows = 3
	previewCell = 100
)

// collected is the result of collect.
type collected struct {
	file    artifact.File
	columns []string
	preview [][]string
	// lists names the list, and then any other that is about as likely.
	lists []string
	// total is what the list says of itself, or 0.
	count, pages, total      int
	dropped, equal, dividers int
	// unfilled are the caller's fields that matched nothing.
	unfilled []string
	// assumption says why the list is taken to have ended, where the page does not confirm it. It may quote the page.
	assumption string

	// Each of these makes the rows incomplete.
	isAtLimit bool
	doubts    []string
	failure   *wire.Fault
}

// reason says why collecting stopped. It may quote the page.
func (c collected) reason() string {
	var reasons []string
	switch {
	case c.failure != nil:
		reasons = append(reasons, c.failure.GetMessage())
	case c.isAtLimit && c.count == mostRows:
		reasons = append(reasons, "The list goes on past the most rows that can be collected. Filter it.")
	case c.isAtLimit:
		reasons = append(reasons, fmt.Sprintf("The list goes on past the limit. Raise --limit, up to %d.", mostRows))
	}
	if len(reasons) > 0 && c.total > c.count {
		reasons = append(reasons, fmt.Sprintf("It says that it has %d rows.", c.total))
	}
	return strings.Join(slices.Concat(reasons, c.doubts), " ")
}

func (c collected) notes() (notes []string) {
	if c.dropped > 0 {
		notes = append(notes, "Left out "+text.Plural(c.dropped, "row")+" that the list showed again.")
	}
	if c.equal > 0 {
		notes = append(notes, "Kept "+text.Plural(c.equal, "row")+" equal to an earlier one, since no id or link shows them to be the same.")
	}
	if c.dividers > 0 {
		notes = append(notes, "Left out "+text.Plural(c.dividers, "line")+" between the rows, such as a group's heading.")
	}
	if len(c.unfilled) > 0 {
		notes = append(notes, "Empty in every row: "+strings.Join(c.unfilled, ", ")+".")
	}
	if c.pages > 1 {
		notes = append(notes, "The tab is no longer on the list's first page.")
	}
	return notes
}

func (c collected) Output() *Output {
	reason, note := c.reason(), strings.Join(c.notes(), " ")
	amount := text.Plural(c.count, "row") + " from " + text.Plural(c.pages, "page")
	output := &Output{Text: "✓ Collected " + amount + ", to the end of the list.", Listed: []artifact.File{c.file}}
	data := object{"columns": c.columns, "count": c.count, "complete": reason == "", "path": c.file.Path, "pages": c.pages, "stopped": "The list ended."}
	var lines []string
	if reason != "" {
		output.Text, data["stopped"] = "⚠ Incomplete: collected "+amount+".", reason
		lines = append(lines, reason)
	} else if c.assumption != "" {
		output.Text, data["stopped"] = "✓ Collected "+amount+", until no more came.", c.assumption
		lines = append(lines, c.assumption)
	}
	if c.failure != nil {
		data["code"] = c.failure.GetCode()
	}
	if c.failure != nil || len(c.doubts) > 0 {
		data["confirmed"] = false
	}
	if len(c.lists) > 1 {
		data["lists"] = c.lists
		lines = append(lines, "Collected the "+c.lists[0])
		for _, other := range c.lists[1:] {
			lines = append(lines, "The page also has the "+other)
		}
		note = strings.TrimSpace("For another list, run `collect TARGET`. " + note)
	}
	lines = append(lines, strings.Join(c.columns, " | "))
	var preview []json.RawMessage
	for _, row := range c.preview {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = text.Clip(text.OneLine(cell), previewCell)
		}
		lines, preview = append(lines, strings.Join(cells, " | ")), append(preview, json.RawMessage(rows.Object(c.columns, cells)))
	}
	data["preview"] = preview
	if note != "" {
		data["note"] = note
	}
	if c.file.Replaced {
		data["replaced"] = true
	}
	output.Page, output.Data = wording.Lines(lines...), data
	output.Footer = wording.Lines(note, mustHeed[fault.Code(c.failure.GetCode())], strings.TrimPrefix(c.file.String(), "✓ "))
	return output
}
