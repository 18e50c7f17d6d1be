package reader

import (
	"path"
	"strings"

	"tabwire/host/internal/document/htmltree"
)

// markEntryTitles keeps the header of an entry in a list, which is mostly a link, from being taken for the site's.
func (p *page) markEntryTitles() {
	const titleLength = 3 // words
	kindOf := func(b *box) string { return b.tag() + " " + htmltree.Attr(b.node, "class") }
	var headers []*box
	kinds := map[string]int{}
	for _, b := range p.boxes {
		if b.is(banner) && b.linked > 0 && (b.role|b.holds)&(landmark|furniture|field) == 0 && !b.is(navigation) && b.parent != nil && b.parent != p.body {
			headers = append(headers, b)
			kinds[kindOf(b)]++
		}
	}
	for _, b := range headers {
		title := p.find(b, func(inner *box) bool { return inner.is(link) && inner.words > 0 })
		if title == nil || title.is(author) || !leadsAway(title) {
			continue
		}
		inMain := b.within(func(above *box) bool { return above.is(mainArea) })
		if kinds[kindOf(b)] >= 3 || inMain && (title.words >= titleLength || isNamedTitle(title)) {
			b.role &^= banner
		}
	}
}

func leadsAway(b *box) bool {
	href := htmltree.Attr(b.node, "href")
	return b.is(link) && href != "" && !strings.Contains(href, "#")
}

func isNamedTitle(b *box) bool {
	return b.parent.is(heading) || b.holds&heading != 0 ||
		htmltree.ClassContains(b.node, "title", "subject") || htmltree.ClassContains(b.parent.node, "title", "subject")
}

// isList reports whether the posts are only excerpts, each under a title of its own that leads to its page.
func (p *page) isList(posts []*posting) bool {
	titles := htmltree.Set{}
	for i, post := range posts {
		title := p.nearestBefore(post, func(b *box) bool {
			return leadsAway(b) && b.words > 0 && !b.is(author) && (isNamedTitle(b) && b.words > 1 || b.words > maxNameWords+1)
		})
		if title != nil && p.find(title, isTime) == nil && !p.leadsIntoThread(title) {
			titles[title.label()] = true
		} else if i == 0 {
			// A thread may end with a list of others like it.
			return false
		}
	}
	return len(titles) >= 3 && len(titles)*4 >= len(posts)*3
}

// leadsIntoThread reports whether a link is the address of one post on a page that has a thread's number in its own.
func (p *page) leadsIntoThread(b *box) bool {
	target := resolve(p.base, htmltree.Attr(b.node, "href"))
	if target == nil || p.url == nil {
		return false
	}
	return strings.ContainsAny(path.Base(p.url.Path), "0123456789") && strings.HasPrefix(target.Path, p.url.Path)
}
