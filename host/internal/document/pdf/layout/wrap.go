package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// keptHyphen ends a line in place of a hyphen that belongs to its word.
const keptHyphen = '\u2010'

// compounds holds the hyphenated words that a document has used so far.
type compounds map[string]bool

func bare(word string) string {
	return strings.ToLower(strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }))
}

// keepHyphens tells "well-known" at the end of a line from "obser-vation", by whether it also occurs unbroken.
func (known compounds) keepHyphens(words []Word) {
	for _, word := range words {
		if at := strings.IndexByte(word.Text, '-'); at > 0 && at < len(word.Text)-1 {
			known[bare(word.Text)] = true
		}
	}
	for i := 1; i < len(words); i++ {
		stem, isBroken := strings.CutSuffix(words[i-1].Text, "-")
		if isBroken && words[i].Left < words[i-1].Left && known[bare(stem+"-"+words[i].Text)] {
			words[i-1].Text = stem + string(keptHyphen)
		}
	}
}

// joinWrapped goes on with a line that was broken for lack of room.
func joinWrapped(above, below string) string {
	if joined, isOneLink := joinLink(above, below); isOneLink {
		return joined
	}
	end, _ := utf8.DecodeLastRuneInString(above)
	next := firstRune(below)
	lastWord := above[strings.LastIndexAny(above, " [")+1:]
	switch {
	case end == keptHyphen:
		return strings.TrimSuffix(above, string(keptHyphen)) + "-" + below
	case isUnspaced(end) || isUnspaced(next) || strings.Contains(lastWord, "://") && strings.ContainsRune("/-_?=&", end):
		return above + below
	case end != '-' || len(lastWord) < 2:
		return above + " " + below
	}
	// A word that has another hyphen, or a digit, had this hyphen before it was broken.
	stem := strings.TrimLeft(strings.TrimSuffix(lastWord, "-"), `("“‘`)
	nextWord, rest, _ := strings.Cut(below, " ")
	// The hyphen in "pre- and post-war" waits for the end of the second word.
	if second, _, _ := strings.Cut(rest, " "); (nextWord == "and" || nextWord == "or") && strings.Contains(strings.Trim(second, "-"), "-") {
		return above + " " + below
	}
	isPlain := utf8.RuneCountInString(stem) > 1 && !strings.ContainsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) })
	if isPlain && unicode.IsLower(next) && !strings.Contains(nextWord, "-") {
		return strings.TrimSuffix(above, "-") + below
	}
	return above + below
}

// joinLink makes one link of the two halves that a line break made.
func joinLink(above, below string) (joined string, isOneLink bool) {
	label, rest, found := strings.Cut(below, "](")
	if !found || !strings.HasPrefix(label, "[") || strings.Contains(label[1:], "[") {
		return "", false
	}
	address, _, _ := strings.Cut(rest, ")")
	start, isSame := strings.CutSuffix(above, "]("+address+")")
	if !isSame {
		return "", false
	}
	if strings.Contains(address, start[strings.LastIndexByte(start, '[')+1:]+label[1:]) {
		return start + below[1:], true
	}
	return joinWrapped(start, below[1:]), true
}
