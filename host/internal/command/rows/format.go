package rows

import (
	"bufio"
	"encoding/csv"
	"io"
	"path/filepath"
	"strings"

	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/lazy"
)

// Suffixes are those of the formats. Any other name gets the first.
var Suffixes = []string{".csv", ".json", ".jsonl", ".ndjson"}

var (
	formula = lazy.Regexp(`^[\s\p{Cf}]*[=+\-@＝＋－＠]`)
	// negative is a number or an amount, or a dash that stands for none.
	negative = lazy.Regexp(`^-+$|^-\p{Sc}?(\d[\d.,]*|\.\d+)([eE][-+]?\d+)?( ?[%\p{Sc}])?$`)
)

// asText keeps a spreadsheet from running a cell as a formula.
func asText(cell string) string {
	if formula.MatchString(cell) && !negative.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// Write writes the first rows, up to a limit, in the format that the file's name asks for.
func (s *Sheet) Write(to io.Writer, name string, limit int) error {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return s.writeJSON(to, limit, "[\n", ",\n", "\n]\n")
	case ".jsonl", ".ndjson":
		return s.writeJSON(to, limit, "", "\n", "\n")
	default:
		return s.writeCSV(to, limit)
	}
}

func (s *Sheet) writeCSV(to io.Writer, limit int) error {
	writer := csv.NewWriter(to)
	write := func(cells []string) error {
		for i, cell := range cells {
			cells[i] = asText(cell)
		}
		return writer.Write(cells)
	}
	if err := write(s.Columns()); err != nil {
		return err
	}
	if err := s.Each(limit, write); err != nil {
		return err
	}
	writer.Flush()
	return writer.Error()
}

func (s *Sheet) writeJSON(to io.Writer, limit int, opening, between, closing string) error {
	writer, names, separator := bufio.NewWriter(to), s.Columns(), ""
	_, _ = writer.WriteString(opening) // a bufio.Writer keeps its first error for Flush
	err := s.Each(limit, func(cells []string) error {
		_, err := writer.WriteString(separator + Object(names, cells))
		separator = between
		return err
	})
	if err != nil {
		return err
	}
	_, _ = writer.WriteString(closing)
	return writer.Flush()
}

// Object is a row as JSON, with its keys in the order of the columns.
func Object(names, cells []string) string {
	pairs := make([]string, len(names))
	for i, name := range names {
		key, _ := wording.JSON(name) // a string always encodes
		value, _ := wording.JSON(cells[i])
		pairs[i] = string(key) + ":" + string(value)
	}
	return "{" + strings.Join(pairs, ",") + "}"
}
