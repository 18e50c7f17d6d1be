package layout

import (
	"math"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// withUnderscores puts back the underscores that TeX draws as short rules between the parts of a name.
func withUnderscores(words []Word, rules []Box) []Word {
	const widest = 12 // points
	for _, rule := range rules {
		if rule.width() > widest || rule.height() > 1 {
			continue
		}
		at := slices.IndexFunc(words, func(w Word) bool {
			return math.Abs(rule.Left-w.Right) < 0.15*w.Size && math.Abs(rule.middle()-w.Baseline) < 0.1*w.Size && rule.width() < 0.7*w.Size
		})
		if at < 0 {
			continue
		}
		word := &words[at]
		word.Text, word.Right = word.Text+"_", rule.Right
		if next := at + 1; next < len(words) && math.Abs(words[next].Left-rule.Right) < 0.15*word.Size {
			words[next].Spaced = false
		}
	}
	return words
}

// withDropCapitals gives a large first letter back to its word, which stands beside the letter's top.
func withDropCapitals(words []Word) []Word {
	for i := len(words) - 2; i >= 0; i-- {
		capital, rest := words[i], &words[i+1]
		if capital.Size > 2*rest.Size && utf8.RuneCountInString(capital.Text) == 1 && unicode.IsUpper(firstRune(capital.Text)) &&
			math.Abs(rest.Left-capital.Right) < rest.Size && capital.box().Top < rest.Baseline && rest.Baseline < capital.Baseline-rest.Size/2 {
			rest.Text = capital.Text + rest.Text
			words = slices.Delete(words, i, i+1)
		}
	}
	return words
}

// withoutLineNumbers drops the small numbers that count the lines of a manuscript or a listing, which would make a table of it.
func withoutLineNumbers(pieces []*piece) []*piece {
	const fewest = 4
	type counted struct {
		*piece
		value int
	}
	var runs [][]counted
	numbers := map[*piece]bool{}
	rows := rowsOf(pieces)
	for i, r := range rows {
		for _, p := range r.pieces {
			if len(p.words) > 1 || len(p.words[0].Text) > 5 || len(r.pieces) > 1 && p.size > 0.9*r.size {
				continue
			}
			value, err := strconv.Atoi(p.words[0].Text)
			if err != nil || opensFootnote(p, rows[i:]) {
				continue
			}
			if p == r.pieces[0] && len(r.pieces) > 1 && newRow(r.pieces[1:]).isCode() && !p.words[0].Monospaced {
				numbers[p] = true
			}
			at := slices.IndexFunc(runs, func(run []counted) bool { return run[len(run)-1].value+1 == value && isFlush(run[len(run)-1].piece, p) })
			if at < 0 {
				at, runs = len(runs), append(runs, nil)
			}
			runs[at] = append(runs[at], counted{p, value})
		}
	}
	usual := median(pieces, func(p *piece) float64 { return p.size })
	if long := slices.DeleteFunc(slices.Clone(pieces), func(p *piece) bool { return p.width() < proseWidth*p.size }); len(runs) > 0 && len(long) > 0 {
		usual = median(long, func(p *piece) float64 { return p.size })
	}
	for _, run := range runs {
		for _, number := range run {
			numbers[number.piece] = numbers[number.piece] || len(run) >= fewest && number.size <= 0.9*usual
		}
	}
	return slices.DeleteFunc(pieces, func(p *piece) bool { return numbers[p] })
}

// opensFootnote reports whether a number in the first row is raised just before a text. That of a line stands level with it.
func opensFootnote(number *piece, rows []row) bool {
	const farthest = 4
	following := piecesIn(rows[:min(len(rows), 2)])
	if len(following) < 2 || number != following[0] {
		return false
	}
	text := following[1]
	rise, gap := (text.baseline-number.baseline)/text.size, (text.Left-number.Right)/text.size
	return rise > 0.25 && rise < 0.5 && gap > 0 && gap < farthest
}
