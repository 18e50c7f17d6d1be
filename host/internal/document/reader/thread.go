package reader

import (
	"slices"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

var threadAddress = lazy.Regexp(`(?i)^(?:community|discuss\w*|boards?)\.|forums?\b|viewtopic|showthread|` +
	`/(?:discussions?|threads?|boards?|topics?|t|questions|comments|issues|pull|post|item)[/?]`)

// isThread tells a discussion, where the replies are the content, from a story with comments below it.
func (p *page) isThread() bool {
	if p.declares("discussionforumposting", "qapage") {
		return true
	}
	if p.declares("newsarticle", "blogposting", "product") {
		return false
	}
	var replies tally
	for b := range p.outermost(func(b *box) bool { return b.is(comments) && !b.contains(p.heading) && htmltree.IsBlock(b.node) }) {
		replies.add(b.tally, 1)
	}
	bodies := len(p.postBodies())
	if p.url == nil || !threadAddress.MatchString(p.url.Host+p.url.RequestURI()) {
		return bodies >= 3 && !p.declaresStory() && (share(replies.prose, p.body.prose) > 0.75 || replies.words == 0 && p.postsAreSigned())
	}
	posts := 0
	for b := range p.below(p.body) {
		if b.is(post) && b.words > 0 && htmltree.IsBlock(b.node) {
			posts++
		}
	}
	return bodies >= 2 || posts >= 2 && !p.declaresStory() || share(replies.prose, p.body.prose) > 0.5
}

// postsAreSigned tells a thread from the front page of a blog, whose posts have titles of their own.
func (p *page) postsAreSigned() bool {
	bodies, signatures, titles := len(p.postBodies()), 0, 0
	for b := range p.outermost(func(b *box) bool { return b.is(author|heading) && b.holds&postBody == 0 }) {
		if b.is(author) {
			signatures++
		} else {
			titles++
		}
	}
	return signatures >= bodies && titles < bodies
}

// postBodies returns the innermost boxes that hold what people wrote.
func (p *page) postBodies() []*box {
	isBody := func(b *box) bool { return b.is(postBody) && b.words > 0 }
	return slices.Collect(p.outermost(func(b *box) bool {
		return isBody(b) && (b.holds&postBody == 0 || b.own.words > 0 || htmltree.Attr(b.node, "itemprop") == "text" || p.find(b, isBody) == nil)
	}))
}

// keepPosts reduces a thread to its posts, each with its author and time. It does nothing if the posts cannot be told.
func (p *page) keepPosts() {
	if p.declares("qapage") && p.declares("answer") {
		p.dropRemarks()
	}
	bodies := p.postBodies()
	var written tally
	for _, body := range bodies {
		written.add(body.tally, 1)
	}
	if len(bodies) == 0 || share(written.prose, p.body.prose) < 0.4 && p.body.prose > 0 {
		return
	}
	posts := p.postings(p.withWordless(bodies))
	if p.isList(posts) {
		return
	}
	p.sign(posts)
	p.keepOpeningPost(posts[0])
	var previous *posting
	for _, post := range withoutCopies(posts) {
		post.keep(previous)
		previous = post
	}
	p.keepBetween(posts)
	for b := range p.outermost(func(b *box) bool { return !b.kept || !b.bare }) {
		if !b.kept {
			b.drop()
		}
	}
}

// withWordless adds the posts that are only a picture or an emoji, which are known by the markup of the others.
func (p *page) withWordless(bodies []*box) []*box {
	worded, classes := map[*box]bool{}, htmltree.Set{}
	for _, body := range bodies {
		worded[body], classes[htmltree.Attr(body.node, "class")] = true, true
	}
	return slices.Collect(p.outermost(func(b *box) bool {
		return worded[b] || b.is(postBody) && b.words == 0 && classes[htmltree.Attr(b.node, "class")] &&
			(b.holds&picture != 0 || htmltree.Find(b.node, htmltree.IsText) != nil)
	}))
}

// withoutCopies leaves out a post that the page shows twice, as it may an accepted answer.
func withoutCopies(posts []*posting) []*posting {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(slices.Clone(posts), func(post *posting) bool {
		key := [2]string{htmltree.Text(post.body.node)}
		if post.author != nil {
			key[1] = post.author.label()
		}
		copied := seen[key] && post.body.words >= proseLength
		seen[key] = true
		return copied
	})
}

// keepOpeningPost keeps a first post that has markup of its own, with the first name and time on the page.
func (p *page) keepOpeningPost(reply *posting) {
	parts := p.between(1, reply.body.index, func(b *box) bool { return b.is(code) || p.isOpeningPost(b) })
	if len(parts) == 0 {
		return
	}
	for _, match := range []func(*box) bool{isName, isTime} {
		if b := first(p.between(1, reply.frame.index, match)); b != nil && !slices.ContainsFunc(parts, func(part *box) bool { return part.contains(b) }) {
			b.keep()
		}
	}
	for _, part := range parts {
		part.keep()
	}
}

// keepBetween keeps the events of a thread, and code that lies outside the bodies of its posts.
func (p *page) keepBetween(posts []*posting) {
	for i, post := range posts {
		end := len(p.boxes)
		if i+1 < len(posts) {
			end = posts[i+1].body.index
		}
		for _, b := range p.between(post.body.end, end, func(b *box) bool {
			inFrame := len(posts) > 1 && post.frame.contains(b) || i+1 < len(posts) && posts[i+1].frame.contains(b)
			return b.is(code) || !inFrame && !b.kept && p.isEvent(b)
		}) {
			b.keep()
			for inner := range p.below(b) {
				inner.kept = !inner.is(unseen | control | navigation)
			}
		}
	}
}

// isOpeningPost reports whether b, which comes before the replies, is part of a first post in markup of its own.
func (p *page) isOpeningPost(b *box) bool {
	underTitle := p.heading != nil && b.index > p.heading.index && b.holds&author == 0
	return (b.own.prose > 40 || b.own.prose > 0 && underTitle) && !b.within(func(above *box) bool { return above.is(postFrame) })
}

// keep exempts b from pruning, and makes wrappers of its ancestors.
func (b *box) keep() {
	b.kept = true
	for above := b.parent; above != nil && !above.kept; above = above.parent {
		above.kept, above.bare = true, true
	}
}

// dropRemarks drops the comments under a question and its answers.
func (p *page) dropRemarks() {
	isPost := func(b *box) bool { return htmltree.HasClass(b.node, "answer", "question") }
	for b := range p.below(p.body) {
		if b.is(comments) && share(b.words, p.body.words) < 0.33 && b.within(isPost) {
			b.drop()
		}
	}
}
