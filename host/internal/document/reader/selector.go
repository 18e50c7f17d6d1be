package reader

import (
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/fault"
)

// ErrNoMatch means that Options.Selector matches nothing in the page.
var ErrNoMatch = fault.New(fault.NotFound, "the selector matches nothing in the page; leave it out, or look at the page with agent_browser")

// Selector is a checked CSS selector.
type Selector = cascadia.SelectorGroup

// ParseSelector returns nil for an empty text.
func ParseSelector(css string) (Selector, error) {
	if css == "" {
		return nil, nil
	}
	selector, err := cascadia.ParseGroup(css)
	if err != nil {
		return nil, fault.New(fault.BadInput, "%.200q is not a CSS selector: %v", css, err)
	}
	return selector, nil
}

// keepMatches removes from n all but the matches and the elements around them, which keep a row in its table and an
// item in its list. It reports whether anything is left.
func keepMatches(n *html.Node, matches map[*html.Node]bool) bool {
	if matches[n] {
		return true
	}
	for child := range htmltree.Children(n) {
		if !keepMatches(child, matches) {
			n.RemoveChild(child)
		} else if matches[child] && !htmltree.IsBlock(child) {
			n.InsertBefore(htmltree.NewElement("br"), child) // or two links would run together
		}
	}
	return n.FirstChild != nil
}

func selectMatches(doc, body *html.Node, selector Selector) error {
	matches := map[*html.Node]bool{}
	for _, n := range cascadia.QueryAll(doc, selector) {
		matches[n] = true
	}
	if !matches[body.Parent] && !keepMatches(body, matches) {
		return ErrNoMatch
	}
	return nil
}
