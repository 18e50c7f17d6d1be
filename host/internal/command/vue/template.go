// Package vue finds the tag of a .vue file's template that made an element. Vue itself keeps no lines.
package vue

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/lazy"
)

// tag is an element or a component as the template has it.
type tag struct {
	name       string
	attributes []html.Attribute
	line       int
	parent     *tag
	children   []*tag
	// text is its own text, with a hole for each {{ }}.
	text string
}

const hole = "\x01"

var (
	interpolation = lazy.Regexp(`(?s)\{\{.*?\}\}`)
	tagName       = lazy.Regexp(`^</?([^\s/>]+)`)
	voidElements  = strings.Fields("area base br col embed hr img input link meta param source track wbr")
)

// parse returns every tag within the file's template. It is empty if the template is missing, or is not HTML.
func parse(file string) (tags []*tag) {
	start := templateStart(file)
	if start < 0 {
		return nil
	}
	// An expression may hold a <.
	template := interpolation.ReplaceAllStringFunc(file[start:], func(expression string) string {
		return hole + strings.Repeat("\n", strings.Count(expression, "\n"))
	})
	line, open := 1+strings.Count(file[:start], "\n"), &tag{name: "template"}
	for tokens := html.NewTokenizer(strings.NewReader(template)); open != nil; {
		kind := tokens.Next()
		// Only the raw text tells <Button> from <button>.
		raw := string(tokens.Raw())
		switch kind {
		case html.ErrorToken:
			return nil // the template was not understood
		case html.TextToken:
			open.text += string(tokens.Text())
		case html.StartTagToken, html.SelfClosingTagToken:
			found := &tag{name: tagName.FindStringSubmatch(raw)[1], attributes: tokens.Token().Attr, line: line, parent: open}
			tags, open.children = append(tags, found), append(open.children, found)
			if kind == html.StartTagToken && !slices.Contains(voidElements, found.name) {
				open = found
			}
			if open != found || found.name != "textarea" {
				tokens.NextIsNotRawText()
			}
		case html.EndTagToken:
			if strings.EqualFold(tagName.FindStringSubmatch(raw)[1], open.name) {
				open = open.parent
			}
		case html.CommentToken, html.DoctypeToken:
		}
		line += strings.Count(raw, "\n")
	}
	return tags
}

// templateStart is the offset of the template's content, or -1.
func templateStart(file string) int {
	tokens := html.NewTokenizer(strings.NewReader(file))
	for offset := 0; tokens.Next() != html.ErrorToken; {
		offset += len(tokens.Raw())
		token := tokens.Token()
		if token.Type != html.StartTagToken || token.Data != "template" {
			continue
		}
		if slices.ContainsFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "lang" && a.Val != "html" }) {
			return -1
		}
		return offset
	}
	return -1
}
