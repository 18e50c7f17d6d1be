package htmltree

import (
	"crypto/rand"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// A cell of five bytes takes over 200 in a tree. So in a long table, a run of rows that hold only plain text is folded:
// one row stands for it, whose only cell keeps the texts in an attribute.
const (
	foldedKey       = "Folded" // the parser gives no attribute a capital
	cellEnd, rowEnd = "\x1f", "\x1e"
	// leadingRows of each run stay, to show what kind of table it is.
	leadingRows = 3
)

// layoutAttrs say nothing of what a cell is, or of whether it shows.
var layoutAttrs = NewSet("align valign width height bgcolor nowrap")

// Folding says which rows ParseFolded folds.
type Folding struct {
	// After is how many of the page's first plain cells stay.
	After int
	// Accepts says whether a cell with this text may be folded.
	Accepts func(text string) bool
}

// ParseFolded is Parse with runs of rows folded. It also returns the cells that stand for them.
func ParseFolded(page string, folding Folding) (doc *html.Node, folds []*html.Node, err error) {
	f := &folder{Folding: folding, page: page, mark: "fold-" + strings.ToLower(rand.Text())}
	f.scan()
	if len(f.runs) > 0 {
		if doc, err = Parse(f.out.String() + page[f.copied:]); err != nil {
			return nil, nil, err
		}
		for n := range doc.Descendants() {
			if index, err := strconv.Atoi(Attr(n, f.mark)); err == nil && Tag(n) == "td" {
				n.Attr = []html.Attribute{{Key: foldedKey, Val: f.runs[index]}}
				folds = append(folds, n)
			}
		}
		// The parser drops the tags of rows that are in no table.
		if len(folds) == len(f.runs) {
			return doc, folds, nil
		}
	}
	doc, err = Parse(page)
	return doc, nil, err
}

// IsFolded reports whether n is a cell that stands for rows.
func IsFolded(n *html.Node) bool { return len(n.Attr) == 1 && n.Attr[0].Key == foldedKey }

// FoldedTexts yields the text of each cell that n stands for, and whether that cell ends its row.
func FoldedTexts(n *html.Node) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for rest := Attr(n, foldedKey); rest != ""; {
			end := strings.IndexAny(rest, cellEnd+rowEnd)
			if !yield(rest[:end], rest[end:end+1] == rowEnd) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

type folder struct {
	Folding
	page, mark string
	out        strings.Builder // the page up to copied, with its runs replaced
	copied     int
	runs       []string
	run        strings.Builder
	row        plainRow
	shape      string // that of the rows before, of which alike came in succession
	alike      int
}

// plainRow is the row being read, from its <tr> to the next.
type plainRow struct {
	start          int
	texts          []string
	shape          []byte // "d" or "h" for each cell
	plain          bool
	inCell, closed bool
	hasValue       bool // it is no row of headings
}

func (f *folder) scan() {
	tokens := html.NewTokenizer(strings.NewReader(f.page))
	for at, kind := 0, tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		size := len(tokens.Raw())
		if kind == html.TextToken {
			f.row.plain = f.row.plain && f.addText(string(tokens.Text()))
		} else if name, hasAttrs := tokens.TagName(); kind == html.StartTagToken && string(name) == "tr" {
			f.endRow(at)
			f.row = plainRow{start: at, texts: f.row.texts[:0], shape: f.row.shape[:0], plain: isBare(tokens, hasAttrs)}
		} else {
			f.row.plain = f.row.plain && f.row.addTag(kind, name) && isBare(tokens, hasAttrs)
		}
		at += size
	}
	f.endRun()
}

func isBare(tokens *html.Tokenizer, hasAttrs bool) bool {
	for hasAttrs {
		var key []byte
		if key, _, hasAttrs = tokens.TagAttr(); !layoutAttrs[string(key)] {
			return false
		}
	}
	return true
}

func (f *folder) addText(text string) (plain bool) {
	r := &f.row
	if !r.inCell {
		return strings.Trim(text, " \t\n") == ""
	}
	last := len(r.texts) - 1
	r.texts[last] += text
	r.hasValue = r.hasValue || r.shape[last] == 'd' && strings.TrimSpace(text) != ""
	return !strings.ContainsAny(text, "\x00"+cellEnd+rowEnd) && f.Accepts(r.texts[last])
}

func (r *plainRow) addTag(kind html.TokenType, name []byte) (plain bool) {
	isCell := string(name) == "td" || string(name) == "th"
	switch {
	case r.closed:
		return false
	case kind == html.StartTagToken && isCell:
		r.texts, r.shape, r.inCell = append(r.texts, ""), append(r.shape, name[1]), true
	case kind == html.EndTagToken && isCell && r.inCell && name[1] == r.shape[len(r.shape)-1]:
		r.inCell = false
	case kind == html.EndTagToken && string(name) == "tr":
		r.inCell, r.closed = false, true
	default:
		return false
	}
	return true
}

func (f *folder) endRow(end int) {
	r := &f.row
	if !r.plain || !r.hasValue {
		f.endRun()
		return
	}
	if string(r.shape) != f.shape {
		f.endRun()
		f.shape = string(r.shape)
	}
	f.alike++
	if f.After -= len(r.texts); f.After >= 0 || f.alike <= leadingRows {
		return
	}
	if f.run.Len() == 0 {
		f.out.WriteString(f.page[f.copied:r.start])
		f.out.WriteString("<tr><td " + f.mark + "=" + strconv.Itoa(len(f.runs)) + "></td></tr>")
	}
	f.run.WriteString(strings.Join(r.texts, cellEnd))
	f.run.WriteString(rowEnd)
	f.copied = end
}

func (f *folder) endRun() {
	if f.run.Len() > 0 {
		f.runs = append(f.runs, f.run.String())
		f.run.Reset()
	}
	f.alike = 0
}
