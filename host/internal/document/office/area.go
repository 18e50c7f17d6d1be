package office

import (
	"strconv"
	"strings"
)

// area is a rectangle of cells, counted from 1, with both ends included.
type area struct{ left, top, right, bottom int }

// areaOf reads "B2:D5" or "B2".
func areaOf(reference string) area {
	first, last, found := strings.Cut(reference, ":")
	if !found {
		last = first
	}
	var a area
	a.left, a.top = position(first)
	a.right, a.bottom = position(last)
	return a
}

func (a area) String() string {
	return columnName(a.left) + strconv.Itoa(a.top) + ":" + columnName(a.right) + strconv.Itoa(a.bottom)
}

// position reads "B2". What it cannot read is 0.
func position(reference string) (column, row int) {
	const mostLetters = 3
	reference = strings.ReplaceAll(reference, "$", "")
	letters := 0
	for ; letters < min(len(reference), mostLetters) && reference[letters]|0x20 >= 'a' && reference[letters]|0x20 <= 'z'; letters++ {
		column = column*26 + int(reference[letters]|0x20-'a') + 1
	}
	if letters < len(reference) {
		row, _ = strconv.Atoi(reference[letters:])
	}
	return column, row
}

func columnName(column int) string {
	if column <= 0 {
		return ""
	}
	return columnName((column-1)/26) + string(rune('A'+(column-1)%26))
}
