package reader

import (
	"slices"

	"tabwire/host/internal/document/htmltree"
)

// partsOf returns root and the other parts of the same body. go-readability picks the longest run of prose, which
// leaves out a recipe's ingredients, or the text on the far side of an advertisement.
func (p *page) partsOf(root *box) []*box {
	parts := []*box{root}
	for b := root; b.parent != nil && (b == root || !b.contains(p.heading)); b = b.parent {
		for sibling := range p.children(b.parent) {
			if sibling != b && (p.heading == nil || sibling.index >= p.heading.end) && p.continues(sibling, b, root) {
				parts = append(parts, sibling)
			}
		}
	}
	isDeclared := func(b *box) bool { return htmltree.Attr(b.node, "itemprop") == "articleBody" }
	for b := range p.outermost(isDeclared) {
		if b.prose > 0 && !b.contains(root) && !root.contains(b) && !root.within(isDeclared) {
			parts = append(parts, b)
		}
	}
	// A short text with something to click may be an offer, in any language, and the story's opening stands above it.
	if first := p.opening(); first != nil && first.end <= root.index && root.words < longestOffer && root.holds&(link|control|field) != 0 {
		for b := range p.outermost(func(b *box) bool { return b.tag() == "p" && b.prose > 0 }) {
			if b.index >= first.index && b.end <= root.index {
				parts = append(parts, b)
			}
		}
	}
	return parts
}

// longestOffer is the most words in which a site asks for a subscription.
const longestOffer = 300

// opening returns the first paragraph of prose after the title.
func (p *page) opening() *box {
	if p.heading == nil {
		return nil
	}
	return p.find(p.body, func(b *box) bool { return b.index >= p.heading.end && b.tag() == "p" && b.prose > 0 })
}

// continues reports whether b goes on with the story in root, which is in b's sibling wrapper.
func (p *page) continues(b, wrapper, root *box) bool {
	if b.words == 0 || share(b.linked, b.words) > 0.33 || b.holds&(field|author) != 0 || b.is(caption) || p.isReplies(b) {
		return false
	}
	if (b.role|b.holds)&(table|code|formula) != 0 {
		return true
	}
	class := htmltree.Attr(b.node, "class")
	isTwin := b.tag() == wrapper.tag() && class == htmltree.Attr(wrapper.node, "class") && (class != "" || b.tag() == "section")
	isList := b.holds&heading != 0 && htmltree.FindTag(b.node, "li", "dd") != nil && b.linked == 0
	switch {
	case isTwin && share(root.words, wrapper.words) > 0.8:
		return share(b.prose, b.words) > 0.6 && b.prose > 30 || isList
	case b.index < root.index:
		return isList || b.prose > 150 && share(b.prose, b.words) > 0.6
	}
	// After a news story, or a post, come other texts.
	return !p.declares("newsarticle", "blogposting") && b.holds&heading != 0 && b.prose > 100 && share(b.prose, root.prose) > 0.2 &&
		share(b.prose, b.words) > 0.7 && share(b.linked, b.words) < 0.1
}

// isReplies reports whether b is nearly all a run of like blocks that each open with a short line, such as a name, and
// go on in prose. The sections of a story open with headings.
func (p *page) isReplies(b *box) bool {
	const fewest = 3
	for list := b; list != nil && !list.contains(p.heading); {
		var signed int
		var words int32
		var inner *box
		for item := range p.children(list) {
			if share(item.words, b.words) > 0.8 {
				inner = item
			}
			if item.prose > 0 && item.own.prose == 0 && item.holds&(heading|code|table) == 0 && p.opensWithName(item) {
				signed, words = signed+1, words+item.words
			}
		}
		if signed >= fewest && share(words, b.words) > 0.8 {
			return true
		}
		list = inner
	}
	return false
}

func (p *page) opensWithName(item *box) bool {
	first := p.find(item, func(b *box) bool { return b.own.words > 0 })
	return first != nil && first.block().words < proseLength
}

// standsIn reports whether root, though it has the most prose, is not the text that the title heads: readers' replies,
// or an offer to subscribe below the opening of a story.
func (p *page) standsIn(root *box) bool {
	const ownText = 25 // words
	if p.heading == nil || root.contains(p.heading) {
		return false
	}
	titled := p.heading
	for !titled.parent.contains(root) {
		titled = titled.parent
	}
	if titled.prose >= ownText && (p.isReplies(root) || titled.tag() == "article" && share(titled.prose, root.prose) > 0.2) {
		return true
	}
	if root.words > longestOffer || p.body.prose-root.prose < proseLength {
		return false
	}
	isOffer := func(b *box) bool { return b.is(offer|promotion) && !b.contains(p.heading) }
	lead := p.lead()
	return isOffer(root) || root.within(isOffer) || (lead == nil || !root.contains(lead)) && root.holds&(link|control) != 0 && price.MatchString(htmltree.Text(root.node))
}

// keepParts drops all that lies outside the parts and is not essential.
func (p *page) keepParts(parts ...*box) {
	var keepIn func(parent *box)
	keepIn = func(parent *box) {
		if slices.Contains(parts, parent) || parent.is(essential) {
			return
		}
		parent.bare = true
		for child := range p.children(parent) {
			if slices.ContainsFunc(parts, child.contains) {
				keepIn(child)
			} else {
				p.dropAroundEssentials(child)
			}
		}
	}
	keepIn(p.body)
}

// span returns the boxes from first to last, and all that lies between them.
func (p *page) span(first, last *box) []*box {
	return slices.Collect(p.outermost(func(b *box) bool { return b.index >= first.index && b.end <= last.end }))
}
