// Package rows keeps the rows of a list while it is collected, and writes them as CSV or JSON.
package rows

import (
	"bufio"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// maxColumns bounds a list whose items have no common shape. What lies beyond goes into the last column.
const maxColumns = 200

type column struct {
	*wire.CollectedColumn
	isUsed bool
}

// entry is a row as it waits on disk, with its cells in the order in which their columns were met.
type entry struct {
	Digest digest
	Cells  []string
}

// Sheet holds rows in a scratch file, because the last page may bring a column that the header must name. Close it when done.
type Sheet struct {
	// Bytes is the size of the cells' text.
	Bytes int

	file    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder
	stored  int
	columns []*column
	places  map[string]int
	repeats *repeats
}

// NewSheet makes its scratch file in a folder of the host's.
func NewSheet(folder string) (*Sheet, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, cannotKeep(err)
	}
	file, err := os.CreateTemp(folder, "rows-")
	if err != nil {
		return nil, cannotKeep(err)
	}
	os.Remove(file.Name()) // so that a crash leaves nothing; Windows refuses, and Close does it there
	buffer := bufio.NewWriter(file)
	return &Sheet{file: file, buffer: buffer, encoder: gob.NewEncoder(buffer), places: map[string]int{}, repeats: newRepeats()}, nil
}

func cannotKeep(err error) error {
	return fault.New(fault.TooLarge, "Cannot keep the rows: %v. Free some space.", err)
}

// Close removes the scratch file.
func (s *Sheet) Close() {
	s.file.Close()
	os.Remove(s.file.Name())
}

// Add takes the next rows, leaving out those that it has already.
func (s *Sheet) Add(batch *wire.Collected) error {
	places := make([]int, len(batch.GetColumns()))
	for i, met := range batch.GetColumns() {
		places[i] = s.placeOf(met)
	}
	for _, row := range batch.GetRows() {
		cells := make([]string, len(s.columns))
		for i, content := range row.GetContent()[:min(len(places), len(row.GetContent()))] {
			if at := places[i]; content != "" {
				cells[at], s.columns[at].isUsed = strings.TrimPrefix(cells[at]+" "+content, " "), true
				s.Bytes += len(content)
			}
		}
		sum, isNew := s.repeats.meet(int(batch.GetPage()), row, cells, s.columns)
		if !isNew {
			continue
		}
		if err := s.encoder.Encode(entry{sum, cells}); err != nil {
			return cannotKeep(err)
		}
		s.stored++
	}
	return nil
}

func (s *Sheet) placeOf(met *wire.CollectedColumn) int {
	place, known := s.places[met.GetKey()]
	if known {
		return place
	}
	if len(s.columns) >= maxColumns && !met.GetIsDeclared() {
		met = &wire.CollectedColumn{Key: "other", Name: "other"}
		if place, known = s.places[met.GetKey()]; known {
			return place
		}
	}
	s.places[met.GetKey()] = len(s.columns)
	s.columns = append(s.columns, &column{CollectedColumn: met})
	return len(s.columns) - 1
}

// Count is how many rows there are, by what is known so far of pinned ones.
func (s *Sheet) Count() int {
	return s.stored - len(s.repeats.pinned())*(len(s.repeats.pages)-1)
}

// Dropped is how many rows were left out as repeats, and Equal how many were kept although an earlier page had their like.
func (s *Sheet) Dropped() (dropped, equal int) {
	pinned := s.stored - s.Count()
	return s.repeats.dropped + pinned, max(0, s.repeats.equal-pinned)
}

// DropRepeatedPage takes back the latest page if an earlier one had the same rows, and returns that one's number, or 0.
// No rows may be added after it has.
func (s *Sheet) DropRepeatedPage() int {
	earlier, kept := s.repeats.dropRepeatedPage()
	s.stored -= kept
	return earlier
}

// shown returns the places of the columns that are written, and their names, which are distinct.
func (s *Sheet) shown() (places []int, names []string) {
	for at, column := range s.columns {
		if !column.isUsed && !column.GetIsDeclared() {
			continue
		}
		name := column.GetName()
		for number := 2; slices.Contains(names, name); number++ {
			name = fmt.Sprintf("%s_%d", column.GetName(), number)
		}
		places, names = append(places, at), append(names, name)
	}
	return places, names
}

// Columns returns the names of the columns.
func (s *Sheet) Columns() []string {
	_, names := s.shown()
	return names
}

// Empty returns the names of the columns that no row has filled.
func (s *Sheet) Empty() (names []string) {
	for _, column := range s.columns {
		if !column.isUsed && column.GetIsDeclared() {
			names = append(names, column.GetName())
		}
	}
	return names
}

// Each gives the first rows, up to a limit, in the order of Columns.
func (s *Sheet) Each(limit int, take func(cells []string) error) error {
	if err := s.buffer.Flush(); err != nil {
		return cannotKeep(err)
	}
	places, _ := s.shown()
	pinned, given := s.repeats.pinned(), map[digest]bool{}
	decoder := gob.NewDecoder(io.NewSectionReader(s.file, 0, 1<<62))
	for left := min(limit, s.Count()); left > 0; {
		var row entry
		if err := decoder.Decode(&row); err != nil {
			return cannotKeep(err)
		}
		if given[row.Digest] {
			continue
		}
		if slices.Contains(pinned, row.Digest) {
			given[row.Digest] = true
		}
		cells := make([]string, len(places))
		for i, at := range places {
			if at < len(row.Cells) {
				cells[i] = row.Cells[at]
			}
		}
		if err := take(cells); err != nil {
			return err
		}
		left--
	}
	return nil
}
