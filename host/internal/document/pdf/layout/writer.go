package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// maxRules is where a page is a drawing, and its rules are not searched for tables.
const maxRules = 1500

// Writer turns the pages of one document into Markdown, in order. A page's text never depends on a page more than Neighbours
// after it, so the first pages read the same whether or not the rest are converted.
type Writer struct {
	body      Style
	bookmarks map[int][]Bookmark
	// pages holds the last few that were written, and from waiting on, those that were not.
	pages   []*prepared
	waiting int

	compounds     compounds
	bookmarkLevel int
	lastTable     *table
}

type prepared struct {
	number int
	sheets []preparedSheet
	edges  []edge
}

type preparedSheet struct {
	pieces []*piece
	levels []Box
}

// NewWriter learns the type of the body text from some of the document's pages.
func NewWriter(sample []Page, bookmarks []Bookmark) *Writer {
	amount := map[Style]int{{Size: 10}: 0}
	for _, page := range sample {
		for _, sheet := range page.Sheets {
			for _, word := range sheet.Words {
				weight := 8 * len(word.Text)
				if word.Monospaced { // counts only where there is hardly anything else
					weight = len(word.Text)
				}
				amount[Style{Size: math.Round(word.Size*2) / 2, Bold: word.Bold}] += weight
			}
		}
	}
	w := &Writer{bookmarks: map[int][]Bookmark{}, compounds: compounds{}}
	w.body = slices.MaxFunc(slices.Collect(maps.Keys(amount)), func(a, b Style) int {
		return cmp.Or(amount[a]-amount[b], cmp.Compare(a.Size, b.Size), rank(b.Bold)-rank(a.Bold))
	})
	for _, bookmark := range bookmarks {
		w.bookmarks[bookmark.Page] = append(w.bookmarks[bookmark.Page], bookmark)
	}
	return w
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Add takes the next page.
func (w *Writer) Add(page Page) {
	next := &prepared{number: page.Number}
	for i, sheet := range page.Sheets {
		levels, uprights := sortRules(sheet.Rules)
		if len(levels)+len(uprights) > maxRules {
			levels, uprights, sheet.Rules = nil, nil, nil
		}
		w.compounds.keepHyphens(sheet.Words)
		words, tables := takeGrids(withUnderscores(withDropCapitals(sheet.Words), sheet.Rules), levels, uprights)
		pieces := append(withoutLineNumbers(piecesOf(words, nil)), tables...)
		next.sheets = append(next.sheets, preparedSheet{pieces, levels})
		if i == 0 {
			next.edges = edgesOf(rowsOf(pieces), page.Number, w.body)
		}
	}
	w.pages = append(w.pages, next)
}

// Next returns the Markdown of the first page that is not yet written. The Neighbours after it must have been added, if there are any.
// A fraction or a sum cannot be given as lines of text, so it also says whether the page has any.
func (w *Writer) Next() (markdown string, hasFormulas bool) {
	page, after := w.pages[w.waiting], w.pages[w.waiting+1:]
	dropRunningLines(page, w.pages[:w.waiting], after[:min(len(after), Neighbours)])
	if w.waiting++; w.waiting > Neighbours {
		w.pages, w.waiting = slices.Delete(w.pages, 0, 1), Neighbours
	}

	var blocks []*block
	for _, sheet := range page.sheets {
		for _, rows := range streams(sheet.pieces, 0) {
			blocks, w.lastTable = append(blocks, blocksOf(rows, sheet.levels, w.lastTable)...), nil
			for i := 3; i <= len(rows) && !hasFormulas; i++ {
				hasFormulas = isFormula(rows[i-3 : i])
			}
		}
	}
	var texts []string
	for _, b := range w.markHeadings(blocks, w.bookmarks[page.number]) {
		texts = append(texts, b.markdown())
	}
	// A footer or a footnote may follow a table that goes on overleaf.
	for _, b := range blocks[max(len(blocks)-2, 0):] {
		w.lastTable = cmp.Or(b.table, w.lastTable)
		if w.lastTable != nil && b.table == nil && endsTable(b, w.lastTable, page, after[:min(len(after), Neighbours)]) {
			w.lastTable = nil
		}
	}
	return strings.Join(texts, "\n\n"), hasFormulas
}

// endsTable reports whether b is the text going on below a table: a sentence that is neither small print nor a footer.
func endsTable(b *block, t *table, page *prepared, after []*prepared) bool {
	last := b.rows[len(b.rows)-1]
	isFooter := slices.ContainsFunc(page.edges, func(e edge) bool { return e.row.first == last.first && e.repeatsOn(after) > 0 })
	text := rawText(last.words())
	return !isFooter && last.size >= t.lines[0].size && b.rows[0].width() > proseWidth*last.size && strings.ContainsAny(text[len(text)-1:], ".:")
}
