package flow

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwire/host/internal/address"
	"tabwire/host/internal/lazy"
)

const (
	digits = "0123456789"
	// minCut is how much of a value must show before an ellipsis for the text to count as that value.
	minCut = 37
)

var (
	number = lazy.Regexp(`^\d+(?:[.,]\d+)*$`)
	// passing matches what differs from run to run: a word with a digit in it, and the words of a date.
	passing = lazy.Regexp(`[\pL\pN_-]*\d(?:[\pL\pN_:/.,-]*[\pL\pN])?(?: [APap][Mm]\b)?|\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun|` +
		`Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b`)
	// underWay matches a message that a quicker run may never show.
	underWay  = lazy.Regexp(`(?i)(…|\.\.\.)$|^\pL{3,}ing( \pL+)?$|please wait`)
	counted   = lazy.Regexp(`(\{\{#\}\} \pL{2,}?)(?:ies|es|s|y|e)?([^\pL]|$)`)
	wildcards = lazy.Regexp(`\{\{\*\}\}(?: ?\{\{[*#]\}\})+`)
	madeUp    = lazy.Regexp(`\d|\p{Ll}\p{Lu}.*\p{Lu}|\pL{20}`)
	origin    = lazy.Regexp(`^(?:\w+://)?[^/?#]*`)
)

// isShort reports whether a value is so common that finding it somewhere proves nothing.
func isShort(value string) bool {
	return utf8.RuneCountInString(value) < 3 || len(value) < 4 && number.MatchString(value)
}

// swap puts a hole where a text is found.
type swap struct {
	text, hole string
	// within also looks inside words.
	within, anyCase bool
}

// substitute goes through the text once, trying the longest swap first. plain writes what lies between.
func substitute(text string, swaps []swap, plain func(string) string) string {
	slices.SortStableFunc(swaps, func(a, b swap) int { return len(b.text) - len(a.text) })
	var template strings.Builder
	end := 0
	for at := range text {
		for _, swap := range swaps {
			if at >= end && swap.isAt(text, at) {
				template.WriteString(plain(text[end:at]) + swap.hole)
				end = at + len(swap.text)
			}
		}
	}
	return template.String() + plain(text[end:])
}

func (s swap) isAt(text string, at int) bool {
	end := at + len(s.text)
	if s.text == "" || end > len(text) || text[at:end] != s.text && (!s.anyCase || !strings.EqualFold(text[at:end], s.text)) {
		return false
	}
	return s.within || isWordBreak(text, at) && isWordBreak(text, end)
}

func isWordBreak(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	// These scripts put no spaces between words.
	joins := func(r rune) bool {
		return isWordy(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return !joins(before) || !joins(after)
}

// typed is the template of a text that was entered.
func (c *composer) typed(text string) string {
	var swaps []swap
	for _, p := range c.params {
		if p.only == c.index+1 {
			return p.hole()
		}
		if p.only > 0 || p.Value == text && (p.twin == c.entersSecret()) && slices.ContainsFunc(c.params, func(other param) bool { return other.twin && other.Value == text }) {
			continue
		}
		// A short value counts only where it is the whole text.
		if p.Value == text && (!p.secret || c.entersSecret() || !isShort(text)) || !isShort(p.Value) && !p.isGuessable() {
			swaps = append(swaps, swap{text: p.Value, hole: p.hole(), within: p.secret})
		}
	}
	return substitute(text, swaps, escape)
}

// shown is the pattern of a page's text, in which a value may have other spacing or case, and a secret is never told.
func (c *composer) shown(text string, wanted func(param) bool, plain func(string) string, more ...swap) string {
	swaps := []swap{{text: address.Hidden, hole: anyText, within: true}}
	for _, p := range c.params {
		value := strings.Join(strings.Fields(p.Value), " ")
		cut, isCut := strings.CutSuffix(text, "…")
		switch {
		case p.secret && len(value) >= minHidden:
			swaps = append(swaps, swap{text: value, hole: anyText, within: !p.isGuessable()})
		case p.secret || !wanted(p):
		case isCut && len(cut) >= minCut && strings.HasPrefix(value, cut):
			return p.hole()
		case strings.EqualFold(text, value):
			return p.hole()
		case !isShort(value) || p.typedAt < 0:
			swaps = append(swaps, swap{text: value, hole: p.hole()})
		}
	}
	return substitute(text, append(swaps, more...), plain)
}

// isMet reports whether the page can know of a value by now. Before it is typed, its words are there by chance.
func (c *composer) isMet(p param) bool { return p.typedAt < c.index }

func (c *composer) hasParam(template string) bool {
	return slices.ContainsFunc(c.params, func(p param) bool { return strings.Contains(template, p.hole()) })
}

// name is the pattern of a target's name.
func (c *composer) name(text string) string {
	wanted := func(p param) bool {
		// A field's label may be the very word that was typed into another.
		if c.enters() && p.typedAt >= 0 && strings.EqualFold(text, p.Value) {
			return false
		}
		return c.isMet(p) || strings.EqualFold(text, p.Value) && !isShort(p.Value) && !c.enters()
	}
	return c.aroundParams(text, wanted)
}

// cell is the pattern of a text in a target's row.
func (c *composer) cell(text string) string {
	return c.aroundParams(text, func(p param) bool {
		// The row that a field is in does not depend on what the field is given.
		return c.isMet(p) || p.typedAt > c.index && strings.EqualFold(text, p.Value) && !isShort(p.Value)
	})
}

// aroundParams lets the numbers beside a parameter vary with it, as in "Fix the total #12". With none, they say which it is.
func (c *composer) aroundParams(text string, wanted func(param) bool) string {
	// A dialog may quote the row that it is about, as in "Remove Ada Lovelace?".
	quoted := slices.DeleteFunc(c.varyingSwaps(), func(cell swap) bool { return cell.text == text })
	if exact := c.shown(text, wanted, escape, quoted...); !c.hasParam(exact) {
		return exact
	}
	return c.shown(text, wanted, loosen, quoted...)
}

func (c *composer) varyingSwaps() (swaps []swap) {
	for _, cell := range c.varying {
		if !isShort(cell) {
			swaps = append(swaps, swap{text: cell, hole: anyText})
		}
	}
	return swaps
}

// isKey reports whether a parameter would pick a row by this cell.
func (c *composer) isKey(cell string) bool {
	return c.hasParam(c.cell(cell)) && !slices.ContainsFunc(c.params, func(p param) bool { return p.Value == cell && p.typedAt >= 0 && isShort(cell) })
}

func loosen(text string) string {
	return passing.ReplaceAllStringFunc(escape(text), func(word string) string {
		if number.MatchString(word) {
			return anyNumber
		}
		return anyText
	})
}

// message is the pattern of what the page said. It is empty if no word of it would hold on another run.
func (c *composer) message(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	others := c.varyingSwaps()
	for _, p := range c.params {
		others = append(others, swap{text: p.Value, hole: anyText, anyCase: true}) // too short or too changed to be sure of
	}
	pattern := c.shown(text, func(p param) bool { return p.typedAt <= c.index }, loosen, others...)
	pattern = wildcards.ReplaceAllString(counted.ReplaceAllString(pattern, "${1}"+anyText+"$2"), anyText)
	if !strings.ContainsFunc(pattern, unicode.IsLetter) {
		return ""
	}
	return pattern
}

// address is the template of a URL that was opened. A value counts only as whole words, and never within the host's name.
func (c *composer) address(typed string) string {
	var swaps []swap
	start, site := "", origin.FindString(typed)
	end := len(site)
	for _, p := range c.params {
		if rest, found := strings.CutPrefix(typed, p.Value); found && len(p.Value) >= end && (rest == "" || isWordBreak(typed, len(p.Value))) {
			start, end = p.hole(), len(p.Value)
		}
		// A password such as "admin" must not be sent in place of a folder's name.
		if p.typedAt >= 0 && (isShort(p.Value) && !p.secret || p.isGuessable()) && !slices.ContainsFunc(c.secrets(), func(own Pair) bool { return own.Value == p.Value }) {
			continue
		}
		hole := p.hole()
		if path, _, _ := strings.Cut(typed, "?"); strings.Contains(p.Value, "/") && strings.Contains(path, p.Value) {
			hole = "{{" + p.Name + "/}}"
		}
		spellings := []string{p.Value, url.QueryEscape(p.Value), url.PathEscape(p.Value), strings.ReplaceAll(url.QueryEscape(p.Value), "+", "%20")}
		for _, secret := range address.Secrets(typed) {
			if plain, _ := url.QueryUnescape(secret.Value); plain == p.Value {
				spellings = append(spellings, secret.Value)
			}
		}
		for _, spelling := range spellings {
			swaps = append(swaps, swap{text: spelling, hole: hole, within: p.secret && len(p.Value) >= 2*minHidden})
			if !p.secret {
				swaps = append(swaps, swap{text: spelling + "=", hole: escape(spelling) + "="}) // a name in the query is no value
			}
		}
	}
	return cmp.Or(start, escape(site)) + substitute(typed[end:], swaps, escape)
}

// path is the pattern of a path, in which ids and the slugs of typed texts vary.
func (c *composer) path(path string) string {
	var entered []string
	for _, p := range c.params {
		entered = append(entered, p.Value)
	}
	for _, step := range c.earlier {
		if step.enters() && step.Do != "select" && len(step.Args) > 0 && len(step.Args[0]) <= maxSlug {
			entered = append(entered, step.Args[0])
		}
	}
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		plain, _ := url.PathUnescape(segment)
		isSlug := func(text string) bool { return isSlugOf(plain, text) }
		switch {
		case segment != "" && strings.Trim(segment, digits) == "":
			segments[i] = anyNumber
		case strings.HasSuffix(segment, "#") || strings.HasSuffix(segment, "#!"):
		case madeUp.MatchString(segment) || slices.ContainsFunc(entered, isSlug) || slices.ContainsFunc(c.varying, isSlug) || strings.Contains(segment, "{"):
			segments[i] = anyText
		}
		if slices.ContainsFunc(c.params, func(p param) bool { return p.Value == plain }) {
			segments[i] = anyText // the next value need not be a number
		}
	}
	return strings.Join(segments, "/")
}

const maxSlug = 200

// isSlugOf reports whether a part of a path was made from the text, or the text from parts of the path.
func isSlugOf(segment, text string) bool {
	part, whole := squash(segment), squash(text)
	if part == "" || whole == "" {
		return false
	}
	shared := slices.DeleteFunc(words(segment), func(word string) bool { return !slices.Contains(words(text), word) })
	return strings.HasPrefix(whole, part) || len(whole) >= 3 && strings.Contains(part, whole) ||
		len(shared) >= 2 || slices.Contains(strings.Split(text, "/"), segment)
}
