package markdown

import (
	"strings"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/text"
)

// Cell returns plain text as the content of a table's cell, for a table too large to go through a tree. link may be empty.
func Cell(words, link string) string {
	if link == "" && !strings.ContainsFunc(words, needsCare) {
		return strings.TrimSpace(words)
	}
	cell, address := htmltree.NewElement("td"), Destination(link, nil)
	for line := range strings.Lines(words) {
		if line = text.OneLine(cleanProse(line)); line != "" {
			cell.AppendChild(htmltree.NewText(line))
		}
	}
	run := paragraph{oneLine: true, inLink: address != ""}
	run.gather(cell)
	run.flush()
	var lines []string
	for line := range cell.ChildNodes() {
		lines = append(lines, line.Data)
	}
	content := strings.ReplaceAll(strings.Join(lines, "<br>"), "|", `\|`)
	if address == "" || content == "" {
		return content
	}
	return "[" + content + "](" + address + ")"
}

func needsCare(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune("*_`~\\[]<&|", r) }
