package reader

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwire/host/internal/document/htmltree"
)

// posting is one post of a thread, with what the page says of it.
type posting struct {
	body         *box
	frame        *box // the largest box around the body that holds no other post
	author, time *box // may be nil
}

const maxNameWords = 3

// isName leaves out the initial that stands in for a picture, and a badge such as "Author".
func isName(b *box) bool {
	if !b.is(author) || b.words == 0 || b.words > maxNameWords {
		return false
	}
	return !b.is(postFrame) || len(b.label()) > 1 && !htmltree.ClassContains(b.node, "badge")
}

// isLongName takes a name such as "Juan de la Cruz", in a post that has no shorter one.
func isLongName(b *box) bool {
	return b.is(author) && b.words > maxNameWords && b.words <= 2*maxNameWords && b.own.words == b.words && !isBystander(b)
}

func isTime(b *box) bool {
	return b.tag() == "time" || strings.Contains(b.tag(), "-") && htmltree.HasAttr(b.node, "datetime")
}

// postings gives each body its frame.
func (p *page) postings(bodies []*box) []*posting {
	posts := make([]*posting, len(bodies))
	for i, body := range bodies {
		frame := body
		for above := body.parent; above != nil && !above.contains(p.heading); above = above.parent {
			if i > 0 && above.contains(bodies[i-1]) || i+1 < len(bodies) && above.contains(bodies[i+1]) {
				break
			}
			frame = above
		}
		posts[i] = &posting{body: body, frame: frame}
	}
	return posts
}

// between returns the outermost boxes that match among p.boxes[from:to], leaving out the frame of the site.
func (p *page) between(from, to int, match func(*box) bool) []*box {
	var found []*box
	for i := from; i < to; i++ {
		b := p.boxes[i]
		matches := !b.dropped && b.end <= to && match(b)
		if matches {
			found = append(found, b)
		}
		if matches || b.dropped || b.end <= to && b.is(landmark|furniture) && b.holds&author == 0 {
			i = b.end - 1
		}
	}
	return found
}

// sign finds each post's author and time. They are looked for in the post's own frame, since a name between two posts
// may be anyone's. Only where most posts have their names in a row above them is that row taken.
func (p *page) sign(posts []*posting) {
	isAuthor := func(b *box) bool { return isName(b) && !isBystander(b) }
	above := make([]*box, len(posts))
	rows, headed, from := 0, 0, 1
	for i, post := range posts {
		post.author, post.time = p.nearestBefore(post, isAuthor), p.nearestBefore(post, isTime)
		if post.author == nil {
			post.author = p.nearestBefore(post, isLongName)
		}
		if post.author != nil {
			headed++
		}
		if names := p.between(from, post.frame.index, isAuthor); post.author == nil && len(names) > 0 {
			row := names[len(names)-1]
			for !row.parent.contains(post.body) {
				row = row.parent
			}
			if !p.isEvent(row) || i == 0 || above[i-1] != nil {
				above[i] = row
				rows++
			}
		}
		from = post.frame.end
	}
	for i, post := range posts {
		if row := above[i]; row != nil && (rows*2 > len(posts) || i == 0 && p.firstAfter(post, isAuthor) == nil) {
			post.author = first(p.between(row.index, row.end, isAuthor))
			if post.time == nil {
				post.time = first(p.between(row.index, post.frame.index, isTime))
			}
		}
		// Where names stand above the posts, one below a reply is that of someone who liked or edited it.
		if post.author == nil && (i == 0 || headed*2 <= len(posts)) {
			post.author = p.firstAfter(post, isAuthor)
		}
		if post.time == nil {
			post.time = p.firstAfter(post, isTime)
		}
	}
}

func first(boxes []*box) *box {
	if len(boxes) == 0 {
		return nil
	}
	return boxes[0]
}

// nearestBefore returns the first match before the body, in the smallest box around the body that has one.
func (p *page) nearestBefore(post *posting, match func(*box) bool) *box {
	for b := post.body; b != post.frame; b = b.parent {
		if found := first(p.between(b.parent.index+1, b.index, match)); found != nil {
			return found
		}
	}
	return nil
}

func (p *page) firstAfter(post *posting, match func(*box) bool) *box {
	return first(p.between(post.body.end, post.frame.end, match))
}

// isBystander reports whether the words before a name say that it is not the writer's.
func isBystander(name *box) bool {
	for b := name; b.parent != nil && b.parent.words < 2*proseLength; b = b.parent {
		previous := b.node.PrevSibling
		for previous != nil && strings.TrimSpace(htmltree.RawText(previous)) == "" {
			previous = previous.PrevSibling
		}
		if previous != nil {
			before := strings.ToLower(strings.TrimSpace(htmltree.RawText(previous)))
			return strings.HasPrefix(before, "edited") || slices.ContainsFunc([]string{"reply to", "replying to", "edited by", "liked by"}, func(words string) bool {
				return strings.HasSuffix(before, words)
			})
		}
	}
	return false
}

// isEvent reports whether b tells in one line what someone did, as in "ada closed this issue".
func (p *page) isEvent(b *box) bool {
	const longest = 40 // words
	if !htmltree.IsBlock(b.node) || b.words > longest || b.words == b.linked || (b.role|b.holds)&(form|field|landmark|furniture) != 0 {
		return false
	}
	for word := range nameWords(htmltree.Attr(b.node, "class")) {
		if word == "event" && b.linked > 0 {
			return true
		}
	}
	name := p.find(b, isName)
	if name == nil {
		return false
	}
	deed, opens := strings.CutPrefix(htmltree.Text(b.node), htmltree.Text(name.node)+" ")
	letter, _ := utf8.DecodeRuneInString(deed)
	return opens && unicode.IsLower(letter)
}

// keep keeps a post with its author and time above it. A post with no author is parted from the one before by a rule.
func (post *posting) keep(previous *posting) {
	post.body.keep()
	top := post.body
	if post.author == nil && previous != nil {
		start := top
		if post.time != nil && post.time.index < top.index {
			start = post.time
		}
		start.node.Parent.InsertBefore(htmltree.NewElement("hr"), start.node)
	}
	for _, b := range []*box{post.author, post.time} {
		if b == nil {
			continue
		}
		b.keep()
		line := htmltree.NewElement("span")
		place := b.node
		if b.index > top.index {
			line, place = htmltree.NewElement("div"), top.node
		}
		place.Parent.InsertBefore(line, place)
		htmltree.Move(b.node, line)
		line.AppendChild(htmltree.NewText(" "))
	}
}
