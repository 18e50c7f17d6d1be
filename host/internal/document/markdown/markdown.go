// Package markdown converts HTML to GitHub-flavoured Markdown.
package markdown

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// FromNode converts node and all below it, which it may change. Links are resolved against pageURL, which may be nil.
func FromNode(node *html.Node, pageURL *url.URL) (string, error) {
	conv := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin()))
	domain := ""
	if pageURL != nil {
		domain = pageURL.String()
	}
	out, err := conv.ConvertNode(node, converter.WithDomain(domain))
	return string(out), err
}

// FromFragment converts a piece of HTML, such as the body of a comment.
func FromFragment(fragment string, pageURL *url.URL) (string, error) {
	doc, err := html.Parse(strings.NewReader(fragment))
	if err != nil {
		return "", fmt.Errorf("parsing HTML: %w", err)
	}
	return FromNode(doc, pageURL)
}
