package markdown

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/text"
)

func isListItem(n *html.Node) bool { return htmltree.Attr(n, "role") == "listitem" }

func (s *simplifier) list(n, to *html.Node, in scope) {
	in.indent++
	parts := partsOfList(n, nil)
	numbers, style := numberItems(n, parts), counterStyle(n)
	var list, item *html.Node
	for _, child := range parts {
		htmltree.Remove(child)
		if s.footnote(child, to, in) {
			list, item = nil, nil
			continue
		}
		if list == nil {
			list = add(to, "ul")
			if n.Data == "ol" && style == "" {
				htmltree.Reset(list, "ol")
			}
		}
		// A list that is the direct child of a list belongs to the item before it, as does all that has no number among numbered items.
		tag := htmltree.Tag(child)
		if number, isNumbered := numbers[child]; isNumbered {
			item = add(list, "li", "value", strconv.Itoa(number), "label", counted(number, style))
		} else if item == nil || len(numbers) == 0 && htmltree.IsBlock(child) && tag != "ul" && tag != "ol" && tag != "pre" {
			item = add(list, "li")
		}
		s.node(child, item, in)
	}
}

// partsOfList appends a list's children, and in the place of a wrapper around items, the wrapper's.
func partsOfList(list *html.Node, parts []*html.Node) []*html.Node {
	for child := range list.ChildNodes() {
		switch tag := htmltree.Tag(child); {
		case tag == "" && !htmltree.IsText(child):
		case (tag == "div" || tag == "span" || strings.Contains(tag, "-")) && holdsItems(child):
			parts = partsOfList(child, parts)
		default:
			parts = append(parts, child)
		}
	}
	return parts
}

func holdsItems(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if htmltree.Tag(child) == "li" {
			return true
		}
	}
	return false
}

// numberItems gives the items of an ordered list the numbers that a browser shows.
func numberItems(list *html.Node, parts []*html.Node) map[*html.Node]int {
	if list.Data != "ol" {
		return nil
	}
	items := slices.DeleteFunc(slices.Clone(parts), func(n *html.Node) bool { return htmltree.Tag(n) != "li" })
	next, step := 1, 1
	if htmltree.HasAttr(list, "reversed") {
		next, step = len(items), -1
	}
	numberIn := func(n *html.Node, key string) int {
		if number, err := strconv.Atoi(strings.TrimSpace(htmltree.Attr(n, key))); err == nil && number >= 0 && number <= 1e8 {
			return number
		}
		return max(next, 0)
	}
	next = numberIn(list, "start")
	numbers := make(map[*html.Node]int, len(items))
	for _, item := range items {
		numbers[item] = numberIn(item, "value")
		next = numbers[item] + step
	}
	return numbers
}

var counterStyles = map[string]string{
	"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i", "upper-roman": "I",
}

// counterStyle returns "a", "A", "i" or "I" for a list that counts in letters, by which other text may refer to its items.
func counterStyle(list *html.Node) string {
	styled := styleOf(list, "list-style-type") + " " + styleOf(list, "list-style")
	for name := range strings.FieldsSeq(styled) {
		if style := counterStyles[name]; style != "" || name == "decimal" {
			return style
		}
	}
	if style := htmltree.Attr(list, "type"); slices.Contains([]string{"a", "A", "i", "I"}, style) {
		return style
	}
	return ""
}

// counted writes an item's number in a counterStyle, or returns "" if there is none.
func counted(number int, style string) string {
	label := ""
	switch isRoman := strings.EqualFold(style, "i"); {
	case style == "":
		return ""
	case number < 1, isRoman && number > text.MaxRoman:
		return "(" + strconv.Itoa(number) + ")"
	case isRoman:
		label = text.Roman(number)
	default:
		for ; number > 0; number = (number - 1) / 26 {
			label = string(rune('A'+(number-1)%26)) + label
		}
	}
	if style == strings.ToLower(style) {
		label = strings.ToLower(label)
	}
	return label + "."
}
