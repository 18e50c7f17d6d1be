package argv

import (
	"strings"
	"unicode"

	"tabwire/host/internal/fault"
)

// Split cuts a command line into words. Unlike a shell, it gives no meaning to the characters that selectors are
// made of, such as # and >, and a quote counts only at the start of a word: [name="q"] and O'Brien stay as they are.
func Split(line string) ([]string, error) {
	var words []string
	for rest := strings.TrimSpace(line); rest != ""; rest = strings.TrimSpace(rest) {
		quote := rest[0]
		if quote != '"' && quote != '\'' {
			end := strings.IndexFunc(rest, unicode.IsSpace)
			if end < 0 {
				end = len(rest)
			}
			words, rest = append(words, rest[:end]), rest[end:]
			continue
		}
		var word strings.Builder
		at := 1
		for ; at < len(rest) && rest[at] != quote; at++ {
			if rest[at] == '\\' && at+1 < len(rest) && (rest[at+1] == quote || quote == '"' && rest[at+1] == '\\') {
				at++
			}
			word.WriteByte(rest[at])
		}
		if at == len(rest) {
			return nil, fault.New(fault.BadInput, "A %c quote is never closed. Close it, or give the command as an array of words.", quote)
		}
		words, rest = append(words, word.String()), rest[at+1:]
	}
	return words, nil
}
