package markdown

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/text"
)

func rowsOf(table *html.Node) []*html.Node {
	var rows, footer []*html.Node
	for n := range table.ChildNodes() {
		switch htmltree.Tag(n) {
		case "tr":
			rows = append(rows, n)
		case "thead", "tbody":
			rows = append(rows, rowsOf(n)...)
		case "tfoot": // shown last, though HTML 4 had it written before the body
			footer = append(footer, rowsOf(n)...)
		}
	}
	return append(rows, footer...)
}

func isCell(n *html.Node) bool { return htmltree.Tag(n) == "td" || htmltree.Tag(n) == "th" }

func cellsOf(row *html.Node) []*html.Node {
	var cells []*html.Node
	for n := range row.ChildNodes() {
		if isCell(n) {
			cells = append(cells, n)
		}
	}
	return cells
}

// isDataTable tells a table of values from one that lays out a page, whose cells are better read as blocks.
func isDataTable(table *html.Node) bool {
	const longCell = 1000
	if role := htmltree.Attr(table, "role"); role == "presentation" || role == "none" {
		return false
	}
	rows := rowsOf(table)
	width, headed := 0, false
	for _, row := range rows {
		cells := cellsOf(row)
		width = max(width, len(cells))
		headed = headed || isHeaderRow(row) && len(cells) > 1 || len(cells) > 1 && cells[0].Data == "th"
	}
	switch {
	case len(rows) == 0:
		return false
	case headed || len(rows) > 1 && width == 1 && isHeaderRow(rows[0]):
		return true
	case width < 2:
		return false
	case htmltree.FindTag(table, "table", "h1", "h2", "h3", "blockquote", "form") != nil:
		return false
	case len(rows) == 1 && htmltree.FindTag(table, "p", "div", "pre", "ul", "ol", "br") != nil:
		return false
	}
	return !slices.ContainsFunc(rows, func(row *html.Node) bool {
		return slices.ContainsFunc(cellsOf(row), func(cell *html.Node) bool {
			return len(htmltree.RawText(cell)) > longCell && len(htmltree.Text(cell)) > longCell
		})
	})
}

// IsHeadedTable reports whether n is a table of values under the names of its columns.
func IsHeadedTable(n *html.Node) bool {
	rows := rowsOf(n)
	return len(rows) > 1 && isHeaderRow(rows[0]) && len(cellsOf(rows[0])) > 1 && isDataTable(n)
}

func isHeaderRow(row *html.Node) bool {
	cells := cellsOf(row)
	return htmltree.Tag(row.Parent) == "thead" || len(cells) > 0 && cells[len(cells)-1].Data == "th" &&
		!slices.ContainsFunc(cells, func(cell *html.Node) bool { return cell.Data == "td" && htmltree.Find(cell, htmltree.IsText) != nil })
}

func (s *simplifier) caption(table, to *html.Node, in scope) {
	for child := range table.ChildNodes() {
		if htmltree.Tag(child) == "caption" {
			s.block(child, to, in)
		}
	}
}

// table reuses the row and cell elements, of which a large table has very many.
func (s *simplifier) table(n, to *html.Node, in scope) {
	s.caption(n, to, in)
	table := add(to, "table")
	in.inCell = true
	rows := rowsOf(n)
	headers := slices.IndexFunc(rows, func(row *html.Node) bool { return !isHeaderRow(row) })
	if headers < 0 {
		// Stacking every row would leave no values.
		headers = 1
	}
	var group *html.Node
	for i, row := range rows {
		heading, opensGroup := i < headers, row.Parent != group
		group = row.Parent
		cells := cellsOf(row)
		htmltree.Move(row, table)
		row.Attr = nil
		if heading {
			row.Attr = append(row.Attr, html.Attribute{Key: "header"})
		}
		if opensGroup {
			row.Attr = append(row.Attr, html.Attribute{Key: "group"})
		}
		for child := range htmltree.Children(row) {
			row.RemoveChild(child)
		}
		for _, cell := range cells {
			// Folded rows that are headings or have a style stay unwritten, and so the page is read again without folding.
			if htmltree.IsFolded(cell) && (heading || in.struck || cell.FirstChild != nil || in.spacing != collapsed) {
				continue
			}
			content := htmltree.NewElement("td", "style", htmltree.Attr(cell, "style"))
			for child := range htmltree.Children(cell) {
				htmltree.Move(child, content)
			}
			row.AppendChild(cell)
			s.children(content, cell, in)
		}
	}
}

// tableInCell writes a row to a line, since Markdown tables do not nest.
func (s *simplifier) tableInCell(n, to *html.Node, in scope) {
	s.caption(n, to, in)
	for _, row := range rowsOf(n) {
		gap(to)
		for i, cell := range cellsOf(row) {
			if i > 0 {
				to.AppendChild(htmltree.NewText("; "))
			}
			s.children(cell, to, in)
		}
	}
	gap(to)
}

// grid lays cells out in columns. A cell that spans rows is repeated in each, so that every row stands alone.
type grid struct {
	header  []string
	rows    []gridRow
	spans   []span // by column
	width   int
	stacked int // rows in the header
	// spare is what repeats and padding may still add, in bytes, so that huge spans cannot blow a small page up.
	spare int
}

// gridRow is a row as written, but for the padding and the bar at its end.
type gridRow struct {
	text  string
	cells int
}

func rowOf(cells []string) gridRow {
	if len(cells) == 0 {
		return gridRow{}
	}
	return gridRow{"| " + strings.Join(cells, " | ") + " ", len(cells)}
}

type gridCell struct {
	text          string
	columns, rows int
}

type span struct {
	text string
	rows int
}

const emptyCellSize = len(" | ")

func (g *grid) afford(size int) bool {
	if size > g.spare {
		return false
	}
	g.spare -= size
	return true
}

// addFolded adds the rows that a cell stands for.
func (g *grid) addFolded(fold *html.Node) {
	var cells []gridCell
	for words, endsRow := range htmltree.FoldedTexts(fold) {
		cells = append(cells, gridCell{Cell(text.OneLine(cleanProse(words)), ""), 1, 1})
		if endsRow {
			g.addRow(cells, false)
			cells = cells[:0]
		}
	}
	htmltree.Reset(fold, "td", writtenKey, "")
}

const writtenKey = "Written"

// IsWritten reports whether Render has written the rows that a folded cell stood for.
func IsWritten(fold *html.Node) bool { return htmltree.HasAttr(fold, writtenKey) }

func (g *grid) addRow(cells []gridCell, header bool) {
	row := make([]string, 0, len(cells))
	fillSpanned := func() {
		for len(row) < len(g.spans) && g.spans[len(row)].rows > 0 && g.afford(emptyCellSize) {
			above := &g.spans[len(row)]
			above.rows--
			if header || !g.afford(len(above.text)) {
				row = append(row, "")
			} else {
				row = append(row, above.text)
			}
		}
	}
	for _, cell := range cells {
		fillSpanned()
		text := cell.text
		g.spare += 8 * (len(text) + emptyCellSize)
		for i := 0; i < cell.columns && (i == 0 || g.afford(emptyCellSize)); i++ {
			// A heading names each column under it, unless it is a title across the table.
			if i > 0 && (!header || len(cells) == 1 || !g.afford(len(text))) {
				text = ""
			}
			if len(row) == len(g.spans) {
				g.spans = append(g.spans, span{})
			}
			g.spans[len(row)] = span{text, cell.rows - 1}
			row = append(row, text)
		}
	}
	for fillSpanned(); len(row) < len(g.spans) && g.afford(emptyCellSize); fillSpanned() {
		if len(row) < len(g.spans) {
			row = append(row, "")
		}
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	g.width = max(g.width, len(row))
	const stackedHeaders = 4
	switch {
	case len(row) == 0:
	case header && g.stacked < stackedHeaders:
		g.stackHeader(row)
	default:
		g.rows = append(g.rows, rowOf(row))
	}
}

// stackHeader joins rows of headings column by column, since Markdown has room for one.
func (g *grid) stackHeader(row []string) {
	g.stacked++
	for i, text := range row {
		switch {
		case i == len(g.header):
			g.header = append(g.header, text)
		case g.header[i] == "":
			g.header[i] = text
		case text != "":
			g.header[i] += " / " + text
		}
	}
}

func spanOf(cell *html.Node, key string) int {
	value := htmltree.Attr(cell, key)
	if value == "" {
		return 1
	}
	count, err := strconv.Atoi(strings.TrimSpace(value))
	if key == "rowspan" && err == nil && count == 0 {
		return math.MaxInt32 // to the end of its group
	}
	return min(max(count, 1), 1000)
}

func cellText(ctx converter.Context, cell *html.Node) string {
	var lines []string
	for line := range bytes.Lines(rendered(ctx, cell)) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, string(line))
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "<br>"), "|", `\|`)
}

func renderTable(ctx converter.Context, w converter.Writer, table *html.Node) {
	g := grid{spare: 16 << 10}
	for row := range htmltree.Children(table) {
		if htmltree.HasAttr(row, "group") {
			g.spans = nil // no cell reaches out of its <thead> or <tbody>
		}
		if row.FirstChild != nil && htmltree.IsFolded(row.FirstChild) {
			g.addFolded(row.FirstChild)
		} else {
			var cells []gridCell
			for cell := range row.ChildNodes() {
				cells = append(cells, gridCell{cellText(ctx, cell), spanOf(cell, "colspan"), spanOf(cell, "rowspan")})
			}
			g.addRow(cells, htmltree.HasAttr(row, "header"))
		}
		table.RemoveChild(row)
	}
	put(w, "\n\n")
	if g.width == 0 {
		return
	}
	writeRow := func(row gridRow, padded bool) {
		put(w, row.text)
		if padded {
			put(w, strings.Repeat("|  ", g.width-row.cells))
		}
		put(w, "|\n")
	}
	writeRow(rowOf(g.header), true)
	writeRow(rowOf(slices.Repeat([]string{"---"}, g.width)), true)
	for _, row := range g.rows {
		writeRow(row, g.afford(emptyCellSize*(g.width-row.cells)))
	}
	put(w, "\n")
}
