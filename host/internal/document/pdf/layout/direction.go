package layout

import (
	"slices"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// IsRightToLeft holds for the letters of Hebrew, Arabic and their like.
func IsRightToLeft(r rune) bool {
	if r < 0x590 {
		return false
	}
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}

type direction int

const (
	leftwards direction = iota - 1
	neutral
	rightwards
)

func directionOf(word *Word) direction {
	for _, r := range word.Text {
		if IsRightToLeft(r) {
			return leftwards
		}
		if unicode.IsLetter(r) {
			return rightwards
		}
	}
	return neutral
}

// leaning is below zero where most words are written from right to left.
func leaning(words []Word) (sum direction) {
	for i := range words {
		sum += directionOf(&words[i])
	}
	return sum
}

func isRightToLeft(rows []row) bool {
	var sum direction
	for _, p := range piecesIn(rows) {
		sum += leaning(p.words)
	}
	return sum < 0
}

// inReadingOrder takes the words of a line from left to right. A run that goes against the line's direction keeps its own.
func inReadingOrder(words []Word) []Word {
	if !slices.ContainsFunc(words, func(w Word) bool { return directionOf(&w) == leftwards }) {
		return words
	}
	words = slices.Clone(words)
	against := leftwards
	if leaning(words) <= 0 {
		slices.Reverse(words)
		against = rightwards
	}
	for start := 0; start < len(words); start++ {
		if directionOf(&words[start]) != against {
			continue
		}
		end := start
		for i := start + 1; i < len(words) && directionOf(&words[i]) != -against; i++ {
			if directionOf(&words[i]) == against {
				end = i
			}
		}
		slices.Reverse(words[start : end+1])
		start = end
	}
	return words
}
