package budget

import (
	"strings"
	"unicode/utf8"
)

// Weigh estimates the size of a text, at about three to a token. Text that is not ASCII takes more for its length.
func Weigh(text string) int {
	return len(text) + 4*strings.Count(text, "\n")
}

// Head returns as much of the text as weighs no more than the budget, to the end of a line if there is one near.
func Head(text string, budget int) string {
	end := 0
	for spent := 0; end < len(text) && spent < budget; end++ {
		spent += Weigh(text[end : end+1])
	}
	if line := strings.LastIndexByte(text[:end], '\n'); end < len(text) && line > end*3/4 {
		end = line
	}
	for end < len(text) && end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

// InCharacters turns a budget that counts weight into one that counts the characters of text.
func InCharacters(weight int, text string) int {
	if weight == 0 || text == "" {
		return weight
	}
	return max(weight*utf8.RuneCountInString(text)/Weigh(text), 1)
}
