// Package reader finds the content of an HTML page and gives it as Markdown.
//
// A pruner removes what the page's own markup calls navigation, advertising and the like. What happens next depends
// on the kind of page: a thread is reduced to its posts, a story to the body that go-readability finds, and any other
// page keeps its whole main area.
package reader

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/deadline"
	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/markdown"
)

// Options say how to read a page.
type Options struct {
	URL      *url.URL // where the page came from; may be nil
	Whole    bool     // keep the navigation and all else around the content
	Selector Selector // keep only what it matches, and all of that; may be nil
	Fragment string   // an element's id or name, to be located in the Markdown
}

// Article is a page as Markdown.
type Article struct {
	Title, Author, Published, Site string

	Markdown string // the content, without the title heading
	// Whole says that the whole page was given: as asked, because little content was found,
	// or because Options.Fragment names a part outside the content.
	Whole bool
	// LeftOut is the number of words of prose that were dropped, if that is much beside what was kept, and otherwise 0.
	LeftOut int
	// FragmentOffset is the byte offset in Markdown of the block where Options.Fragment starts, or -1.
	FragmentOffset int
}

// Read converts a page of UTF-8 HTML. It returns when ctx ends, and the work stops after its current stage.
func Read(ctx context.Context, source string, opts Options) (*Article, error) {
	return deadline.Run(ctx, func() (*Article, error) { return convert(ctx, source, opts) })
}

func convert(ctx context.Context, source string, opts Options) (*Article, error) {
	if len(source) > largePage {
		done, err := conserveMemory(ctx)
		if err != nil {
			return nil, err
		}
		defer done()
		if opts.Selector == nil {
			// The cells that stay are too many for a story, so that the page is judged as it would be with all.
			if article, err := convertFolded(ctx, source, opts, 2*storyMaxBoxes); article != nil || err != nil {
				return article, err
			}
		}
	}
	doc, err := htmltree.Parse(source)
	if err != nil {
		return nil, err
	}
	return convertTree(ctx, doc, opts)
}

// convertFolded gives nil if any folded rows were not written as a table's, such as those of a layout or a listing.
func convertFolded(ctx context.Context, source string, opts Options, keptCells int) (*Article, error) {
	isValue := func(text string) bool { return len(text) < 200 && countWords(text) < proseLength }
	doc, folds, err := htmltree.ParseFolded(source, htmltree.Folding{After: keptCells, Accepts: isValue})
	if err != nil {
		return nil, err
	}
	article, err := convertTree(ctx, doc, opts)
	if err != nil || slices.ContainsFunc(folds, func(fold *html.Node) bool { return !markdown.IsWritten(fold) }) {
		return nil, err
	}
	return article, nil
}

func convertTree(ctx context.Context, doc *html.Node, opts Options) (*Article, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	meta := readMetadata(doc, opts.URL)
	body := cmp.Or(htmltree.FindTag(doc, "body"), doc)
	placeStreamedParts(body)
	if opts.Selector != nil {
		if err := selectMatches(doc, body, opts.Selector); err != nil {
			return nil, err
		}
		opts.Whole = true
	}
	target := findTarget(body, opts.Fragment)
	if target != nil {
		markdown.Bookmark(body, target)
	}
	markdown.Normalize(body)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	p := newPage(body, meta)
	article := &Article{Title: p.title, Author: cmp.Or(meta.author, p.byline()), Published: cmp.Or(meta.published, p.date()), Site: meta.site}
	article.Whole = opts.Whole || !p.selectContent() || p.dropsSection(target)
	if !article.Whole {
		article.LeftOut = p.leftOut()
		p.removeDropped()
	}
	if opts.Selector == nil {
		p.removeTitle()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	var err error
	article.Markdown, article.FragmentOffset, err = markdown.Render(body, meta.base)
	if err != nil {
		return nil, err
	}
	return article, nil
}

// findTarget returns the element that a browser would scroll to. Sites that show users' Markdown prefix its ids.
func findTarget(body *html.Node, fragment string) *html.Node {
	if fragment == "" {
		return nil
	}
	names := []string{fragment, "user-content-" + fragment, "user-content-" + strings.ToLower(fragment)}
	if decoded, err := url.PathUnescape(fragment); err == nil && decoded != fragment {
		names = append(names, decoded, "user-content-"+decoded)
	}
	for _, name := range names {
		target := htmltree.Find(body, func(n *html.Node) bool {
			return htmltree.Attr(n, "id") == name || htmltree.Tag(n) == "a" && htmltree.Attr(n, "name") == name
		})
		if target != nil {
			return headingOf(target)
		}
	}
	return nil
}

// headingOf returns the heading that an anchor lies in, or follows inside a wrapper, and otherwise the anchor.
func headingOf(anchor *html.Node) *html.Node {
	if htmltree.IsBlock(anchor) {
		return anchor
	}
	if htmltree.IsHeading(anchor.Parent) {
		return anchor.Parent
	}
	if previous := anchor.PrevSibling; htmltree.IsHeading(previous) && anchor.Parent.FirstChild == previous && anchor.NextSibling == nil {
		return previous
	}
	return anchor
}
