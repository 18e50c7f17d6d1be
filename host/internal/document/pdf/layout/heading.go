package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/lazy"
)

const (
	maxHeadingChars = 150
	maxHeadingRows  = 3
	deepestLevel    = 6
	// largerType is the least by which a heading that is not bold exceeds the body's size.
	largerType = 1.15
)

var (
	sectionNumber = lazy.Regexp(`^(?:\d{1,2}|[A-Z])((?:\.\d{1,2})*)\.?\s+\S`)
	caption       = lazy.Regexp(`^(?i:fig(?:ure|\.)|table|listing)\s*\d`)
)

// levelByType judges a block by its tags, or else by its type. It is 0 for one that is no heading.
func levelByType(b *block, body Style) int {
	if b.table != nil || len(b.rows) > maxHeadingRows {
		return 0
	}
	first := b.rows[0]
	scale, isBold := first.size/body.Size, first.isBold() && !body.Bold
	if headingTag(first) == 0 && (scale < largerType && !isBold || scale < 0.95) {
		return 0
	}
	title := b.oneLine()
	if utf8.RuneCountInString(title) > maxHeadingChars || count([]rune(title), unicode.IsLetter) < 2 {
		return 0
	}
	if level := headingTag(first); level > 0 {
		return level
	}
	number := sectionNumber.FindStringSubmatch(title)
	lastWords := b.rows[len(b.rows)-1].words()
	isEntry := hasLeader(first) || widestGap(first) > 3*first.size && (number == nil || isFigure(lastWords[len(lastWords)-1].Text))
	switch {
	case isEntry || caption.MatchString(title) || b.isCode() && !isBold && scale < 1.3 || isBullet(string(firstRune(title))):
		return 0
	case scale < largerType && number == nil && (len(b.rows) > 1 || strings.ContainsAny(title[len(title)-1:], ".,;")):
		return 0
	case scale >= 1.6:
		return 1
	case number != nil:
		return 2 + strings.Count(number[1], ".")
	case scale >= largerType:
		return 2
	}
	return 3
}

// markHeadings sets the level of each heading. Bookmarks say it best; other headings rank below the bookmark that they follow.
func (w *Writer) markHeadings(blocks []*block, bookmarks []Bookmark) []*block {
	marked := map[*block]bool{}
	for _, bookmark := range bookmarks {
		var at int
		blocks, at = placeBookmark(blocks, bookmark, marked, w.body)
		blocks[at].level, marked[blocks[at]] = min(bookmark.Level, deepestLevel), true
	}
	for _, b := range blocks {
		if marked[b] {
			w.bookmarkLevel = b.level
		} else if level := levelByType(b, w.body); level > 0 {
			b.level = min(max(level, w.bookmarkLevel+1), deepestLevel)
		}
	}
	return blocks
}

// placeBookmark finds the lines that a bookmark names and makes a block of them. If the page has none, it adds the bookmark's own title.
func placeBookmark(blocks []*block, bookmark Bookmark, marked map[*block]bool, body Style) (all []*block, at int) {
	title := passage.Letters(bookmark.Title)
	best, from, to, nearest := -1, 0, 0, math.Inf(1)
	for i, b := range blocks {
		if marked[b] || b.table != nil {
			continue
		}
		for start := range b.rows {
			end := start + rowsNaming(b.rows[start:], title)
			if distance := math.Abs(b.rows[start].Top - bookmark.Y); end > start && (distance < nearest || best < 0) {
				best, from, to, nearest = i, start, end, distance
			}
		}
	}
	if best >= 0 {
		whole := blocks[best]
		var parts []*block
		for _, rows := range [][]row{whole.rows[:from], whole.rows[from:to], whole.rows[to:]} {
			if len(rows) > 0 {
				parts = append(parts, &block{rows: rows, measure: whole.measure})
			}
		}
		return slices.Replace(blocks, best, best+1, parts...), best + min(from, 1)
	}
	// Bookmarks come in the order of reading, so on a page of columns this one is after the last that was placed.
	const reach = 40 // points
	for i, b := range blocks {
		if marked[b] {
			from = i + 1
		}
	}
	if near := slices.IndexFunc(blocks[from:], func(b *block) bool {
		return levelByType(b, body) > 0 && (math.Abs(b.rows[0].Top-bookmark.Y) < reach || strings.Contains(passage.Letters(b.oneLine()), title))
	}); near >= 0 {
		return blocks, from + near
	}
	for at = from; at < len(blocks) && blocks[at].rows[len(blocks[at].rows)-1].Bottom < bookmark.Y; {
		at++
	}
	return slices.Insert(blocks, at, &block{title: bookmark.Title}), at
}

// rowsNaming counts the first rows if they spell a title, with or without a number before either.
func rowsNaming(rows []row, title string) int {
	const longestNumber = 12 // as in "Appendix B.10"
	text := ""
	for i, r := range rows[:min(len(rows), maxHeadingRows)] {
		if i == 0 && r.width() > float64(len(title)+longestNumber)*1.5*r.size {
			break
		}
		text += passage.Letters(rawText(inReadingOrder(r.words())))
		before, isNumbered := strings.CutSuffix(text, title)
		switch {
		case text == "" || title == "" || hasLeader(r):
			return 0
		case isNumbered && (len(before) <= 2 || len(before) <= longestNumber && unicode.IsDigit(rune(before[len(before)-1]))),
			text == strings.TrimLeftFunc(title, unicode.IsDigit):
			return i + 1
		}
	}
	return 0
}
