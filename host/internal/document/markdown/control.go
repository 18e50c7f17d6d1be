package markdown

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

var (
	inputsWithNoText = htmltree.NewSet("hidden checkbox radio submit button reset image")
	controlTags      = htmltree.NewSet("input select textarea progress meter")
	toggleRoles      = htmltree.NewSet("checkbox switch radio")
)

func isToggle(n *html.Node) bool {
	return n.Data != "input" && toggleRoles[htmltree.Attr(n, "role")] && htmltree.HasAttr(n, "aria-checked")
}

func isBar(n *html.Node) bool {
	return n.Data == "progress" || n.Data == "meter" || htmltree.Attr(n, "role") == "progressbar" || htmltree.Attr(n, "role") == "meter"
}

// nameControl writes out a control that is all of a table's cell, which would otherwise read as empty.
func nameControl(cell *html.Node) {
	control := loneControl(cell)
	if control == nil {
		return
	}
	label := "(field)" // what is typed or chosen stays in the browser
	switch kind := strings.ToLower(htmltree.Attr(control, "type")); {
	case isBar(control):
		label = levelOf(control)
		setText(control, "")
	case htmltree.Attr(control, "aria-checked") == "mixed":
		label = "(mixed)"
	case isToggle(control), kind == "radio", kind == "checkbox" && htmltree.Attr(control, "role") == "switch":
		// A tick box that is disabled shows even when it is empty.
		box := htmltree.NewElement("input", "type", "checkbox", "disabled", "")
		if htmltree.HasAttr(control, "checked") || isToggle(control) && htmltree.Attr(control, "aria-checked") == "true" {
			box.Attr = append(box.Attr, html.Attribute{Key: "checked"})
		}
		htmltree.Remove(control)
		cell.AppendChild(box)
		return
	case control.Data == "input" && inputsWithNoText[kind]:
		return
	}
	control.Parent.InsertBefore(htmltree.NewText(label), control)
}

// loneControl returns the first control in a cell that shows no words beside it, or nil.
func loneControl(cell *html.Node) *html.Node {
	var first *html.Node
	var isWordless func(parent *html.Node) bool
	isWordless = func(parent *html.Node) bool {
		for n := range parent.ChildNodes() {
			switch tag := htmltree.Tag(n); {
			case htmltree.IsText(n), tag == "table":
				return false
			case tag == "", isConcealed(n), tag == "input" && strings.EqualFold(htmltree.Attr(n, "type"), "hidden"):
			case controlTags[tag], isToggle(n), isBar(n):
				first = cmp.Or(first, n)
			case tag != "button" && !isWordless(n):
				return false
			}
		}
		return true
	}
	if !isWordless(cell) {
		return nil
	}
	return first
}

// levelOf says how full a bar is, in the page's own words if it has any.
func levelOf(bar *html.Node) string {
	if label := cmp.Or(htmltree.Attr(bar, "aria-valuetext"), htmltree.Text(bar)); label != "" {
		return label
	}
	now, full := htmltree.Attr(bar, "value"), cmp.Or(htmltree.Attr(bar, "max"), "1")
	if !controlTags[bar.Data] {
		now, full = htmltree.Attr(bar, "aria-valuenow"), cmp.Or(htmltree.Attr(bar, "aria-valuemax"), "100")
	}
	value, errValue := strconv.ParseFloat(now, 64)
	most, errMost := strconv.ParseFloat(full, 64)
	least, _ := strconv.ParseFloat(htmltree.Attr(bar, "aria-valuemin"), 64)
	switch {
	case errValue != nil || errMost != nil || most <= least:
		return ""
	case bar.Data == "meter", htmltree.Attr(bar, "role") == "meter":
		return fmt.Sprintf("%g of %g", value, most)
	}
	return fmt.Sprintf("%.4g%%", 100*(min(max(value, least), most)-least)/(most-least))
}
