package office

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/cellformat"
)

const formulaNote = "Some formulas have no stored result, so they are given as written, after =. Saving the file in a spreadsheet program stores the results."

// sheet keeps only the text of the cells that show something. Merges and links come after the rows, so those cannot be written as they arrive.
type sheet struct {
	*workbook
	*part
	rows    []row
	lastRow int
	// zeros are the formulas with a result of 0, by row and column, until one has another result. Some writers store 0 for all.
	zeros      map[[2]int]string
	calculated bool
}

type row struct {
	number int
	hidden bool
	cells  []cell
}

type cell struct {
	text           string
	column         int32
	isText, struck bool
}

func (s *sheet) read() {
	s.zeros = map[[2]int]string{}
	root := s.stream(s.name, "sheetData", s.readRow)
	slices.SortStableFunc(s.rows, func(a, b row) int { return a.number - b.number })
	for at, formula := range s.zeros {
		if c := s.cellAt(at[0], at[1]); c != nil && !s.calculated {
			c.text = s.uncalculated(formula)
		}
	}
	if s.err == nil && len(s.rows) > 0 {
		newGrid(s, root).write()
	}
	body := newBody()
	s.cellComments(body)
	if name := s.target(root.Child("drawing")); name != "" {
		s.part.part(name).shapes(body, s.xml(name), nil)
	}
	if root.Find("oleObject") != nil || root.Find("control") != nil {
		s.say(s.add(body, "p"), s.leftOut("Embedded objects or form controls"))
	}
	if len(s.rows) == 0 && body.FirstChild == nil {
		s.say(s.add(body, "p"), "(Empty)")
	}
	s.write(body)
}

func (s *sheet) readRow(e *element) {
	s.lastRow = e.Int("r", s.lastRow+1)
	r, column := row{number: s.lastRow, hidden: e.Flag("hidden")}, 0
	for c := range e.All("c") {
		if named, _ := position(c.Attr("r")); named > 0 {
			column = named
		} else {
			column++
		}
		if shown := s.readCell(c, column); strings.TrimSpace(shown.text) != "" && s.afford(len(shown.text)) {
			r.cells = append(r.cells, shown)
		}
	}
	if s.cells += len(r.cells); s.cells > maxCells {
		s.fail(errTooManyCells)
	}
	if len(r.cells) > 0 {
		slices.SortStableFunc(r.cells, func(a, b cell) int { return int(a.column - b.column) })
		r.cells = slices.Clone(r.cells) // without the room to grow
		s.rows = append(s.rows, r)
	}
}

func (s *sheet) readCell(c *element, column int) cell {
	var style cellStyle
	if i := c.Int("s", 0); i >= 0 && i < len(s.styles) {
		style = s.styles[i]
	}
	shown, value, kind := cell{column: int32(column), struck: style.struck}, c.Child("v").Text(), c.Attr("t")
	if formula := c.Child("f"); formula != nil {
		switch {
		case value == "" && c.Child("is") == nil && (kind != "str" || c.Child("v") == nil):
			shown.text = s.uncalculated(formula.Text())
			return shown
		case value != "0":
			s.calculated = true
		case s.recalculates && !s.calculated:
			s.zeros[[2]int{s.lastRow, column}] = formula.Text()
		}
	}
	switch {
	case kind == "inlineStr" && c.Child("is") != nil:
		shown.text, shown.isText = style.format.Text(stringOf(c.Child("is"))), true
	case value == "":
	case kind == "s":
		i, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || i < 0 || i >= len(s.strings) {
			s.fail(document.Damaged(errors.New("it lacks the text of a cell in row " + strconv.Itoa(s.lastRow))))
			break
		}
		shown.text, shown.isText = style.format.Text(s.strings[i]), true
	case kind == "str":
		shown.text, shown.isText = style.format.Text(unescaped(value)), true
	case kind == "b" && (value == "0" || value == "false"):
		shown.text = "FALSE"
	case kind == "b":
		shown.text = "TRUE"
	case kind == "e" && value == "#VALUE!" && c.Attr("vm") != "":
		shown.text = s.leftOut("Picture or linked data")
	default:
		shown.text = s.number(value, style.format)
	}
	return shown
}

// number returns anything else, such as #DIV/0!, as it is.
func (s *sheet) number(value string, format cellformat.Format) string {
	if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
		return format.Number(number, s.date1904)
	}
	// Strict files write a date out.
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly} {
		if moment, err := time.Parse(layout, strings.TrimSuffix(value, "Z")); err == nil {
			return format.Number(cellformat.Days(moment), false)
		}
	}
	return value
}

func (s *sheet) uncalculated(formula string) string {
	s.note(formulaNote)
	return "=" + cmp.Or(strings.TrimPrefix(formula, "="), "(a formula filled from another cell)")
}

// rowIndex returns the index of the first row at or below a row's number.
func (s *sheet) rowIndex(number int) int {
	i, _ := slices.BinarySearchFunc(s.rows, number, func(r row, number int) int { return r.number - number })
	return i
}

func (s *sheet) cellAt(number, column int) *cell {
	if i := s.rowIndex(number); i < len(s.rows) && s.rows[i].number == number {
		cells := s.rows[i].cells
		if j, found := slices.BinarySearchFunc(cells, column, func(c cell, column int) int { return int(c.column) - column }); found {
			return &cells[j]
		}
	}
	return nil
}

// cellComments prefers a thread to the plain note that Excel keeps beside it for older programs.
func (s *sheet) cellComments(to *html.Node) {
	threaded := map[string]bool{}
	add := func(author, reference, words string) {
		s.say(s.add(to, "blockquote"), commentBy(author)+" on "+reference+s.quoted(reference)+": "+strings.TrimSpace(strings.TrimPrefix(words, author+":")))
	}
	for comment := range s.xml(s.related("threadedComment")).All("threadedComment") {
		threaded[comment.Attr("ref")] = true
		add(s.people[comment.Attr("personId")], comment.Attr("ref"), comment.Child("text").Text())
	}
	root := s.xml(s.related("comments"))
	authors := root.Child("authors").Below("author")
	for comment := range root.Child("commentList").All("comment") {
		author := ""
		if i := comment.Int("authorId", -1); i >= 0 && i < len(authors) {
			author = authors[i].Text()
		}
		if !threaded[comment.Attr("ref")] {
			add(author, comment.Attr("ref"), stringOf(comment.Child("text")))
		}
	}
}

func (s *sheet) quoted(reference string) string {
	column, number := position(reference)
	if c := s.cellAt(number, column); c != nil {
		return " (" + quotation(c.text) + ")"
	}
	return ""
}
