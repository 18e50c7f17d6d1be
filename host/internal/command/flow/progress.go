package flow

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const progressFormat = 1

// State is how far a row has come.
type State string

const (
	// Fresh is a row that has written nothing. The record does not list it.
	Fresh State = ""
	// Begun is written before a row's first write, and stays if the row never ends.
	Begun State = "begun"
	Done  State = "done"
	// Unconfirmed is done, with a step whose effect was not seen.
	Unconfirmed State = "unconfirmed"
	Skipped     State = "skipped"
)

type entry struct {
	Row int `json:"row"`
	// Key stands for the row's values, so that rows may be added and moved. Secrets have no part in it.
	Key   string `json:"key"`
	State State  `json:"state"`
	// Incomplete says that the row collected less than a whole list.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Progress says which rows of a table a flow has been run for. Rows count from 0.
type Progress struct {
	rows []entry
	// gone are the entries whose rows the table no longer has. They count again if a row comes back.
	gone []entry
}

// ProgressPath is where the record of a flow and a table lies: beside the table.
func ProgressPath(flowPath, tablePath string) string {
	return fmt.Sprintf("%s.%s.progress.json", tablePath, strings.TrimSuffix(filepath.Base(flowPath), filepath.Ext(flowPath)))
}

// ReadProgress lays a record, which is nil if there is none yet, over the rows.
func ReadProgress(record []byte, flow *Flow, rows []Values) (*Progress, error) {
	var file struct {
		Format int
		Rows   []entry
	}
	if record != nil {
		text, _ := decodeText(record) // what is no text is no JSON either
		unknown := func(e entry) bool {
			return !slices.Contains([]State{Begun, Done, Unconfirmed, Skipped}, e.State) || e.Key == ""
		}
		if json.Unmarshal([]byte(text), &file) != nil || file.Format != progressFormat || slices.ContainsFunc(file.Rows, unknown) {
			return nil, mistake("It is not a progress record of format %d, so nobody can say which rows were run. To run them all, delete it.", progressFormat)
		}
	}
	states, copies := map[string]entry{}, map[string]int{}
	for _, entry := range file.Rows {
		states[entry.Key] = entry
	}
	progress := &Progress{}
	for i, row := range rows {
		var values []string
		for _, name := range slices.Sorted(slices.Values(flow.Params)) {
			values = append(values, row[name])
		}
		copies[compact(values)]++
		key := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, compact(values), copies[compact(values)])))
		progress.rows = append(progress.rows, entry{i + 1, key, states[key].State, states[key].Incomplete})
		delete(states, key)
	}
	progress.gone = slices.DeleteFunc(file.Rows, func(e entry) bool { return states[e.Key].State == Fresh })
	return progress, nil
}

// Changed lists, from 1, the fresh rows that stand where a row with other values has written. They may be that row, edited.
func (p *Progress) Changed() (rows []int) {
	for _, old := range p.gone {
		if old.State != Skipped && old.Row >= 1 && old.Row <= len(p.rows) && p.rows[old.Row-1].State == Fresh {
			rows = append(rows, old.Row)
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// State returns a row's.
func (p *Progress) State(row int) State { return p.rows[row].State }

// IsIncomplete reports whether a row that is done collected less than a whole list.
func (p *Progress) IsIncomplete(row int) bool {
	e := p.rows[row]
	return e.Incomplete && (e.State == Done || e.State == Unconfirmed)
}

// SetIncomplete notes how a row's collecting went.
func (p *Progress) SetIncomplete(row int, is bool) { p.rows[row].Incomplete = is }

// Set changes a row's state.
func (p *Progress) Set(row int, state State) {
	p.rows[row].State = state
	for i := range p.gone {
		if p.gone[i].Row == row+1 {
			p.gone[i].Row = 0
		}
	}
}

// IsFinished reports whether no row is left to run or to look into.
func (p *Progress) IsFinished() bool {
	return !slices.ContainsFunc(p.rows, func(e entry) bool { return e.State == Fresh || e.State == Begun })
}

// Encode gives the record, a row to a line.
func (p *Progress) Encode() []byte {
	var lines []string
	for _, entry := range slices.Concat(p.rows, p.gone) {
		if entry.State != Fresh {
			line := fmt.Sprintf("\n  {\"row\": %d, \"key\": %s, \"state\": %q", entry.Row, compact(entry.Key), entry.State)
			if entry.Incomplete {
				line += `, "incomplete": true`
			}
			lines = append(lines, line+"}")
		}
	}
	return fmt.Appendf(nil, "{\"format\": %d, \"rows\": [%s\n]}\n", progressFormat, strings.Join(lines, ","))
}
