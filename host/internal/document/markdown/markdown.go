// Package markdown converts HTML to GitHub-flavoured Markdown.
//
// Normalize gives code and maths one form each and removes what a browser would not show. Render then reduces the tree
// to the few elements that Markdown has, and hands it to html-to-markdown with our rules.
package markdown

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// FromFragment converts a piece of HTML, such as the body of a comment. Links are resolved against base, which may be nil.
func FromFragment(fragment string, base *url.URL) (string, error) {
	doc, err := htmltree.Parse(fragment)
	if err != nil {
		return "", err
	}
	Normalize(doc)
	converted, _, err := Render(doc, base)
	return converted, err
}

// Render converts the children of root, which Normalize has seen, and uses them up. The offset is that of the line
// where the text given to Bookmark starts, or -1.
func Render(root *html.Node, base *url.URL) (text string, offset int, err error) {
	simple := simplify(root, base)
	out, err := newConverter().ConvertNode(simple)
	if err != nil {
		return "", -1, fmt.Errorf("converting HTML to Markdown: %w", err)
	}
	before, after, found := strings.Cut(string(out), bookmarkSign)
	if !found {
		return before, -1, nil
	}
	return before + strings.ReplaceAll(after, bookmarkSign, ""), strings.LastIndexByte(before, '\n') + 1, nil
}
