package reader

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/markdown"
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
	p.trustOpening()
	total := p.body.tally
	for b := range p.below(p.body) {
		if misnamed := p.misnamed(b, total); misnamed != 0 && !thread {
			// The parts of a block are often named after it.
			for _, inner := range p.boxes[b.index:b.end] {
				inner.role &^= misnamed
			}
		}
		if p.isClutter(b, total, thread) {
			p.dropAroundEssentials(b)
		} else if !thread && b.holdsValues() {
			p.trustValues(b)
		}
	}
}

// holdsValues reports whether b is a table with named columns.
func (b *box) holdsValues() bool {
	return b.is(table) && b.holds&table == 0 && markdown.IsHeadedTable(b.node)
}

// trustValues keeps the rows and cells of a table, and whatever is all of a cell: their names say what kind of value they hold.
func (p *page) trustValues(values *box) {
	cell := values
	for b := range p.below(values) {
		if b.tag() == "td" || b.tag() == "th" {
			cell = b
		}
		if cell == values || !cell.contains(b) || b == cell || b.words > 0 && b.words == cell.words {
			b.role &= structural
		}
	}
}

// trustOpening keeps a story's opening whose wrapper is named for subscribers. A real promotion has something to click.
func (p *page) trustOpening() {
	for b := p.opening(); b != nil && b.holds&(link|control|field|form) == 0; b = b.parent {
		b.role &^= promotion
	}
}

// misnamed returns the roles that b's content belies.
func (p *page) misnamed(b *box, total tally) role {
	switch {
	case b.is(contents) && b.is(essential), p.isCatalogue(b, total):
		return navigation | promotion
	case b.is(credits) && p.isSection(b):
		return credits
	case p.isDetails(b):
		return landmark | furniture
	}
	return 0
}

// distrust withdraws a role that most of the main area has, as on a page of cards that are each called a promo.
func (p *page) distrust(r role) {
	hasSubstance := func(b *box) bool { return b.holds&(heading|picture) != 0 || b.prose > 0 }
	var named tally
	words := p.body.words
	for b := range p.outermost(func(b *box) bool { return !b.bare && (b.is(landmark) || b.is(r) && !b.contains(p.heading)) }) {
		if b.is(landmark) {
			words -= b.words
		} else if hasSubstance(b) {
			named.add(b.tally, 1)
		}
	}
	if !p.body.bare || share(named.words, words) < 0.55 || p.body.prose-named.prose > 300 {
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
	case b.is(essential) || b.bare && b.holds&essential != 0:
		return false
	case b.is(unseen):
		return !dominant
	case b.role&^structural == 0 || b.kept || b.is(notes) || b.isInSentence() || b.signsQuotation():
		return false
	case b.is(comments) && !thread && !b.contains(p.heading) && htmltree.IsBlock(b.node) && total.prose-b.prose > 20:
		return !p.isAuthorsRemark(b)
	case dominant || b.holds&(mainArea|code) != 0:
		return false
	case b.is(landmark):
		return !p.signsCard(b)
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
		b.is(credits) && !thread && b.words < 150 && !isCard(b) && !p.signsCard(b),
		b.is(postFrame) && thread,
		b.is(banner) && fewSentences && (mostlyLinks || b.holds&(landmark|navigation) != 0) && !b.within(isCard) && !p.isHeadingOnly(b),
		b.is(form) && (b.holds&field != 0 || b.prose == 0) && b.words < 200 && share(b.words, total.words) < 0.25,
		b.is(control) && !namesSection(b) && !namesValue(b):
		return true
	}
	return false
}

// isAuthorsRemark tells a comment that is part of the text, as on a deprecated method, from readers' comments, which
// come in numbers and with names.
func (p *page) isAuthorsRemark(b *box) bool {
	names := strings.ToLower(htmltree.Attr(b.node, "class") + " " + htmltree.Attr(b.node, "id"))
	if b.words < 4 || b.role&^(structural|comments|post) != 0 || b.holds&(author|credits|postBody|form|field|picture) != 0 ||
		!slices.ContainsFunc(strings.Fields(names), func(name string) bool { return strings.HasSuffix(name, "comment") && name != "comment" }) {
		return false
	}
	return !b.within(func(above *box) bool { return above.is(comments) && above.holds&author != 0 })
}

// isSection reports whether b is a titled section of a page that is no story, and so has no author's note to drop.
func (p *page) isSection(b *box) bool {
	return b.tag() == "section" && b.holds&heading != 0 && b.prose > 0 && !b.is(author) && !p.declaresStory()
}

// isDetails reports whether b is a drawer or a dialog that holds more of the page's own text, such as a product's measurements.
func (p *page) isDetails(b *box) bool {
	isDrawer := b.is(drawer) || b.tag() == "dialog" || htmltree.Attr(b.node, "role") == "dialog"
	if !isDrawer || !p.body.bare || b.is(promotion|navigation|consent) || b.holds&(field|form|reviews|author) != 0 || p.heading == nil || b.index < p.heading.index {
		return false
	}
	return share(b.linked, b.words) < 0.15 && (b.prose > 100 || b.words > 30 && p.declaresProduct())
}

// signsCard reports whether b is the line of one entry in a list that gives its author, date or tags.
func (p *page) signsCard(b *box) bool {
	return (b.tag() == "footer" || !b.is(landmark)) && b.words < 20 && !p.declares("newsarticle") && b.within(p.isEntry)
}

// isCatalogue reports whether b, though named as a menu or a promotion, describes the things that an overview page is about.
func (p *page) isCatalogue(b *box, total tally) bool {
	if !b.is(navigation|promotion) || b.is(landmark|furniture) || share(b.words, total.words) < 0.2 || p.declares("newsarticle", "blogposting") || p.declaresProduct() {
		return false
	}
	if b.is(navigation) && b.holds&picture != 0 && len(price.FindAllString(htmltree.Text(b.node), 8)) == 8 {
		return true
	}
	var described int32
	for inner := range p.below(b) {
		if inner.own.words >= proseLength && !inner.is(heading) {
			described += inner.own.words
		}
	}
	return share(b.linked, b.words) > 0.5 && described > 150 && share(described, b.words) > 0.5
}

func isCard(b *box) bool { return b.tag() == "a" || b.tag() == "article" || b.tag() == "li" }

func isEmbeddedPost(b *box) bool {
	return b.holds&quotation != 0 && htmltree.ClassContains(b.node, "embed")
}

// namesSection reports whether a button is the title of a tab or of a folded section.
func namesSection(b *box) bool {
	return b.words >= 5 || b.parent.is(heading) || b.holds&heading != 0 || htmltree.Attr(b.node, "role") == "tab" ||
		htmltree.HasAttr(b.node, "aria-expanded") && htmltree.HasAttr(b.node, "aria-controls") && !htmltree.HasAttr(b.node, "aria-haspopup") && b.parent.prose > 0 ||
		htmltree.ClassContains(b.node, "accordion", "tabs") || htmltree.ClassContains(b.parent.node, "tabbed") || strings.HasSuffix(b.label(), "?")
}

// namesValue reports whether b is a label that stands before a text and not a field, as on a receipt.
func namesValue(b *box) bool {
	return b.tag() == "label" && !htmltree.HasAttr(b.node, "for") && b.parent.holds&(field|heading|picture) == 0 && b.parent.words > b.words &&
		dom.PrevSiblingElement(b.node) == nil && htmltree.Tag(dom.NextSiblingElement(b.node)) != "label"
}

// signsQuotation reports whether b says whose words a quotation gives. Without it they would pass for the writer's own.
func (b *box) signsQuotation() bool {
	if b.words >= 20 || !b.is(author|credits) && b.tag() != "footer" {
		return false
	}
	return b.within(func(above *box) bool {
		return above.is(quotation) || above.tag() == "figure" && above.holds&quotation != 0
	})
}

// isInSentence reports whether b is part of running text, a heading, a signature, a value or a numbered step, where a gap
// would change the meaning.
func (b *box) isInSentence() bool {
	if b.tag() == "td" || b.tag() == "th" || b.tag() == "tr" || b.tag() == "dd" || b.tag() == "li" && b.parent.tag() == "ol" {
		return b.words < 20 && b.linked == 0
	}
	if htmltree.IsBlock(b.node) {
		return false
	}
	block := b.block()
	return block.own.prose > 0 && block.own.words > 0 || b.tag() == "code" || b.parent.tag() == "code" ||
		block.tag() == "dt" || block.tag() == "td" && b.linked == 0 || block.is(heading) && b.words > 0 && b.words == block.words || b.isAmidText()
}

// isAmidText reports whether words lead up to b and text goes on after it, however short the sentence.
func (b *box) isAmidText() bool {
	before, after := b.node.PrevSibling, b.node.NextSibling
	return b.words > 0 && b.words < proseLength && before != nil && after != nil && htmltree.IsText(before) && htmltree.IsText(after) && countWords(before.Data) > 0
}
