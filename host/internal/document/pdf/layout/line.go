package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwire/host/internal/document/markdown"
)

// rawText is for judging words, not for showing them.
func rawText(words []Word) string {
	var text strings.Builder
	for i := range words {
		if i > 0 && isSpaceBetween(&words[i-1], &words[i]) {
			text.WriteByte(' ')
		}
		text.WriteString(words[i].Text)
	}
	return text.String()
}

func isSpaceBetween(a, b *Word) bool {
	gap, size := max(b.Left-a.Right, a.Left-b.Right), min(a.Size, b.Size)
	if end, _ := utf8.DecodeLastRuneInString(a.Text); isUnspaced(end) && isUnspaced(firstRune(b.Text)) {
		return gap > 0.45*size
	}
	if size < 0.88*max(a.Size, b.Size) { // raised and lowered words get a little room of their own
		return gap > 0.19*max(a.Size, b.Size)
	}
	return gap > 0.15*size || b.Order == a.Order+1 && b.Spaced || a.Order == b.Order+1 && a.Spaced
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// isUnspaced holds for the scripts that have no spaces between words, and their punctuation.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (0x3000 <= r && r <= 0x30ff || 0xff00 <= r && r <= 0xff9f || unicode.In(r, unicode.Han, unicode.Thai))
}

func startsSentence(words []Word) bool {
	first := firstRune(words[0].Text)
	return !unicode.IsLetter(first) || unicode.IsUpper(first)
}

// lineText is the Markdown of the words of one line, which come from left to right.
func lineText(words []Word) string {
	words = withoutLeaders(inReadingOrder(words))
	var line strings.Builder
	for len(words) > 0 {
		n := 1
		for n < len(words) && words[n].Link == words[0].Link {
			n++
		}
		line.WriteString(linked(scriptedText(words[:n]), words[0].Link))
		if n < len(words) && isSpaceBetween(&words[n-1], &words[n]) {
			line.WriteByte(' ')
		}
		words = words[n:]
	}
	return line.String()
}

var bracketEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

func linked(text, link string) string {
	if link == "" {
		return text
	}
	address := markdown.Destination(link, nil)
	if address == "" || strings.Contains(text, strings.TrimSuffix(strings.TrimPrefix(link, "mailto:"), "/")) {
		return text
	}
	return "[" + bracketEscapes.Replace(text) + "](" + address + ")"
}

// scriptedText keeps raised and lowered words from running into their base: 10³ is not 103.
func scriptedText(words []Word) string {
	var text strings.Builder
	if len(words) > 1 && scriptOf(&words[1], &words[0]) == "sup" { // the mark that starts a footnote
		return markdown.Scripted("sup", words[0].Text) + " " + scriptedText(words[1:])
	}
	for i, base := 0, 0; i < len(words); i++ {
		if tag := scriptOf(&words[base], &words[i]); tag != "" && words[i].Left-words[i-1].Right < 0.2*words[base].Size {
			n := i + 1
			for n < len(words) && !isSpaceBetween(&words[n-1], &words[n]) && scriptOf(&words[base], &words[n]) == tag {
				n++
			}
			text.WriteString(markdown.Scripted(tag, rawText(words[i:n])))
			i = n - 1
			continue
		}
		if base = i; i > 0 && isSpaceBetween(&words[i-1], &words[i]) {
			text.WriteByte(' ')
		}
		text.WriteString(words[i].Text)
	}
	return text.String()
}

func scriptOf(base, word *Word) string {
	rise := (base.Baseline - word.Baseline) / base.Size
	switch {
	case word.Size > 0.88*base.Size || word.Size < 0.4*base.Size || math.Abs(rise) < 0.1:
		return ""
	case rise < 0:
		return "sub"
	case unicode.IsUpper(firstRune(word.Text)) && rise < 0.25: // the A of a logo such as LaTeX's
		return ""
	}
	return "sup"
}

const leader = "…"

// withoutLeaders shortens the rows of dots that lead to a page number.
func withoutLeaders(words []Word) []Word {
	const fewestDots = 5
	if !slices.ContainsFunc(words, func(w Word) bool { return w.Text == "." || strings.Contains(w.Text, "..") }) {
		return words
	}
	var kept []Word
	for i := 0; i < len(words); i++ {
		n, dots := i, 0
		for ; n < len(words) && strings.Trim(words[n].Text, ".") == ""; n++ {
			dots += len(words[n].Text)
		}
		word := words[i]
		if dots >= fewestDots {
			word.Text, word.Right, i = leader, words[n-1].Right-word.Size/2, n-1
			word.Left += word.Size / 2
		} else if before, after, found := strings.Cut(word.Text, strings.Repeat(".", fewestDots)); found {
			word.Text = strings.TrimSpace(before + " " + leader + " " + strings.TrimLeft(after, "."))
		}
		kept = append(kept, word)
	}
	return kept
}

func hasLeader(r row) bool {
	words := r.words()
	return !slices.Equal(words, withoutLeaders(words))
}
