package markdown

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

const maxIconLabel = 60

var (
	decimal   = lazy.Regexp(`\d+(?:[.,]\d+)?`)
	tickName  = lazy.Regexp(`(?:^|[\s_#-])(?:check|checkmark|tick)(?:$|[\s_-])`)
	crossName = lazy.Regexp(`(?:^|[\s_#-])(?:times|cross|xmark)(?:$|[\s_-])|[a-z]-x(?:$|\s|-circle)`)
)

// nameIcons writes out the icons of a table's cell, where they are values and not ornaments.
func nameIcons(cell *html.Node) {
	var icons, words []*html.Node
	var gather func(parent *html.Node)
	gather = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			switch tag := htmltree.Tag(n); {
			case htmltree.IsText(n) && strings.TrimSpace(cleanProse(n.Data)) != "":
				words = append(words, n)
			case tag == "", tag == "table", tag == "button", isConcealed(n):
			case isIcon(n):
				icons = append(icons, n)
			default:
				gather(n)
			}
		}
	}
	gather(cell)
	if len(words) == 1 && len(icons) > 0 && htmltree.ClassContains(words[0].Parent, "sr-only", "visually", "screen-reader") && words[0].Parent != cell {
		htmltree.Reset(words[0].Parent, "span")
		return
	}
	for _, icon := range icons {
		label := iconLabel(icon)
		if len(words) == 0 {
			label = cmp.Or(label, labelAround(icon, cell), iconSign(icon))
		} else if icon.Data != "svg" && htmltree.Attr(icon, "role") != "img" || htmltree.Attr(icon, "aria-hidden") == "true" {
			continue
		}
		if label != "" && len(label) <= maxIconLabel && (len(words) == 0 || !strings.Contains(words[0].Data, label)) {
			htmltree.Reset(icon, "span")
			setText(icon, " "+label+" ")
		}
	}
}

// isPictureOfNumber reports whether n draws a value, such as a rating in stars, that only its label gives in words.
func isPictureOfNumber(n *html.Node) bool {
	if htmltree.Attr(n, "role") != "img" || n.Data == "img" || isConcealed(n) || htmltree.Attr(n, "aria-hidden") == "true" {
		return false
	}
	label := htmltree.Attr(n, "aria-label")
	value := decimal.FindString(label)
	beside, _ := htmltree.ShortText(n.Parent, maxIconLabel)
	return len(label) <= maxIconLabel && value != "" && value != decimal.FindString(beside) &&
		htmltree.Find(n, func(inner *html.Node) bool { return htmltree.IsText(inner) || htmltree.Tag(inner) == "img" }) == nil
}

func isIcon(n *html.Node) bool {
	if n.Data == "svg" {
		return true
	}
	if n.Data != "i" && n.Data != "span" && !strings.HasSuffix(n.Data, "icon") && htmltree.Attr(n, "role") != "img" || n.Data == "img" {
		return false
	}
	only := n.FirstChild
	return only == nil || only == n.LastChild && only.Type == html.TextNode && strings.TrimSpace(cleanProse(only.Data)) == ""
}

func iconLabel(icon *html.Node) string {
	label := cmp.Or(htmltree.Attr(icon, "aria-label"), htmltree.Attr(icon, "title"))
	if title := htmltree.FindTag(icon, "title"); title != nil && label == "" {
		label = htmltree.Text(title)
	}
	return strings.TrimSpace(label)
}

// labelAround returns the label of a wrapper, or the cell, that holds nothing but the icon.
func labelAround(icon, cell *html.Node) string {
	for n := icon; n != cell; n = n.Parent {
		for sibling := range n.Parent.ChildNodes() {
			if sibling != n && sibling.Type == html.ElementNode {
				return ""
			}
		}
		if label := iconLabel(n.Parent); label != "" {
			return label
		}
	}
	return ""
}

// iconSign knows a tick and a cross by the names that icon sets give them.
func iconSign(icon *html.Node) string {
	name := htmltree.Attr(icon, "class") + " " + htmltree.Attr(icon, "data-icon")
	if use := htmltree.FindTag(icon, "use"); use != nil {
		name += " " + htmltree.Attr(use, "href")
	}
	switch name = strings.ToLower(name); {
	case tickName.MatchString(name):
		return "✓"
	case crossName.MatchString(name) && !strings.Contains(name, "overflow-x"):
		return "✗"
	}
	return ""
}
