package reader

import (
	"strings"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/passage"
)

func (p *page) declaresStory() bool {
	return p.declares("newsarticle", "article", "blogposting", "reportagenewsarticle", "techarticle", "scholarlyarticle", "og:article")
}

// narrowToStory keeps only the body that go-readability finds, if the page is a story, and reports whether it did.
func (p *page) narrowToStory() bool {
	s := p.findStory()
	if s == nil || !p.isStory(s.root) || p.standsIn(s.root) {
		return false
	}
	parts := p.partsOf(s.root)
	if p.hasIntroduction(s.root) {
		parts = append(parts, p.span(p.heading, s.root)...)
	}
	p.keepParts(parts...)
	// Inside the body go-readability is right about journalism, but throws away parts of a manual.
	if p.declaresStory() && s.root.holds&(code|formula) == 0 && share(s.words[0], s.root.words) >= 0.75 {
		p.dropInserts(s)
	}
	return true
}

// isStory reports whether root is the body of one text. On a listing or a landing page it is one part among several.
func (p *page) isStory(root *box) bool {
	ofPage, density := share(root.prose, p.body.prose), share(root.prose, root.words)
	switch {
	case !p.declares("newsarticle", "blogposting") && p.introducesMore(root):
		return false
	case p.declaresStory():
		return ofPage > 0.3 && density > 0.65
	case share(root.words, p.body.words) > 0.9:
		return true
	case ofPage <= 0.8 || density <= 0.75 || root.prose <= 150:
		return false
	}
	return p.find(p.body, func(b *box) bool { return !root.contains(b) && share(b.words, root.words) > 0.3 && p.cards(b) >= 8 }) == nil
}

// introducesMore reports whether root only opens the page. Many sites call every page an article, a listing too.
func (p *page) introducesMore(root *box) bool {
	const brief, short, entries = 120, 500, 6
	ofPage := share(root.words, p.body.words)
	if root.words > short || ofPage > 0.66 {
		return false
	}
	if p.body.bare && (ofPage < 0.5 || root.words < brief) {
		return true
	}
	return root.words < short/2 && p.find(p.body, func(list *box) bool {
		if list.index < root.end || share(list.words, root.words) < 0.66 {
			return false
		}
		count := 0
		for b := range p.below(list) {
			if p.isEntry(b) {
				count++
			}
		}
		return count >= entries
	}) != nil
}

// isEntry reports whether b is one of several like cards, each with a title and a link.
func (p *page) isEntry(b *box) bool {
	const longest = 100 // words
	isTitled := func(card *box) bool {
		return card.holds&heading != 0 && (card.role|card.holds)&link != 0 && card.words < longest && !card.contains(p.heading)
	}
	if b.parent == nil || !isTitled(b) {
		return false
	}
	alike := 0
	for sibling := range p.children(b.parent) {
		if sibling.tag() == b.tag() && isTitled(sibling) {
			if alike++; alike == 3 {
				return true
			}
		}
	}
	return false
}

// hasIntroduction reports whether prose stands between the title and the story. In the news that is only a teaser.
func (p *page) hasIntroduction(root *box) bool {
	const teaserLength = 60 // words
	if (p.sells || p.declaresProduct()) && p.heading != nil && p.heading.end <= root.index {
		return true
	}
	if !p.titled || p.heading.end > root.index || p.declares("newsarticle") {
		return false
	}
	var between tally
	for b := range p.below(p.body) {
		if b.index >= p.heading.end && b.index < root.index {
			between.add(b.own, 1)
		}
	}
	return share(between.prose, between.words) > 0.5 && (between.prose > teaserLength || !p.declaresStory())
}

// dropInserts drops the widgets, photo captions and pointers to other stories that interrupt a story.
func (p *page) dropInserts(s *story) {
	for b := range p.below(s.root) {
		if b.words == 0 || b.is(notes) || b.hasEssential() || b.within(isEssential) || (b.role|b.holds)&table != 0 || p.isHeadingOnly(b) {
			continue
		}
		wrapper := b.tag() == "div" || b.tag() == "section" || b.tag() == "form"
		switch {
		case b.is(caption) && p.declares("newsarticle", "og:article") && share(b.words, s.root.words) < 0.33 && !strings.HasPrefix(b.label(), "fig"),
			wrapper && s.words[b.index] == 0 && share(b.prose, b.words) < 0.7,
			p.declares("newsarticle") && p.isPointer(b):
			b.drop()
		}
	}
}

// isPointer reports whether b is nothing but the headline of another page on the same site.
func (p *page) isPointer(b *box) bool {
	if !htmltree.IsBlock(b.node) || b.words < 5 || share(b.linked, b.words) < 0.9 || b.holds&heading != 0 || b.holds&link == 0 || p.url == nil {
		return false
	}
	target := resolve(p.base, htmltree.Attr(htmltree.FindTag(b.node, "a"), "href"))
	return target != nil && target.Host == p.url.Host && target.Fragment == ""
}

func (p *page) isHeadingOnly(b *box) bool {
	return b.is(heading) || b.holds&heading != 0 && p.find(b, func(inner *box) bool { return inner.is(heading) && inner.words == b.words }) != nil
}

// lead returns the paragraph that the page's description quotes, if there is one.
func (p *page) lead() *box {
	const quoted = 40 // bytes
	opening := passage.Letters(p.description)
	if len(opening) < quoted {
		return nil
	}
	return p.find(p.body, func(b *box) bool {
		return b.own.prose > 0 && b.words < 2*b.own.prose+50 && strings.Contains(passage.Letters(htmltree.Text(b.node)), opening[:quoted])
	})
}
