// Package reader finds the content of an HTML page and gives it as Markdown.
package reader

import (
	"fmt"
	"net/url"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/markdown"
)

// Options say how to read a page.
type Options struct {
	URL      *url.URL // where the page came from; may be nil
	Whole    bool     // keep the navigation and all else around the content
	Fragment string   // an element's id or name, to be located in the Markdown
}

// Article is a page as Markdown.
type Article struct {
	Title, Author, Published, Site string

	Markdown       string // the content, without the title heading
	Whole          bool   // the whole page was given, as asked or because little content was found
	FragmentOffset int    // byte offset in Markdown of the block where Options.Fragment starts, or -1
}

// Read converts a page of UTF-8 HTML.
func Read(page string, opts Options) (*Article, error) {
	doc, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return nil, fmt.Errorf("parsing HTML: %w", err)
	}
	parser := readability.NewParser()
	parser.KeepClasses = true
	found, err := parser.ParseDocument(doc, opts.URL)
	if err != nil {
		return nil, fmt.Errorf("finding the content: %w", err)
	}
	article := &Article{Title: found.Title(), Author: found.Byline(), Site: found.SiteName(), FragmentOffset: -1}
	article.Whole = opts.Whole || found.Node == nil
	if !article.Whole {
		doc = found.Node
	}
	article.Markdown, err = markdown.FromNode(doc, opts.URL)
	return article, err
}
