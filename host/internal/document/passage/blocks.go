// Package passage takes parts out of Markdown: its outline, a window that fits a budget, the passages that match
// some words. Every offset and size that it accepts or returns counts characters, not bytes.
package passage

import (
	"strings"

	"tabwire/host/internal/lazy"
)

// block is a heading, a code fence, or a run of lines up to a blank one.
// Blocks tile the document: each keeps the blank lines that follow it. Positions are in bytes.
type block struct {
	start, end int
	level      int // of a heading; 0 for any other block
	title      string

	// A fence or a table cut between bodyStart and bodyEnd needs closer to end one part and opener to begin the next.
	bodyStart, bodyEnd int
	opener, closer     string
}

var (
	atxHeading  = lazy.Regexp(`^ {0,3}(#{1,6})(?:[ \t]+(.*?))??(?:[ \t]+#+)?\s*$`)
	underline   = lazy.Regexp(`^ {0,3}(?:=+|-+)\s*$`)
	notATitle   = lazy.Regexp(`^(?: {4}|\t|\s*(?:[>|<]|[-+*]\s|\d+[.)]\s|[-*_]{3}))`)
	tableRule   = lazy.Regexp(`^[\s>]*\|(?:\s*:?-+:?\s*\|)+\s*$`)
	frontMatter = lazy.Regexp(`^---\r?\n(?:[\w-]+:.*\n)(?:.*\n){0,100}?---\r?\n`)
)

func parse(md string) []block {
	var blocks []block
	for at := 0; at < len(md); {
		next := readBlock(md, at)
		next.start = at
		next.end = skipBlankLines(md, next.end)
		blocks = append(blocks, next)
		at = next.end
	}
	return blocks
}

func readBlock(md string, at int) block {
	if at == 0 {
		if matter := frontMatter.FindString(md); matter != "" {
			return block{end: len(matter)}
		}
	}
	at = skipBlankLines(md, at)
	first := lineAt(md, at)
	if opened, ok := openFence(first); ok {
		return opened.read(md, at)
	}
	if level, title := headingOf(first); level > 0 {
		return block{end: at + len(first), level: level, title: title}
	}

	second := lineAt(md, at+len(first))
	afterSecond := at + len(first) + len(second)
	if strings.ContainsAny(second, "=-") && underline.MatchString(second) && !notATitle.MatchString(first) {
		level := 2
		if strings.Contains(second, "=") {
			level = 1
		}
		return block{end: afterSecond, level: level, title: strings.TrimSpace(first)}
	}

	text := block{end: endOfText(md, at+len(first))}
	if text.end > afterSecond && tableRule.MatchString(second) {
		text.opener, text.bodyStart, text.bodyEnd = first+second, afterSecond, text.end
	}
	return text
}

func headingOf(line string) (level int, title string) {
	if !strings.HasPrefix(strings.TrimLeft(line, " "), "#") {
		return 0, ""
	}
	match := atxHeading.FindStringSubmatch(line)
	if match == nil {
		return 0, ""
	}
	return len(match[1]), match[2]
}

func endOfText(md string, at int) int {
	for line := range strings.Lines(md[at:]) {
		_, isFence := openFence(line)
		if level, _ := headingOf(line); level > 0 || isFence || isBlank(line) {
			break
		}
		at += len(line)
	}
	return at
}

func skipBlankLines(md string, at int) int {
	for line := range strings.Lines(md[at:]) {
		if !isBlank(line) {
			break
		}
		at += len(line)
	}
	return at
}

// lineAt returns the rest of the line at a position, with its newline.
func lineAt(md string, at int) string {
	for line := range strings.Lines(md[at:]) {
		return line
	}
	return ""
}

func isBlank(text string) bool {
	return strings.TrimSpace(text) == ""
}
