package markdown

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

// A listing is source code or a diff that is laid out as a table: a row to a line, with numbers and signs in cells before it.

var (
	gutterName  = lazy.Regexp(`(?i)lines?[-_]?n(?:o|um)|blob-num|gutter|(?:old|new)[-_]line`)
	codeName    = lazy.Regexp(`(?i)(?:^|[\s_-])code(?:$|[\s_-])|line[-_]?content`)
	addedName   = lazy.Regexp(`(?:^|[\s_-])(?:add|added|addition|ins|insert|inserted)(?:$|[\s_-])`)
	removedName = lazy.Regexp(`(?:^|[\s_-])(?:del|delete|deleted|deletion|removed)(?:$|[\s_-])`)
	diffSigns   = map[string]string{"+": "+", "-": "-", "−": "-"}
)

// listedLine is a line of code. A row has one, or two in a diff that sets old and new side by side.
type listedLine struct {
	sign, code string
}

type listedRow struct {
	node  *html.Node
	lines []listedLine // none in a row of something else, such as a reviewer's remark
}

// restateListing turns a table into code blocks if it is a listing.
func restateListing(table *html.Node) {
	var rows []listedRow
	var named, signed, indented bool
	others := 0
	for _, tr := range rowsOf(table) {
		row := listedRow{tr, linesOf(tr)}
		rows = append(rows, row)
		if row.lines == nil {
			others++
			continue
		}
		named = named || isNamedGutter(cellsOf(tr)[0])
		for _, line := range row.lines {
			signed = signed || line.sign != ""
			indented = indented || strings.HasPrefix(line.code, "  ") || strings.HasPrefix(line.code, "\t")
		}
	}
	// A table of numbers and names, such as exit codes, has the same shape.
	if !named && (others > 0 || !signed && !indented) || !signed && (codeCells(table) != nil || holdsFigures(rows)) {
		return
	}
	listing := htmltree.NewElement("div")
	for len(rows) > 0 {
		end := slices.IndexFunc(rows, func(row listedRow) bool { return row.lines == nil })
		switch end {
		case -1:
			end = len(rows)
		case 0:
			for _, cell := range cellsOf(rows[0].node) {
				if !isHeaderRow(rows[0].node) && !isConcealed(rows[0].node) && !isConcealed(cell) {
					moveChildren(cell, add(listing, "div"))
				}
			}
			rows = rows[1:]
			continue
		}
		listing.AppendChild(codeOf(rows[:end], signed))
		rows = rows[end:]
	}
	for child := range htmltree.Children(table) {
		if table.RemoveChild(child); htmltree.Tag(child) == "caption" {
			moveChildren(child, add(table, "div"))
		}
	}
	table.Data, table.DataAtom = listing.Data, listing.DataAtom
	moveChildren(listing, table)
}

// holdsFigures reports whether the numbers beside the code, which a listing drops, do anything but count its lines.
func holdsFigures(rows []listedRow) bool {
	last := map[int]int{} // by column
	steps, jumps := 0, 0
	for _, row := range rows {
		if len(row.lines) != 1 {
			continue
		}
		cells := cellsOf(row.node)
		for i, cell := range cells[:len(cells)-1] {
			label, _ := htmltree.ShortText(cell, 16)
			if label = strings.Trim(label, ".:| "); label == "" || isNamedGutter(cell) || !onlyNumbers(cell) {
				continue
			}
			number, err := strconv.Atoi(label)
			if above, found := last[i]; err != nil || found && number != above+1 {
				jumps++
			} else if found {
				steps++
			}
			last[i] = number
		}
	}
	return jumps > steps
}

func isNamedGutter(cell *html.Node) bool {
	return slices.ContainsFunc(cell.Attr, func(attr html.Attribute) bool {
		return gutterName.MatchString(attr.Key) || attr.Key == "class" && gutterName.MatchString(attr.Val)
	})
}

// linesOf returns the code in a row, or nil if the row holds anything but numbers, signs and code.
func linesOf(tr *html.Node) []listedLine {
	cells := cellsOf(tr)
	if len(cells) < 2 || isConcealed(tr) || !onlyNumbers(cells[0]) && !isNamedGutter(cells[0]) {
		return nil
	}
	var lines []listedLine
	sign := ""
	for i, cell := range cells {
		label, _ := htmltree.ShortText(cell, 4)
		content := codeIn(cell)
		switch {
		case i < len(cells)-1 && diffSigns[label] != "" && htmltree.FindTag(cell, "code") == nil:
			sign = diffSigns[label]
		case i > 0 && content != nil && !isNamedGutter(cell) && (i == len(cells)-1 || label != "" || !isMargin(cell, cells[i+1])):
			var code codeText
			code.children(content)
			line := listedLine{cmp.Or(sign, signIn(cell), signByName(cell)), strings.TrimRight(string(code.text), "\r\n")}
			if generated := htmltree.Find(cell, isGenerated); generated != nil {
				line.code = strings.TrimPrefix(line.code, htmltree.RawText(generated))
			}
			lines, sign = append(lines, line), ""
		case onlyNumbers(cell) || isNamedGutter(cell) && (label == "..." || label == "…"):
			sign = cmp.Or(sign, signIn(cell))
		default:
			return nil
		}
	}
	if len(lines) == 1 {
		lines[0].sign = cmp.Or(lines[0].sign, signByName(tr))
	}
	if len(lines) > 2 {
		return nil
	}
	return lines
}

// isMargin reports whether a cell is an empty one before the code, though it is styled or named like the code.
func isMargin(cell, next *html.Node) bool {
	return htmltree.Find(cell, htmltree.IsText) == nil && htmltree.FindTag(cell, "code") == nil && !isNamedGutter(next)
}

// isGenerated reports whether n holds text that a tab took from the style sheet.
func isGenerated(n *html.Node) bool { return htmltree.HasAttr(n, "data-generated") }

// codeIn returns the element that holds a cell's code, without the markup's own white space around it, or nil.
func codeIn(cell *html.Node) *html.Node {
	var parts []*html.Node
	for n := range cell.ChildNodes() {
		if htmltree.IsText(n) || n.Type == html.ElementNode && n.Data != "button" && !isGenerated(n) {
			parts = append(parts, n)
		}
	}
	wrapped := len(parts) == 1 && parts[0].Type == html.ElementNode
	switch {
	case wrapped && (parts[0].Data == "code" || parts[0].Data == "pre" || spacingOf(parts[0], collapsed) == allKept):
		return parts[0]
	case spacingOf(cell, collapsed) != allKept && !codeName.MatchString(htmltree.Attr(cell, "class")):
		return nil
	case wrapped && cell.FirstChild.Type == html.TextNode && strings.Contains(cell.FirstChild.Data, "\n"):
		return parts[0]
	}
	return cell
}

// signIn returns the sign that a style sheet shows in a cell, or takes from one of its attributes to do so.
func signIn(cell *html.Node) string {
	signOf := func(n *html.Node) string {
		if isGenerated(n) {
			return diffSigns[htmltree.Text(n)]
		}
		for _, attr := range n.Attr {
			if sign := diffSigns[attr.Val]; sign != "" && strings.HasPrefix(attr.Key, "data-") {
				return sign
			}
		}
		return ""
	}
	return signOf(cmp.Or(htmltree.Find(cell, func(n *html.Node) bool { return signOf(n) != "" }), cell))
}

// signByName serves a diff that shows its changes by colour alone.
func signByName(n *html.Node) string {
	switch class := htmltree.Attr(n, "class"); {
	case addedName.MatchString(class):
		return "+"
	case removedName.MatchString(class):
		return "-"
	}
	return ""
}

// codeOf writes rows as one block. A side-by-side diff becomes a unified one.
func codeOf(rows []listedRow, isDiff bool) *html.Node {
	pre := htmltree.NewElement("pre")
	var code, added []string
	for _, row := range rows {
		htmltree.Move(row.node, pre)
		changed := slices.ContainsFunc(row.lines, func(line listedLine) bool { return line.sign != "" })
		if !changed {
			code, added = append(code, added...), nil
		}
		for i, line := range row.lines {
			switch {
			case line.sign == "+" && i == 1:
				added = append(added, "+"+line.code)
			case line.sign != "" && (line.code != "" || len(row.lines) == 1 || i == 0):
				code = append(code, line.sign+line.code)
			case line.code == "" && (changed || i == 1), i == 1 && line == row.lines[0]:
			case isDiff && !strings.HasPrefix(line.code, "@@"):
				code = append(code, " "+line.code)
			default:
				code = append(code, line.code)
			}
		}
	}
	setText(pre, strings.Join(append(code, added...), "\n"))
	if isDiff {
		htmltree.Reset(pre, "pre", "lang", "diff")
	}
	return pre
}
