package office

import (
	"maps"
	"slices"
	"strings"

	"tabwire/host/internal/document/markdown"
)

// grid writes a sheet's rows as tables. It writes the Markdown itself, since a tree of a million cells would take a gigabyte.
type grid struct {
	*sheet
	hiddenColumns []area
	// wide has the last column of each merged cell and links the address of each cell that has one, by row and column.
	wide  map[[2]int]int
	links map[[2]int]string
	// declared are the tables and filters that the file names, by their first row.
	declared map[int]area
}

func newGrid(s *sheet, root *element) *grid {
	g := &grid{sheet: s, wide: map[[2]int]int{}, links: map[[2]int]string{}, declared: map[int]area{}}
	tables := []*element{root.Child("autoFilter")}
	for _, name := range s.byKind["table"] {
		if s.archive.Has(name) {
			tables = append(tables, s.xml(name))
		}
	}
	for _, table := range tables {
		if a := areaOf(table.Attr("ref")); table.Int("headerRowCount", 1) > 0 {
			g.declared[a.top] = a
		}
	}
	for _, column := range root.Below("col") {
		if column.Flag("hidden") {
			g.hiddenColumns = append(g.hiddenColumns, area{left: column.Int("min", 0), right: column.Int("max", 0)})
		}
	}
	for link := range root.Child("hyperlinks").All("hyperlink") {
		a := areaOf(link.Attr("ref"))
		g.links[[2]int{a.top, a.left}] = withAnchor(s.target(link), link.Attr("location"))
	}
	for merged := range root.Child("mergeCells").All("mergeCell") {
		g.merge(areaOf(merged.Attr("ref")))
	}
	return g
}

// merge repeats a cell in each row that it spans, as in a page's table, and drops what it covers.
func (g *grid) merge(a area) {
	var first cell
	if c := g.cellAt(a.top, a.left); c != nil {
		first, g.wide[[2]int{a.top, a.left}] = *c, a.right
	}
	if !first.isText {
		first.text = "(merged with above)" // a repeated amount would be added up twice
	}
	for i := g.rowIndex(a.top); first.column > 0 && i < len(g.rows) && g.rows[i].number <= a.bottom && g.afford(len(first.text)); i++ {
		r := &g.rows[i]
		search := func(column int) int {
			at, _ := slices.BinarySearchFunc(r.cells, column, func(c cell, column int) int { return int(c.column) - column })
			return at
		}
		from, to := search(a.left), search(max(a.right, a.left)+1)
		if r.number == a.top {
			r.cells = slices.Delete(r.cells, from+1, to)
		} else {
			r.cells = slices.Replace(r.cells, from, to, first)
		}
	}
}

func (g *grid) write() {
	columns := columnsOf(g.rows)
	g.paragraph("(Cells " + area{columns[0], g.rows[0].number, columns[len(columns)-1], g.rows[len(g.rows)-1].number}.String() + ")")
	for rows := g.rows; len(rows) > 0 && g.err == nil; {
		for range g.titles(rows) {
			g.paragraph(hiddenMark(rows[0]) + rows[0].cells[0].text)
			rows = rows[1:]
		}
		end := 1
		for end < len(rows) && !g.isDeclaredHeader(rows[end]) && (rows[end].number == rows[end-1].number+1 || !g.startsTable(rows[end:])) {
			end++
		}
		g.table(rows[:end])
		rows = rows[end:]
	}
}

func (g *grid) paragraph(words string) {
	body := newBody()
	g.say(g.add(body, "p"), words)
	g.file.write(body)
}

// titles counts the lines that stand above a table's header. The header matters, since each cut repeats it.
func (g *grid) titles(rows []row) int {
	const most = 12
	count := 0
	for count < min(len(rows), most) && len(rows[count].cells) == 1 && g.links[[2]int{rows[count].number, int(rows[count].cells[0].column)}] == "" {
		count++
	}
	if count == len(rows) || !isHeader(rows[count]) {
		return 0
	}
	last := rows[max(count-1, 0)]
	if count > 0 && last.number+1 == rows[count].number && last.cells[0].column > rows[count].cells[0].column && g.wide[[2]int{last.number, int(last.cells[0].column)}] > 0 {
		return count - 1 // it groups the columns below it
	}
	return count
}

func isHeader(r row) bool {
	return len(r.cells) > 1 && !slices.ContainsFunc(r.cells, func(c cell) bool { return !c.isText })
}

// isDeclaredHeader does not hold where another table goes on beside the one that starts.
func (g *grid) isDeclaredHeader(r row) bool {
	a := g.declared[r.number]
	return isHeader(r) && int(r.cells[0].column) >= a.left && int(r.cells[len(r.cells)-1].column) <= a.right
}

// startsTable tells another table from more of the same one, after empty rows: it has names above values.
func (g *grid) startsTable(rows []row) bool {
	rows = rows[g.titles(rows):]
	return g.isDeclaredHeader(rows[0]) || len(rows) > 1 && isHeader(rows[0]) && slices.ContainsFunc(rows[1].cells, func(c cell) bool {
		return !c.isText && g.cellAt(rows[0].number, int(c.column)) != nil
	})
}

// columnsOf lists the columns in use, and one of each run of empty columns between them.
func columnsOf(rows []row) []int {
	used := map[int]bool{}
	for _, r := range rows {
		for _, c := range r.cells {
			used[int(c.column)], used[int(c.column)+1] = true, true
		}
	}
	columns := slices.Sorted(maps.Keys(used))
	return columns[:len(columns)-1]
}

func (g *grid) table(rows []row) {
	columns := columnsOf(rows)
	header, taken := g.header(rows, columns)
	g.out.WriteString("\n")
	g.line(header)
	g.line(slices.Repeat([]string{"---"}, len(columns)))
	for i := taken; i < len(rows) && g.err == nil; i++ {
		if i > taken && rows[i].number > rows[i-1].number+1 {
			g.line(make([]string, len(columns)))
		}
		g.line(g.texts(rows[i], columns))
	}
}

// header joins the first two rows where merged cells in the first group the names in the second.
func (g *grid) header(rows []row, columns []int) (header []string, taken int) {
	header, taken = g.texts(rows[0], columns), 1
	groups := slices.ContainsFunc(rows[0].cells, func(c cell) bool { return g.wide[[2]int{rows[0].number, int(c.column)}] > int(c.column) })
	if groups && len(rows) > 2 && rows[1].number == rows[0].number+1 && isHeader(rows[1]) {
		group, until := "", 0
		for i, name := range g.texts(rows[1], columns) {
			if header[i] != "" || columns[i] > until {
				group, until = header[i], g.wide[[2]int{rows[0].number, columns[i]}]
			}
			if header[i] = group; name != group && g.afford(len(group)) {
				header[i] = strings.Trim(group+" / "+name, " /")
			}
		}
		taken = 2
	}
	for _, hidden := range g.hiddenColumns {
		const mark = "(hidden column)"
		for i, _ := slices.BinarySearch(columns, hidden.left); i < len(columns) && columns[i] <= hidden.right && !strings.HasSuffix(header[i], mark); i++ {
			header[i] = strings.TrimSpace(header[i] + " " + mark)
		}
	}
	return header, taken
}

func (g *grid) texts(r row, columns []int) []string {
	texts := make([]string, len(columns))
	for _, c := range r.cells {
		i, _ := slices.BinarySearch(columns, int(c.column))
		link := g.links[[2]int{r.number, int(c.column)}]
		if !g.afford(len(link)) {
			break
		}
		if texts[i] = markdown.Cell(c.text, link); c.struck && texts[i] != "" {
			texts[i] = "~~" + texts[i] + "~~"
		}
	}
	texts[0] = strings.TrimSpace(hiddenMark(r) + texts[0])
	return texts
}

func hiddenMark(r row) string {
	if r.hidden {
		return "(hidden row) "
	}
	return ""
}

func (g *grid) line(cells []string) {
	g.afford(len(cells) * len(" | "))
	g.out.WriteString("\n|")
	for _, content := range cells {
		g.out.WriteString(" " + content + " |")
	}
}
