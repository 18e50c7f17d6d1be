package passage

import (
	"strings"

	"tabwire/host/internal/lazy"
)

// fence is an open code fence, which may stand inside quotes and list items.
type fence struct {
	margin string // what precedes its lines: quote marks and indentation
	mark   string // the run of backticks or tildes
	quotes int
	listed bool
}

var fenceLine = lazy.Regexp("^((?:[ \t>]|[-+*] |\\d{1,9}[.)] )*)(?:(`{3,})[^`]*|(~{3,})(?s:.*))$")

func openFence(line string) (fence, bool) {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return fence{}, false
	}
	match := fenceLine.FindStringSubmatch(line)
	if match == nil {
		return fence{}, false
	}
	margin := strings.Map(blankListMarker, match[1])
	return fence{
		margin: margin,
		mark:   match[2] + match[3],
		quotes: strings.Count(margin, ">"),
		listed: margin != match[1] || len(margin) >= 4,
	}, true
}

func blankListMarker(r rune) rune {
	if r == '>' || r == '\t' {
		return r
	}
	return ' '
}

// read returns the block that the fence opens at a position.
func (f fence) read(md string, at int) block {
	opener := lineAt(md, at)
	code := block{opener: opener, closer: f.margin + f.mark + "\n", bodyStart: at + len(opener)}
	code.bodyEnd = code.bodyStart
	for line := range strings.Lines(md[code.bodyStart:]) {
		text := strings.TrimLeft(line, " \t>")
		margin := line[:len(line)-len(text)]
		if f.closedBy(margin, text) {
			code.end = code.bodyEnd + len(line)
			return code
		}
		if f.leftBy(margin, text) {
			break
		}
		code.bodyEnd += len(line)
	}
	code.end = code.bodyEnd
	return code
}

func (f fence) closedBy(margin, text string) bool {
	return strings.HasPrefix(text, f.mark) && isBlank(strings.TrimLeft(text, f.mark[:1])) &&
		strings.Count(margin, ">") == f.quotes && len(margin) < len(f.margin)+4
}

// leftBy reports whether a line ends the quote or list item that holds the fence, and so the fence too.
func (f fence) leftBy(margin, text string) bool {
	return strings.Count(margin, ">") < f.quotes || f.listed && margin == "" && !isBlank(text)
}

// Closed ends a code fence that md leaves open, so that other text can follow it.
func Closed(md string) string {
	blocks := parse(md)
	if last := len(blocks) - 1; last >= 0 && blocks[last].closer != "" && blocks[last].bodyEnd == len(md) {
		return strings.TrimSuffix(md, "\n") + "\n" + strings.TrimSuffix(blocks[last].closer, "\n")
	}
	return md
}
