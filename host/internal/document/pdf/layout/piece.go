package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwire/host/internal/lazy"
)

const (
	// pieceGap is wider than a space and no wider than the gap between columns or cells.
	pieceGap = 0.75
	// markerGap is the most that parts a list's marker from its item.
	markerGap = 3.0
)

// piece is a run of words on one line with no wide gap in it, or a whole ruled table.
type piece struct {
	Box
	words          []Word // from left to right
	baseline, size float64
	first, last    int // in the order of drawing
	grid           *grid
}

func newPiece(words []Word) *piece {
	slices.SortStableFunc(words, byPlace)
	p := &piece{words: words, first: words[0].Order, last: words[0].Order}
	// The line is that of its largest real word, not of a raised mark or a dropped capital.
	main := &words[0]
	for i := range words {
		word := &words[i]
		p.first, p.last = min(p.first, word.Order), max(p.last, word.Order)
		if len(word.Text) > 3 && (len(main.Text) <= 3 || word.Size > main.Size) || len(main.Text) <= 3 && word.Size > main.Size {
			main = word
		}
	}
	p.Box, p.baseline, p.size = main.box(), main.Baseline, main.Size
	for i := range words {
		p.Left, p.Right = min(p.Left, words[i].Left), max(p.Right, words[i].Right)
	}
	return p
}

// piecesOf joins the words that follow each other, both in drawing and on the page.
func piecesOf(words []Word, uprights []Box) []*piece {
	var pieces []*piece
	for len(words) > 0 {
		n := 1
		for n < len(words) && extends(words[:n], &words[n]) && !isParted(&words[n-1], &words[n], uprights) {
			n++
		}
		pieces, words = append(pieces, newPiece(words[:n:n])), words[n:]
	}
	return pieces
}

func extends(run []Word, next *Word) bool {
	previous := &run[len(run)-1]
	// The word before a raised or lowered one says more of the line than it does.
	base := &run[max(len(run)-2, 0)]
	size := max(previous.Size, next.Size, min(base.Size, 1.6*next.Size))
	gap := next.Left - previous.Right
	if next.Left < previous.Left-2*size || min(math.Abs(next.Baseline-previous.Baseline), math.Abs(next.Baseline-base.Baseline)) > 0.65*size {
		return false
	}
	if len(run) == 1 && isMarker(previous.Text) && !isFigure(next.Text) {
		return gap < markerGap*size
	}
	// Typesetters stretch the space after a sentence most.
	if strings.ContainsAny(previous.Text[len(previous.Text)-1:], ".?!") && len(run) > 3 && !isFigure(next.Text) {
		return gap < 1.25*pieceGap*size
	}
	return gap < pieceGap*size
}

func isParted(a, b *Word, uprights []Box) bool {
	from, to := min(a.Right, b.Right)-1, max(a.Left, b.Left)+1
	return slices.ContainsFunc(uprights, func(rule Box) bool {
		return from <= rule.centre() && rule.centre() <= to && rule.Top < a.Baseline && a.Baseline-a.Size/2 < rule.Bottom
	})
}

const bullets = "•◦▪▫‣⁃●○■□◆◇►▶➢·∙\uf0b7\uf0a7\uf0d8\uf076\uf0fc"

var enumerator = lazy.Regexp(`^(?:\d{1,3}[.)]|\(?(?:[a-z]|[ivx]{2,4})[.)]|\(\d{1,2}\)|\[\d{1,3}\]|[-–*])$`)

func isBullet(text string) bool {
	return utf8.RuneCountInString(text) == 1 && strings.Contains(bullets, text)
}

func isMarker(text string) bool {
	return len(text) <= 6 && (isBullet(text) || strings.ContainsAny(text, ".)]-–*") && enumerator.MatchString(text))
}

// isFigure holds for an amount, a date or a count: digits with hardly any letters.
func isFigure(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > 0 && letters <= min(digits-1, 3)
}

func (p *piece) isFigure() bool {
	return p.grid == nil && len(p.words) <= 3 && isFigure(rawText(p.words))
}

// row is the pieces that stand side by side, from left to right.
type row struct {
	Box
	pieces         []*piece
	baseline, size float64
	first, last    int
}

func rowsOf(pieces []*piece) []row {
	pieces = slices.Clone(pieces)
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.baseline, b.baseline) })
	var rows []row
	for len(pieces) > 0 {
		n := 1
		for n < len(pieces) && pieces[0].grid == nil && pieces[n].grid == nil && isBeside(pieces[:n], pieces[n]) {
			n++
		}
		rows, pieces = append(rows, newRow(pieces[:n:n])), pieces[n:]
	}
	return rows
}

func isBeside(row []*piece, next *piece) bool {
	drop, size := next.baseline-row[0].baseline, max(min(row[0].size, next.size), max(row[0].size, next.size)*0.75)
	if drop < 0.1*size {
		return true
	}
	return drop < 0.45*size && !slices.ContainsFunc(row, func(p *piece) bool { return p.shared(next.Box) > 2*size })
}

func newRow(pieces []*piece) row {
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.Left, b.Left) })
	widest := slices.MaxFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.width(), b.width()) })
	r := row{Box: widest.Box, pieces: pieces, baseline: widest.baseline, size: widest.size, first: widest.first}
	for _, p := range pieces {
		r.Left, r.Right = min(r.Left, p.Left), max(r.Right, p.Right)
		r.first, r.last = min(r.first, p.first), max(r.last, p.last)
	}
	return r
}

func (r row) words() []Word {
	if len(r.pieces) == 1 {
		return r.pieces[0].words
	}
	var words []Word
	for _, p := range r.pieces {
		words = append(words, p.words...)
	}
	return words
}

// share is the part of the row's text that is in words of some kind.
func (r row) share(is func(*Word) bool) float64 {
	var some, all float64
	for _, p := range r.pieces {
		for i := range p.words {
			all += float64(len(p.words[i].Text))
			if is(&p.words[i]) {
				some += float64(len(p.words[i].Text))
			}
		}
	}
	return some / max(all, 1)
}

func (r row) isCode() bool { return r.share(func(w *Word) bool { return w.Monospaced }) > 0.95 }
func (r row) isBold() bool {
	return r.share(func(w *Word) bool { return w.Bold }) > 0.5 && r.share(func(w *Word) bool { return w.Bold || w.Monospaced }) > 0.9
}

func piecesIn(rows []row) []*piece {
	var pieces []*piece
	for _, r := range rows {
		pieces = append(pieces, r.pieces...)
	}
	return pieces
}

func boundsOf(pieces []*piece) Box {
	bounds := pieces[0].Box
	for _, p := range pieces {
		bounds = bounds.Union(p.Box)
	}
	return bounds
}

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

// median takes the lower middle, and is 0 for no items.
func median[T any](items []T, measure func(T) float64) float64 {
	if len(items) == 0 {
		return 0
	}
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = measure(item)
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// byPlace orders words from left to right, and leaves those that stand one over the other as they were drawn.
func byPlace(a, b Word) int {
	if math.Abs(a.Left-b.Left) < 0.2*min(a.Size, b.Size) {
		return 0
	}
	return cmp.Compare(a.Left, b.Left)
}
