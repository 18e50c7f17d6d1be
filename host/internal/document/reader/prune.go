package reader

import (
	"strings"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/passage"
)

// dropConsent goes first, since a cookie notice may have more prose than its page.
func (p *page) dropConsent() {
	if strings.Contains(passage.Letters(p.title), "cookie") {
		return
	}
	for b := range p.below(p.body) {
		if b.is(consent) && htmltree.IsBlock(b.node) && !b.contains(p.heading) && b.holds&(mainArea|code) == 0 && share(b.words, p.body.words) < 0.9 {
			b.drop()
		}
	}
}

// prune drops what the markup calls something other than content.
func (p *page) prune(thread bool) {
	p.distrust(promotion)
	p.distrust(navigation)
	total := p.body.tally
	for b := range p.below(p.body) {
		if p.isClutter(b, total, thread) {
			b.drop()
		}
	}
}

// distrust withdraws a role that most of the main area has, as on a page of cards that are each called a promo.
func (p *page) distrust(r role) {
	hasSubstance := func(b *box) bool { return b.holds&(heading|picture) != 0 || b.prose > 0 }
	var named tally
	for b := range p.outermost(func(b *box) bool { return !b.bare && (b.is(landmark) || b.is(r) && !b.contains(p.heading)) }) {
		if !b.is(landmark) && hasSubstance(b) {
			named.add(b.tally, 1)
		}
	}
	if !p.body.bare || share(named.words, p.body.words) < 0.55 || p.body.prose-named.prose > 300 {
		return
	}
	for _, b := range p.boxes {
		if hasSubstance(b) {
			b.role &^= r
		}
	}
}

// isClutter weighs b's roles against its content, for names mislead: a wrapper around everything may be called "sidebar".
func (p *page) isClutter(b *box, total tally, thread bool) bool {
	dominant := b.prose > 40 && share(b.prose, total.prose) > 0.5 || share(b.words, total.words) > 0.5 && b.prose*4 >= total.prose
	switch {
	case b.is(unseen):
		return !dominant
	case b.role&^structural == 0 || b.kept || b.is(notes) || b.isInSentence():
		return false
	case b.is(comments) && !thread && !b.contains(p.heading) && htmltree.IsBlock(b.node) && total.prose-b.prose > 20:
		return true
	case dominant || b.holds&(mainArea|code) != 0:
		return false
	case b.is(landmark):
		return true
	case b.contains(p.heading) && b.prose > 40:
		return false
	case b.is(furniture):
		return true
	case b.is(table) && b.words > 100:
		return false
	}
	fewSentences, mostlyLinks := b.prose < 30, share(b.linked, b.words) > 0.5
	switch {
	case b.is(navigation) && (fewSentences || mostlyLinks) && share(b.words, total.words) < 0.5,
		b.is(promotion) && !isEmbeddedPost(b),
		b.is(credits) && !thread && b.words < 150 && !isCard(b),
		b.is(postFrame) && thread,
		b.is(banner) && fewSentences && (mostlyLinks || b.holds&(landmark|navigation) != 0) && !b.within(isCard) && !p.isHeadingOnly(b),
		b.is(form) && (b.holds&field != 0 || b.prose == 0) && b.words < 200 && share(b.words, total.words) < 0.25,
		b.is(control) && !namesSection(b):
		return true
	}
	return false
}

func isCard(b *box) bool { return b.tag() == "a" || b.tag() == "article" || b.tag() == "li" }

func isEmbeddedPost(b *box) bool {
	return b.holds&quotation != 0 && htmltree.ClassContains(b.node, "embed")
}

// namesSection reports whether a button is the title of a tab or of a folded section.
func namesSection(b *box) bool {
	return b.words >= 5 || b.parent.is(heading) || b.holds&heading != 0 || htmltree.Attr(b.node, "role") == "tab" ||
		htmltree.ClassContains(b.node, "accordion", "tabs") || htmltree.ClassContains(b.parent.node, "tabbed") || strings.HasSuffix(b.label(), "?")
}

// isInSentence reports whether b is part of running text, a signature or a table's value, where a gap would change the meaning.
func (b *box) isInSentence() bool {
	if b.tag() == "td" || b.tag() == "th" || b.tag() == "tr" {
		return b.words < 20 && b.linked == 0
	}
	if htmltree.IsBlock(b.node) {
		return false
	}
	block := b.parent
	for !htmltree.IsBlock(block.node) && block.parent != nil {
		block = block.parent
	}
	return block.own.prose > 0 && block.own.words > 0 || b.tag() == "code" || b.parent.tag() == "code" ||
		block.tag() == "dt" || block.tag() == "td" && b.linked == 0
}
