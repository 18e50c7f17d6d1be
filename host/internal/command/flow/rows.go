package flow

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

const (
	// MaxRows is the most that one table may hold.
	MaxRows = 5000
	// maxPreamble is how many lines, such as a title, may come before the header.
	maxPreamble = 20
	// noSeparator reads each line as one cell.
	noSeparator = '\x1f'
)

var totals = lazy.Regexp(`(?i)^\s*((grand |sub)?totals?|sum|summe|gesamt|totaal|totale)\b\PL*$`)

// Table is the rows that a flow is run for.
type Table struct {
	Rows []Values
	// Unused are the columns that are no parameter.
	Unused []string
}

type record struct {
	line  int
	cells []string
}

// ReadTable reads CSV whose header names the wanted parameters. Each row also gets the given values.
// Its errors quote no cell, which may be a secret.
func ReadTable(content []byte, wanted []string, given Values) (*Table, error) {
	text, err := decodeText(content)
	if err != nil {
		return nil, err
	}
	separator, headerLine, missing := findHeader(text, wanted)
	if len(missing) > 0 {
		return nil, mistake("It has no column for %s. Name each in the header row, or give it as NAME=VALUE.", strings.Join(missing, ", "))
	}
	records, err := readRecords(text, separator, headerLine, MaxRows+2)
	if err != nil {
		return nil, err
	}
	header, table := records[0].cells, &Table{}
	for i, column := range header {
		switch isColumn := sameName(column); {
		case slices.ContainsFunc(slices.Collect(maps.Keys(given)), isColumn):
			return nil, mistake("%s is both a column and given as NAME=VALUE. Leave one out.", column)
		case slices.ContainsFunc(wanted, isColumn) && slices.ContainsFunc(header[:i], isColumn):
			return nil, mistake("It has two columns for %s.", column)
		case !slices.ContainsFunc(wanted, isColumn) && column != "":
			table.Unused = append(table.Unused, column)
		}
	}
	for _, record := range records[1:] {
		if slices.Equal(record.cells, header) {
			continue // files that were joined repeat their header
		}
		if len(record.cells) > len(header) && strings.Join(record.cells[len(header):], "") != "" {
			return nil, mistake("Line %d has %d cells, and the header has %d. Put quotes around a text that holds %q.", record.line, len(record.cells), len(header), separator)
		}
		row, isBlank := maps.Clone(given), true
		for _, name := range wanted {
			at := slices.IndexFunc(header, sameName(name))
			if at >= len(record.cells) {
				return nil, mistake("Line %d has no cell for %s. Add it, even if it is empty, or remove the line.", record.line, name)
			}
			row[name], isBlank = record.cells[at], isBlank && record.cells[at] == ""
		}
		if isBlank {
			return nil, mistake("Line %d has no value for any parameter. Fill it in, or remove it.", record.line)
		}
		table.Rows = append(table.Rows, row)
	}
	switch {
	case len(records) > MaxRows+1:
		return nil, fault.New(fault.TooLarge, "It has more than %d rows. Split it.", MaxRows)
	case len(header) > 1 && len(table.Rows) > 1 && totals.MatchString(strings.Join(records[len(records)-1].cells, " ")):
		return nil, mistake("Line %d looks like a row of totals. Remove it or, if it is to be run, move it up.", records[len(records)-1].line)
	case len(table.Rows) == 0:
		return nil, mistake("It has no rows below its header.")
	}
	return table, nil
}

// findHeader returns the first line that names all that is wanted, with the separator that gives it the most cells.
func findHeader(text string, wanted []string) (separator rune, line int, missing []string) {
	missing = wanted
	for text := range strings.Lines(text) {
		if line++; line > maxPreamble {
			break
		}
		most := 0
		for _, candidate := range []rune{noSeparator, ',', ';', '\t', '|'} {
			records, _ := readRecords(text, candidate, 1, 1) // a line that cannot be read is no header
			if len(records) == 0 {
				continue
			}
			cells := records[0].cells
			lacks := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return slices.ContainsFunc(cells, sameName(name)) })
			if len(lacks) < len(missing) || len(lacks) == 0 && len(cells) > most {
				separator, missing, most = candidate, lacks, len(cells)
			}
		}
		if len(missing) == 0 {
			break
		}
	}
	return separator, line, missing
}

// readRecords returns the records from a line on, without the empty ones.
func readRecords(text string, separator rune, from, most int) ([]record, error) {
	lines := strings.SplitAfter(text, "\n")[from-1:]
	read := func(lazily bool) (records []record, err error) {
		reader := csv.NewReader(strings.NewReader(strings.Join(lines, "")))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazily, separator != '\t'
		for len(records) < most {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			for i := range cells {
				line, column := reader.FieldPos(i)
				rest := lines[line-1][min(column-1, len(lines[line-1])):]
				if !strings.HasPrefix(rest, `"`) {
					cells[i] = strings.TrimSpace(cells[i])
				} else if lazily && !isQuoted(strings.Join(lines[line-1:min(len(lines), line+strings.Count(cells[i], "\n"))], "")[column-1:], cells[i]) {
					return nil, &csv.ParseError{StartLine: line, Err: csv.ErrQuote}
				}
			}
			if line, _ := reader.FieldPos(0); strings.TrimSpace(strings.Join(cells, "")) != "" {
				records = append(records, record{from + line - 1, cells})
			}
		}
		return records, nil
	}
	records, err := read(false)
	if errors.Is(err, csv.ErrBareQuote) { // as in 5" disk
		records, err = read(true)
	}
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, mistake(`A quote on line %d is not closed where its cell ends. Within quotes, write a quote as "".`, from+broken.StartLine-1)
	}
	return records, err
}

// isQuoted reports whether the source begins with the cell in proper quotes. A lazy reader takes an open quote for the rest of the file.
func isQuoted(source, cell string) bool {
	return strings.HasPrefix(source, `"`+strings.ReplaceAll(cell, `"`, `""`)+`"`)
}

// ForRow returns the flow with the row's number in the name of each file that every row would otherwise write.
func (f *Flow) ForRow(number int) *Flow {
	own := func(path string) string {
		if path == "" || HasHole(path) || strings.HasSuffix(path, "/") {
			return path
		}
		suffix := filepath.Ext(path)
		return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, suffix), number, suffix)
	}
	numbered := *f
	numbered.Steps = slices.Clone(f.Steps)
	for i, step := range f.Steps {
		if last := len(step.Args) - 1; step.Do == "download" && last >= 0 {
			numbered.Steps[i].Args = append(slices.Clone(step.Args[:last]), own(step.Args[last]))
		}
		numbered.Steps[i].Flags = slices.Clone(step.Flags)
		for at, flag := range step.Flags {
			if name, path, has := strings.Cut(flag, "="); has && (name == "--out" || name == "--download") {
				numbered.Steps[i].Flags[at] = name + "=" + own(path)
			}
		}
	}
	return &numbered
}
