package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxField keeps a page from flooding the context through its title or author.
const maxField = 300

// OneLine trims text and turns each run of white space into one space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// PrintableLine is outside text as one printable line. Direction marks go too, since they could reorder what follows it.
func PrintableLine(text string) string {
	return OneLine(Printable(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)))
}

// Field makes a title, or another value that a page chose, fit for a header.
func Field(text string) string { return Clip(OneLine(text), maxField) }

// Clip cuts text to at most limit characters. A text that was cut ends in "…", which counts as one of them.
func Clip(text string, limit int) string {
	switch {
	case utf8.RuneCountInString(text) <= limit:
		return text
	case limit <= 0:
		return ""
	}
	return prefix(text, limit-1) + "…"
}

// ClipWords is Clip for prose. It cuts between words, unless that would lose more than a third.
func ClipWords(text string, limit int) string {
	if limit <= 0 || utf8.RuneCountInString(text) <= limit {
		return Clip(text, limit)
	}
	kept := prefix(text, limit)
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)*2/3 {
		kept = kept[:space]
	} else {
		kept = prefix(text, limit-1)
	}
	return strings.TrimRight(kept, " ,;:.") + "…"
}

// prefix returns the first count characters.
func prefix(text string, count int) string {
	for at := range text {
		if count == 0 {
			return text[:at]
		}
		count--
	}
	return text
}
