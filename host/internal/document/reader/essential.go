package reader

import (
	"strings"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

// markEssentials finds the content that looks like clutter, by its tag or by its links, so that no later stage drops it.
func (p *page) markEssentials(area *box) {
	p.markNotes(area)
	for b := range p.below(area) {
		if p.isContents(b) || p.isMarginNote(b) {
			b.markEssential()
		}
	}
	if offer := p.purchase(area); offer != nil {
		p.sells = true
		offer.markEssential()
	}
}

func (b *box) markEssential() {
	b.role |= essential
	for above := b.parent; above != nil; above = above.parent {
		above.holds |= essential
	}
}

func isEssential(b *box) bool { return b.is(essential) }

func (b *box) hasEssential() bool { return (b.role|b.holds)&essential != 0 }

// dropAroundEssentials drops b, but for what is essential in it.
func (p *page) dropAroundEssentials(b *box) {
	switch {
	case b.is(essential):
	case b.holds&essential == 0:
		b.drop()
	default:
		b.bare = true
		for child := range p.children(b) {
			p.dropAroundEssentials(child)
		}
	}
}

// markNotes marks the footnotes that raised links in area point down to, wherever on the page they stand.
func (p *page) markNotes(area *box) {
	const longest = 400 // words
	cited := htmltree.Set{}
	for b := range p.below(p.body) {
		if id := htmltree.Attr(b.node, "id"); id != "" && cited[id] {
			if note := b.block(); note.words < longest && !note.is(heading) && note.holds&heading == 0 {
				note.markEssential()
			}
		}
		if b.tag() != "a" || b.words > 2 || !area.contains(b) {
			continue
		}
		raised := b.parent.tag() == "sup" || htmltree.Tag(b.node.FirstChild) == "sup" || htmltree.Attr(b.node, "role") == "doc-noteref"
		if id, local := strings.CutPrefix(htmltree.Attr(b.node, "href"), "#"); local && raised {
			cited[id] = true
		}
	}
}

// block returns b, or the nearest block around it.
func (b *box) block() *box {
	for !htmltree.IsBlock(b.node) && b.parent != nil {
		b = b.parent
	}
	return b
}

// isMarginNote reports whether b is an aside that remarks on the text just before it.
func (p *page) isMarginNote(b *box) bool {
	const longest = 150 // words
	if b.tag() != "aside" || b.is(promotion|credits|comments|consent|navigation) || b.words < 4 || b.words > longest || share(b.linked, b.words) > 0.3 ||
		b.holds&(form|field|control|picture|promotion|credits|quotation) != 0 || p.heading != nil && b.index < p.heading.index {
		return false
	}
	var before, after *box
	for sibling := range p.children(b.parent) {
		if sibling.index > b.index && sibling.tag() != "aside" {
			after = sibling
			break
		}
		if sibling.tag() != "aside" {
			before = sibling
		}
	}
	if before == nil || before.prose == 0 {
		return false
	}
	marked := before.words < 2*longest && htmltree.FindTag(before.node, "sup") != nil
	amidText := !b.is(furniture) && (before.tag() == "p" || after != nil && after.tag() == "p") && !p.declares("newsarticle")
	return marked || amidText && !isPullQuote(b)
}

func isPullQuote(b *box) bool {
	const longestStory = 5000 // words; more is a book, and too slow to search for each aside
	return b.parent.words < longestStory && strings.Count(htmltree.Text(b.parent.node), htmltree.Text(b.node)) > 1
}

// isContents reports whether b is a manual's table of contents. One that leads only within the page repeats the headings.
func (p *page) isContents(b *box) bool {
	if !b.is(contents) || b.is(furniture) || !htmltree.IsBlock(b.node) || p.heading != nil && b.index < p.heading.index ||
		b.within(func(above *box) bool {
			return above.is(essential) || above.is(landmark|furniture) && !above.contains(p.heading)
		}) {
		return false
	}
	var links, leaving int32
	for inner := range p.below(b) {
		if href := htmltree.Attr(inner.node, "href"); href != "" {
			links++
			if file, _, _ := strings.Cut(href, "#"); file != "" && !p.isOwnAddress(file) {
				leaving++
			}
		}
	}
	return leaving >= 2 && share(leaving, links) > 0.5
}

func (p *page) isOwnAddress(reference string) bool {
	target := resolve(p.base, reference)
	return target != nil && p.url != nil && target.Host == p.url.Host && target.Path == p.url.Path
}

var price = lazy.Regexp(`\p{Sc} ?\d|\d ?\p{Sc}|\b(?:USD|EUR|GBP|CHF|kr)\.? ?\d|\d ?(?:USD|EUR|GBP|CHF|kr|zł|Kč|円|元)`)

// purchase returns the form or side panel, soon after the title, that has a price and a button to buy with.
func (p *page) purchase(area *box) *box {
	const longest, furthest = 120, 250 // words
	if p.heading == nil || p.declares("newsarticle", "blogposting") {
		return nil
	}
	var passed int32
	for b := range p.below(area) {
		if b.index < p.heading.end {
			continue
		}
		if passed += b.own.words; passed > furthest && !p.declaresProduct() {
			break
		}
		isPanel := b.is(form) || (b.tag() == "aside" || b.is(furniture)) && p.declaresProduct()
		if isPanel && !b.is(promotion|navigation) && b.words < longest && b.holds&(control|field) != 0 && price.MatchString(htmltree.Text(b.node)) &&
			!b.within(func(above *box) bool { return above.is(landmark|furniture|promotion) && !above.contains(p.heading) }) {
			return b
		}
	}
	return nil
}

func (p *page) declaresProduct() bool { return p.declares("product", "og:product") }
