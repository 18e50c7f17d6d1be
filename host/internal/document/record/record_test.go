package record

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document/passage"
)

func render(t *testing.T, extraction *wire.Extraction) string {
	t.Helper()
	document, err := Render(extraction, nil)
	if err != nil {
		t.Fatal(err)
	}
	return document.Markdown
}

func thread(kind wire.ReplyKind, replies ...*wire.Post) *wire.Extraction {
	return &wire.Extraction{Record: &wire.Extraction_Thread{Thread: &wire.Thread{Post: &wire.Post{Author: "op"}, ReplyKind: kind, Replies: replies}}}
}

func TestDeepRepliesNameWhomTheyAnswer(t *testing.T) {
	var chain []*wire.Post
	for depth := range uint32(11) {
		chain = append(chain, &wire.Post{Author: fmt.Sprint("u", depth), Depth: depth + 3})
	}
	got := render(t, thread(wire.ReplyKind_REPLY_KIND_TREE, chain...))
	deepest := "\n" + strings.Repeat("  ", maxIndent)
	for _, want := range []string{"\n- **u0**\n", "\n  - **u1**\n", deepest + "- **u8**\n", deepest + "- **u10** · to u9"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestParagraphsEndWithASentenceOrWithTime(t *testing.T) {
	video := &wire.Transcript{}
	for i, text := range []string{"a.", "b", "c", "d?", "e", "f", "g", "h", "i", "j"} {
		video.Cues = append(video.Cues, &wire.Cue{StartMs: uint32(3_560_000 + i*10_000), Text: text})
	}
	want := "## Transcript\n\n[59:20] a. b c d?\n\n[1:00:00] e f g h i\n\n[1:00:50] j"
	if got := render(t, &wire.Extraction{Record: &wire.Extraction_Transcript{Transcript: video}}); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTextNeverBecomesStructure(t *testing.T) {
	pieces := []string{"# ", "\n", "\n\n## ", "```", "~~~", "\n---\n", "\n===\n", "<h1>", "word", " ", "https://a.test/_x_"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var text string
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		facts := []*wire.Fact{{Name: text, Value: text}}
		post := &wire.Post{Author: "a" + text, DisplayName: text, Time: text, Facts: facts, Media: facts, BodyMarkdown: text}
		for want, extraction := range map[int]*wire.Extraction{
			0: {Record: &wire.Extraction_Article{Article: &wire.Article{Facts: facts, Source: text, Language: text}}},
			2: {Record: &wire.Extraction_Transcript{Transcript: &wire.Transcript{Description: "a\n" + text, Cues: []*wire.Cue{{Text: text}}}}},
			3: thread(wire.ReplyKind_REPLY_KIND_ANSWERS, post, post),
		} {
			if got := render(t, extraction); len(passage.Outline(got)) != want {
				t.Fatalf("%q changed the %d headings of:\n%s", text, want, got)
			}
		}
	}
}
