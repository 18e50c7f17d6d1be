package reader

import (
	"cmp"
	"slices"

	"golang.org/x/net/html"
)

// selectContent drops all but the content, and reports whether enough is left to stand for the page.
func (p *page) selectContent() bool {
	const little = 25 // words
	whole := p.body.words
	thread := p.isThread()
	p.dropConsent()
	p.offered = p.body.prose
	main := p.mainArea()
	if !thread {
		p.markEssentials(cmp.Or(main, p.body))
	}
	if main != nil {
		p.keepParts(append(p.proseAfter(main), main)...)
	}
	if thread {
		p.keepPosts()
	}
	p.prune(thread)
	if !thread {
		p.trimProduct()
		narrowed := p.narrowToStory()
		if !narrowed {
			p.narrowToTitle()
		}
		p.trim(narrowed)
	}
	return p.body.words >= little || p.body.words > 0 && share(p.body.words, whole) >= 0.33
}

// leftOut returns how many words of prose were dropped, or 0 if no more than a site's usual blurbs.
func (p *page) leftOut() int {
	const some, much = 80, 400
	dropped := p.offered - p.body.prose
	if dropped < some || dropped < much && share(dropped, p.body.prose) < 0.33 {
		return 0
	}
	return int(dropped)
}

// mainArea returns what the page marks as its main area, unless the text is plainly elsewhere.
func (p *page) mainArea() *box {
	var main *box
	for b := range p.below(p.body) {
		if b.is(mainArea) && (main == nil || b.words > main.words) {
			main = b
		}
	}
	if main == nil || main.words < 20 || share(main.prose, p.body.prose) < 0.25 && share(main.words, p.body.words) < 0.33 {
		return nil
	}
	if p.titled && p.heading.end <= main.index {
		for b := p.heading; !b.contains(main); b = b.parent {
			if b.prose > 200 && share(b.prose, main.prose) > 0.5 {
				return nil
			}
		}
	}
	return main
}

// proseAfter returns the text that a page goes on with below a main area that has much less of it.
func (p *page) proseAfter(main *box) []*box {
	if p.declaresStory() {
		return nil
	}
	var parts []*box
	for b := range p.outermost(func(b *box) bool { return b.index >= main.end }) {
		if b.role&^structural == 0 && b.holds&(landmark|furniture|comments) == 0 && b.holds&heading != 0 && b.prose > max(200, main.prose) {
			parts = append(parts, b)
		}
	}
	return parts
}

// narrowToTitle serves a page of several parts, each under a top heading: it keeps the part that the page is named for.
func (p *page) narrowToTitle() {
	part := p.lead()
	if part == nil || p.heading == nil || p.heading.isGone() {
		return
	}
	for !part.contains(p.heading) {
		part = part.parent
	}
	next := p.find(p.body, func(b *box) bool { return b.tag() == "h1" && b.index >= part.end })
	if next == nil || share(part.prose, p.body.prose) < 0.33 {
		return
	}
	for !part.parent.contains(next) {
		part = part.parent
	}
	p.keepParts(part)
}

// dropsSection reports whether target names text that was dropped, other than the title.
func (p *page) dropsSection(target *html.Node) bool {
	index := slices.IndexFunc(p.boxes, func(b *box) bool { return b.node == target })
	if index < 0 {
		return false
	}
	b := p.boxes[index]
	if b.contains(p.heading) || !b.isGone() {
		return false
	}
	if b.words > 0 {
		return true
	}
	// An empty anchor stands for what follows it, unless that is the top of the page.
	next := slices.IndexFunc(p.boxes[index:], func(b *box) bool { return b.own.words > 0 })
	return next >= 0 && p.heading != nil && index > p.heading.index && p.boxes[index+next].isGone()
}
