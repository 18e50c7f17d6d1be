package record

import (
	"cmp"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/lazy"
)

// maxIndent is how deep replies are indented. Deeper ones name whom they answer.
const maxIndent = 8

func (w *writer) thread(thread *wire.Thread) []string {
	post, replies := thread.GetPost(), thread.GetReplies()
	blocks := []string{w.factList(thread.GetFacts())}
	if context := w.sections(thread.GetContext()); context != "" {
		blocks = append(blocks, section("In reply to", context), "## Post")
	}
	if post != nil {
		blocks = append(blocks, join(" · ", bold(w.name(post)), marks(post), w.details(post)), w.body(post))
	}
	switch thread.GetReplyKind() {
	case wire.ReplyKind_REPLY_KIND_TREE:
		return append(blocks, counted("Comments", len(replies), w.tree(replies)))
	case wire.ReplyKind_REPLY_KIND_ANSWERS:
		return append(blocks, counted("Answers", len(replies), w.sections(replies)))
	default:
		return append(blocks, counted("Replies", len(replies), w.sections(replies)))
	}
}

// sections gives each post a heading.
func (w *writer) sections(posts []*wire.Post) string {
	var blocks []string
	for _, post := range posts {
		blocks = append(blocks, "### "+join(" · ", w.name(post), marks(post)), w.details(post), w.body(post))
	}
	return paragraphs(blocks...)
}

// tree nests posts as list items.
func (w *writer) tree(posts []*wire.Post) string {
	var blocks []string
	var ancestors []*wire.Post
	for _, post := range posts {
		// A page that starts in the middle of a conversation has replies whose parents are not on it.
		for len(ancestors) > 0 && ancestors[len(ancestors)-1].GetDepth() >= post.GetDepth() {
			ancestors = ancestors[:len(ancestors)-1]
		}
		var addressee string
		if len(ancestors) > maxIndent {
			addressee = "to " + w.name(ancestors[len(ancestors)-1])
		}
		head := join(" · ", bold(w.name(post)), addressee, marks(post), w.details(post))
		indent := strings.Repeat("  ", min(len(ancestors), maxIndent))
		blocks = append(blocks, item(indent+"- ", lead(head, w.body(post))))
		ancestors = append(ancestors, post)
	}
	return paragraphs(blocks...)
}

func (w *writer) name(post *wire.Post) string {
	name := w.text(cmp.Or(post.GetAuthor(), "[unknown]"))
	if post.GetDisplayName() != "" {
		name += " (" + w.text(post.GetDisplayName()) + ")"
	}
	if post.GetOp() {
		name += " (OP)"
	}
	return name
}

func marks(post *wire.Post) string {
	var score, accepted string
	if post != nil && post.Score != nil {
		score = plural(int(post.GetScore()), "point", "points")
	}
	if post.GetAccepted() {
		accepted = "accepted"
	}
	return join(" · ", score, accepted)
}

var fractionOfSecond = lazy.Regexp(`(:\d\d)\.\d+`)

func (w *writer) details(post *wire.Post) string {
	time := fractionOfSecond.ReplaceAllString(post.GetTime(), "$1")
	return join(" · ", w.text(time), w.text(post.GetUrl()), w.factLine(post.GetFacts()))
}

func (w *writer) body(post *wire.Post) string {
	blocks := []string{w.html(post.GetBodyHtml()), sourceBlock(post.GetBodyMarkdown(), "markdown"), w.factList(post.GetMedia())}
	if quoted := post.GetQuoted(); quoted != nil {
		head := join(" · ", "Quoting "+bold(w.name(quoted)), w.details(quoted))
		blocks = append(blocks, quote(paragraphs(head, w.body(quoted))))
	}
	if comments := post.GetComments(); len(comments) > 0 {
		blocks = append(blocks, "Comments:", w.tree(comments))
	}
	if unloaded := int(post.GetUnloaded()); unloaded > 0 {
		blocks = append(blocks, "("+plural(unloaded, "more reply", "more replies")+" not loaded)")
	}
	return paragraphs(blocks...)
}

func plural(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}
