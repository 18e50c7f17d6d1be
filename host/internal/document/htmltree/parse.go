package htmltree

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

// keptDepth leaves room under the parser's limit of 512 for tables, which nest four elements at a time.
const keptDepth = 100

var (
	// Elements that are empty, or whose content is not markup.
	leaves = NewSet("area base br col embed hr img input link meta source track wbr script style title textarea")
	// Elements that usually end where the next of their kind starts, and so do not pile up.
	selfEnding = NewSet("html head body p li dt dd option a h1 h2 h3 h4 h5 h6 pre code")
	tableParts = NewSet("thead tbody tfoot tr td th")
)

// Parse parses a page as a browser without JavaScript would. Where the page nests too deeply for the parser,
// the innermost wrappers are left out and their text is kept.
func Parse(page string) (*html.Node, error) {
	page = strings.TrimPrefix(page, "\ufeff")
	doc, err := parse(page)
	if err != nil {
		doc, err = parse(flatten(page, keptDepth))
	}
	if err != nil {
		doc, err = parse(flatten(page, 0))
	}
	if err != nil {
		return nil, fmt.Errorf("parsing HTML: %w", err)
	}
	return doc, nil
}

func parse(page string) (*html.Node, error) {
	return html.ParseWithOptions(strings.NewReader(page), html.ParseOptionEnableScripting(false))
}

// flatten drops the tags that lie deeper than limit. With a limit of 0 only leaves remain.
func flatten(page string, limit int) string {
	var out strings.Builder
	var open []string
	openCount := map[string]int{}
	tokens := html.NewTokenizer(strings.NewReader(page))
	broken := false // the last thing written stands for a dropped block
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := string(tokens.Raw())
		tag, _ := tokens.TagName()
		name := string(tag)
		keep := len(open) < limit
		switch {
		case name == "" || leaves[name]:
			keep = true
		case selfEnding[name]:
			keep = limit > 0
		case tableParts[name]:
		case kind != html.EndTagToken:
			open = append(open, name)
			openCount[name]++
		case openCount[name] > 0:
			for closed := ""; closed != name; open = open[:len(open)-1] {
				closed = open[len(open)-1]
				openCount[closed]--
			}
			keep = len(open) < limit
		}
		switch {
		case keep:
			out.WriteString(raw)
			broken = false
		case broken:
		case blocks[name]:
			out.WriteString("<br>")
			broken = true
		default:
			// The parser joins neighbouring texts by copying them, which takes quadratic time; a comment parts them.
			out.WriteString("<!---->")
		}
	}
	return out.String()
}
