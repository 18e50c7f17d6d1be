package reader

import (
	"strings"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/lazy"
)

func anyOf(patterns ...string) lazy.Pattern {
	return lazy.Regexp(`^(?:` + strings.Join(patterns, "|") + `)\W*$`)
}

// The wordings are English. Pages in other languages rely on their markup alone.
var (
	closingHeading = anyOf(
		`(?:related|similar|recommended|popular|trending|latest|recent|more|other)(?: \w+)? (?:posts?|articles?|stories|news|products|items|videos|blogs?)`,
		`recommended for you`, `you (?:may|might) (?:also )?(?:like|love|enjoy|be interested).*`, `(?:customers|people) (?:also|who) .*`,
		`more (?:from|like) .*`, `read (?:more|next)`, `most (?:read|popular)`, `recently viewed.*`, `about the authors?`, `share this.*`,
		`leave a (?:reply|comment)`, `(?:subscribe to|sign up for|join) (?:our|the) newsletter`)
	controlLabel = anyOf(
		`advertisement`, `sponsored`, `skip to .{1,20}`, `back to top`, `share(?: this.{0,12})?`, `loading`, `edit (?:this page|on github).{0,12}`,
		`was this (?:page |article )?helpful`, `on this page`, `table of contents`, `\d+ min(?:ute)?s? read`, `add to (?:cart|bag|wishlist)`,
		`quick (?:view|add|shop)`)
	subject = anyOf(`share`, `loading`)
	teaser  = anyOf(`(?:related|read (?:more|also|next)|also read|more|don't miss|watch|recommended)[\w ]{0,12}:.*`)
)

// trim drops what only its wording or its links give away.
func (p *page) trim(isStory bool) {
	total := p.body.tally
	// Lists of links before and after the text of a wordy page are its menus.
	hasEdges := !isStory && share(total.prose, total.words) > 0.6
	var proseSeen int32
	for b := range p.below(p.body) {
		proseSeen += b.own.prose
		if !htmltree.IsBlock(b.node) || b.words == 0 || b.contains(p.heading) || (b.role|b.holds)&code != 0 || b.tag() == "td" || b.tag() == "th" {
			continue
		}
		label := ""
		if b.words < 6 || b.words < 20 && (b.is(heading) || b.linked > 0) {
			label = b.label()
		}
		atEdge := proseSeen == 0 && (p.heading == nil || b.index < p.heading.index) || proseSeen >= total.prose
		switch {
		case b.is(heading) && share(proseSeen, total.prose) > 0.33 && closingHeading.MatchString(label):
			p.dropSection(b, total, isStory)
		case b.words < 6 && !b.within(isListing) && !isListing(b) && controlLabel.MatchString(label) && (!subject.MatchString(label) || !p.titlesText(b)),
			share(b.linked, b.words) > 0.5 && teaser.MatchString(label),
			hasEdges && atEdge && b.prose == 0 && b.words > 8 && share(b.linked, b.words) >= 0.8 && !b.hasEssential() && !b.within(isEssential):
			b.drop()
		}
	}
}

// titlesText reports whether b is a heading with prose or code right below it, as "Loading" may be in a manual.
func (p *page) titlesText(b *box) bool {
	for b.parent.parent != nil && b.parent.words == b.words && b.parent.holds&code == 0 {
		b = b.parent
	}
	if (b.role|b.holds)&heading == 0 || b.end == b.parent.end {
		return false
	}
	next := p.boxes[b.end]
	return !next.dropped && (next.prose > 0 || (next.role|next.holds)&code != 0)
}

// isListing reports whether b lists terms or values, among which "Loading" is not a control's label.
func isListing(b *box) bool {
	return b.tag() == "dl" || b.is(table) || b.tag() == "li" && b.holds&picture == 0
}

// dropSection drops a heading and what follows it, up to the next heading of its rank, unless that is much of the page.
func (p *page) dropSection(title *box, total tally, isStory bool) {
	start := title
	for start.parent.parent != nil && start.parent.words <= title.words+3 {
		start = start.parent
	}
	section := []*box{start}
	size := start.tally
	for i := start.end; i < start.parent.end; i = p.boxes[i].end {
		b := p.boxes[i]
		if b.is(heading) && (b.tag() <= title.tag() || closingHeading.MatchString(b.label())) {
			break
		}
		if !b.dropped {
			section = append(section, b)
			size.add(b.tally, 1)
		}
		if (b.role|b.holds)&code != 0 || share(size.prose, total.prose) > 0.5 || share(size.words, total.words) > 0.66 {
			return
		}
	}
	// On a front page the latest articles are the content.
	if !isStory && !p.declaresProduct() && size.prose > 300 && share(size.words, total.words) > 0.2 {
		return
	}
	for _, b := range section {
		p.dropAroundEssentials(b)
	}
}

// trimProduct drops the customers' reviews and the shelves of other products from a product's page.
func (p *page) trimProduct() {
	if !p.titled || !p.declaresProduct() || p.declares("itemlist", "collectionpage", "article", "newsarticle", "blogposting") ||
		strings.Contains(passage.Letters(p.title), "review") {
		return
	}
	const ratingLength = 60 // words
	for b := range p.below(p.body) {
		if b.index >= p.heading.end && (b.is(reviews) && b.words > ratingLength || share(b.words, p.body.words) < 0.5 && p.isShelf(b)) {
			p.dropAroundEssentials(b)
		}
	}
}

// isShelf tells other products from the features of this one, which also come as pictures with links, but with no price or title.
func (p *page) isShelf(b *box) bool {
	return p.cards(b) >= 3 && (b.holds&heading != 0 || price.MatchString(htmltree.Text(b.node)))
}

// cards counts b's children if nearly all its text is in cards, each a picture and a link with few words.
func (p *page) cards(b *box) int {
	count, words := 0, int32(0)
	for card := range p.children(b) {
		if card.holds&picture != 0 && card.words < 70 && share(card.linked, card.words) > 0.2 {
			count++
			words += card.words
		}
	}
	if share(words, b.words) < 0.8 {
		return 0
	}
	return count
}
