package flow

import (
	"cmp"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/wording"
)

// Target is wire.Description with templates for its patterns.
type Target struct {
	Role   string   `json:"role,omitempty"`
	Name   string   `json:"name,omitempty"`
	Text   string   `json:"text,omitempty"`
	CSS    string   `json:"css,omitempty"`
	Row    []string `json:"row,omitempty"`
	Column string   `json:"column,omitempty"`
	Frame  string   `json:"frame,omitempty"`
	Nth    uint32   `json:"nth,omitempty"`
	Of     uint32   `json:"of,omitempty"`
}

func (t *Target) check() error {
	switch {
	case t.Role == "" && t.Text == "" && t.CSS == "":
		return mistake(`A target needs "role", "text" or "css".`)
	case t.Role != "" && t.Text != "" || t.Role == "" && t.Name != "":
		return mistake(`A target has either "role" and "name", or "text".`)
	case HasHole(t.CSS) || HasHole(t.Role):
		return mistake(`A parameter cannot stand in "css" or "role". Put it in "name", "text" or "row".`)
	case t.Column != "" && len(t.Row) == 0:
		return mistake(`"column" says where the first text of "row" stands, and there is none.`)
	case (t.Nth == 0) != (t.Of == 0) || t.Nth > t.Of:
		return mistake(`"nth" counts from 1, and needs "of", the number of look-alikes.`)
	}
	return nil
}

// Target fills in a target. It is nil for none.
func (v Values) Target(t *Target) (*wire.Target, error) {
	if t == nil {
		return nil, nil
	}
	err := t.check()
	glob := func(template string) string {
		pattern, bad := v.glob(template)
		if template != "" && bad == nil && strings.TrimSpace(pattern) == "" {
			bad = mistake("%s is empty, so it names nothing on a page.", template)
		}
		err = cmp.Or(err, bad)
		return pattern
	}
	described := &wire.Description{Role: t.Role, Name: glob(t.Name), Text: glob(t.Text), Css: t.CSS, Column: t.Column, Frame: glob(t.Frame), Nth: t.Nth, Among: t.Of}
	given := cmp.Or(t.Role, t.CSS, "the text")
	if words := cmp.Or(t.Name, t.Text); words != "" {
		given += " " + v.quote(words)
	}
	for i, cell := range t.Row {
		described.Row = append(described.Row, glob(cell))
		given += []string{" in the row of ", " and "}[min(i, 1)] + v.quote(cell)
	}
	if t.Column != "" {
		given += " (column " + wording.Quote(t.Column) + ")"
	}
	if t.Frame != "" {
		given += " in the frame " + v.quote(t.Frame)
	}
	if t.Nth > 0 {
		given += fmt.Sprintf(" (%d of %d)", t.Nth, t.Of)
	}
	return &wire.Target{Given: given, By: &wire.Target_Described{Described: described}}, err
}

// quote words a pattern for a message.
func (v Values) quote(template string) string {
	text, _ := v.expand(template, spelling{plain: asItIs, wildcards: map[string]string{"*": "…", "#": "N"}}) // a mistake is told elsewhere
	return wording.Quote(wording.Title(text))
}
