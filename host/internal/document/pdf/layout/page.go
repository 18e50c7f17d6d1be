// Package layout turns words and rules, placed on pages, into Markdown: it finds the reading order, tables, headings, code and paragraphs.
//
// Lengths are points, and y grows downwards. A constant that is a length counts in ems, the size of the type at hand.
package layout

// Box is an upright rectangle.
type Box struct{ Left, Top, Right, Bottom float64 }

func (b Box) width() float64  { return b.Right - b.Left }
func (b Box) height() float64 { return b.Bottom - b.Top }
func (b Box) centre() float64 { return (b.Left + b.Right) / 2 }
func (b Box) middle() float64 { return (b.Top + b.Bottom) / 2 }

// Contains reports whether a point is in the box.
func (b Box) Contains(x, y float64) bool {
	return b.Left <= x && x <= b.Right && b.Top <= y && y <= b.Bottom
}

// Union is the smallest box around both.
func (b Box) Union(other Box) Box {
	return Box{min(b.Left, other.Left), min(b.Top, other.Top), max(b.Right, other.Right), max(b.Bottom, other.Bottom)}
}

// shared is the width that two boxes have in common, or less than zero by the gap between them.
func (b Box) shared(other Box) float64 { return min(b.Right, other.Right) - max(b.Left, other.Left) }

// Style is how a word is set.
type Style struct {
	Size             float64
	Bold, Monospaced bool
	// Heading is the level that the document's tags give, or 0.
	Heading int
}

// Word is a run of characters with no space in it and one style.
type Word struct {
	Text                  string
	Left, Right, Baseline float64
	Style
	// Order is its place in the sequence in which the page is drawn, which is most often the order of reading.
	Order int
	// Spaced means that a space was drawn before it.
	Spaced bool
	Link   string
}

func (w *Word) box() Box {
	return Box{w.Left, w.Baseline - 0.75*w.Size, w.Right, w.Baseline + 0.2*w.Size}
}

// Sheet is the part of a page that is written in one direction, turned upright.
type Sheet struct {
	// Words are in the order of drawing.
	Words []Word
	// Rules are the level and upright lines.
	Rules []Box
}

// Bookmark is an entry of the document's own outline.
type Bookmark struct {
	Title string
	// Level and Page count from 1.
	Level, Page int
	// Y is the height on the first sheet that it points at.
	Y float64
}

// Page has a sheet for each direction of writing, the main one first.
type Page struct {
	Number int
	Sheets []Sheet
}
