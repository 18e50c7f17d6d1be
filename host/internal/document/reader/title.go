package reader

import (
	"cmp"
	"strings"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/lazy"
)

var titleSeparator = lazy.Regexp(` [-|–—·•»:/]+ `)

// findTitle looks for the heading that repeats the declared title. Its wording is preferred, as it lacks the site's name.
func (p *page) findTitle() {
	const longest = 50 // words
	declared, tab, site := passage.Letters(p.title), passage.Letters(p.tabTitle), passage.Letters(p.site)
	var h1s []*box
	hasTopHeading := p.find(p.body, func(b *box) bool { return p.isTopHeading(b) && !b.within(p.isSide) }) != nil
	best := 0
	for _, b := range p.boxes {
		tag := b.tag()
		if tag != "h1" && tag != "h2" || b.words == 0 || b.words > longest || hasTopHeading && b.within(p.isSide) {
			continue
		}
		text := passage.Letters(htmltree.Text(b.node))
		if text == site && text != declared {
			continue
		}
		if tag == "h1" {
			h1s = append(h1s, b)
		}
		score := max(likeness(text, declared, tag), likeness(text, tab, tag))
		if text != "" && text == passage.Letters(titleSeparator.Split(p.tabTitle, 2)[0]) {
			score = max(score, len(text))
		}
		if score > best {
			p.heading, best = b, score
		}
	}
	p.title = withoutSite(cmp.Or(p.title, p.tabTitle), site)
	switch {
	case p.heading != nil && p.title != "" && strings.HasSuffix(passage.Letters(htmltree.Text(p.heading.node)), passage.Letters(p.title)):
		p.titled = true
	case p.heading != nil:
		p.titled = true
		p.title = htmltree.Text(p.heading.node)
	case len(h1s) > 0:
		p.heading = h1s[0]
		p.titled = p.title == ""
		p.title = cmp.Or(p.title, htmltree.Text(p.heading.node))
	}
}

// isTopHeading also takes an h2 that opens the main area, for a site may keep its h1 for its own name.
func (p *page) isTopHeading(b *box) bool {
	return b.words > 0 && (b.tag() == "h1" || b.tag() == "h2" && b.parent.is(mainArea) && b.index == b.parent.index+1)
}

// isSide reports whether b is a sidebar, a menu or the like, whose headings do not name the page.
func (p *page) isSide(b *box) bool {
	return b.is(landmark|furniture|navigation) && (b.role|b.holds)&mainArea == 0 && b.prose*2 <= p.body.prose && b != p.body
}

// likeness scores a heading as the page's title; 0 is no match.
func likeness(heading, title, tag string) int {
	weight := 1
	if tag == "h1" {
		weight = 4
	}
	switch {
	case heading == "" || title == "":
		return 0
	case strings.HasPrefix(title, heading) && len(heading)*weight*2 > len(title):
		return 2 * weight * len(heading)
	case strings.Contains(title, heading) && len(heading)*2 > len(title),
		strings.HasSuffix(heading, title) && len(title)*4 > len(heading)*3:
		return weight * len(heading)
	}
	return 0
}

func withoutSite(title, site string) string {
	separators := titleSeparator.FindAllStringIndex(title, -1)
	if len(separators) == 0 || site == "" {
		return title
	}
	if last := separators[len(separators)-1]; passage.Letters(title[last[1]:]) == site {
		return title[:last[0]]
	}
	return title
}

func (p *page) removeTitle() {
	if p.titled {
		htmltree.Remove(p.heading.node)
	}
}
