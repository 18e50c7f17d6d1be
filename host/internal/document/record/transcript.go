package record

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"tabwire/bridge/wire"
)

// A paragraph ends with the first sentence that ends after paragraphAim. Automatic captions may have no
// punctuation, so it ends at paragraphMax in any case.
const (
	paragraphAim = 30 * time.Second
	paragraphMax = 50 * time.Second
)

func (w *writer) transcript(video *wire.Transcript) []string {
	var length, captions string
	if video.GetLengthSeconds() > 0 {
		length = clock(time.Duration(video.GetLengthSeconds()) * time.Second)
	}
	if video.GetLanguage() != "" {
		captions = video.GetLanguage() + ", manual"
		if video.GetAutomatic() {
			captions = video.GetLanguage() + ", automatic"
		}
	}
	var description []string
	for line := range strings.Lines(video.GetDescription()) {
		description = append(description, w.text(line))
	}
	return []string{
		w.factList([]*wire.Fact{
			{Name: "Channel", Value: video.GetChannel()},
			{Name: "Length", Value: length},
			{Name: "Published", Value: video.GetPublished()},
			{Name: "Captions", Value: captions},
		}),
		section("Description", strings.TrimSpace(strings.Join(description, "\n"))),
		section("Transcript", w.spoken(video.GetCues())),
	}
}

func (w *writer) spoken(cues []*wire.Cue) string {
	var blocks, words []string
	var start time.Duration
	for i, cue := range cues {
		if len(words) == 0 {
			start = startOf(cue)
		}
		words = append(words, cue.GetText())
		if i == len(cues)-1 || endsParagraph(cue.GetText(), startOf(cues[i+1])-start) {
			blocks = append(blocks, fmt.Sprintf("[%s] %s", clock(start), w.text(strings.Join(words, " "))))
			words = nil
		}
	}
	return paragraphs(blocks...)
}

func startOf(cue *wire.Cue) time.Duration {
	return time.Duration(cue.GetStartMs()) * time.Millisecond
}

func endsParagraph(text string, length time.Duration) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"'”’)`))
	return length >= paragraphMax || length >= paragraphAim && strings.ContainsRune(".?!…。？！।؟", last)
}

func clock(d time.Duration) string {
	seconds := int(d.Seconds())
	if d < time.Hour {
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}
