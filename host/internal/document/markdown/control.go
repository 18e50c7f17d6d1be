package markdown

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

var inputsWithNoText = htmltree.NewSet("hidden checkbox radio submit button reset image")

// nameControl writes out a control that is all of a table's cell, which would otherwise read as empty.
func nameControl(cell *html.Node) {
	control := loneControl(cell)
	if control == nil {
		return
	}
	label := "(field)" // what is typed or chosen stays in the browser
	switch kind := strings.ToLower(htmltree.Attr(control, "type")); {
	case control.Data == "progress", control.Data == "meter":
		label = levelOf(control)
	case kind == "radio" && htmltree.HasAttr(control, "checked"):
		htmltree.Reset(control, "input", "type", "checkbox", "checked", "")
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
			case tag == "", tag == "button", isConcealed(n), tag == "input" && strings.EqualFold(htmltree.Attr(n, "type"), "hidden"):
			case tag == "input", tag == "select", tag == "textarea", tag == "progress", tag == "meter":
				first = cmp.Or(first, n)
			case !isWordless(n):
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
	number := func(key, fallback string) (float64, bool) {
		value, err := strconv.ParseFloat(cmp.Or(htmltree.Attr(bar, key), fallback), 64)
		return value, err == nil
	}
	value, hasValue := number("value", "")
	most, hasMost := number("max", "1")
	switch {
	case !hasValue || !hasMost || most <= 0:
		return ""
	case bar.Data == "meter":
		return fmt.Sprintf("%g of %g", value, most)
	}
	return fmt.Sprintf("%.4g%%", 100*min(max(value, 0), most)/most)
}
