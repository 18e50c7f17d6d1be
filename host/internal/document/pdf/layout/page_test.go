package layout

import (
	"fmt"
	"strings"
	"testing"
)

const sentence = "The harbour office keeps a record of every boat that ties up here."

// typeset is a sheet that lines are set on, with each letter half as wide as the type is large.
type typeset struct{ Sheet }

func (s *typeset) line(x, y, size float64, text string) *typeset {
	for i, word := range strings.Fields(text) {
		right := x + float64(len(word))*size/2
		s.Words = append(s.Words, Word{Text: word, Left: x, Right: right, Baseline: y, Spaced: i > 0, Order: len(s.Words), Style: Style{Size: size}})
		x = right + size/4
	}
	return s
}

func (s *typeset) prose(y float64) *typeset {
	return s.line(50, y, 10, sentence).line(50, y+12, 10, sentence).line(50, y+24, 10, sentence)
}

func (s *typeset) table(y float64, rows ...[3]string) *typeset {
	for i, row := range rows {
		for column, cell := range row {
			s.line(50+float64(column)*120, y+float64(i)*14, 10, cell)
		}
	}
	return s
}

func written(sheets ...*typeset) []string {
	var pages []Page
	for i, sheet := range sheets {
		pages = append(pages, Page{Number: i + 1, Sheets: []Sheet{sheet.Sheet}})
	}
	writer := NewWriter(pages, nil)
	for _, page := range pages {
		writer.Add(page)
	}
	texts := make([]string, len(pages))
	for i := range texts {
		texts[i], _ = writer.Next()
	}
	return texts
}

func TestANumberThatRisesWithThePageMayBeContent(t *testing.T) {
	for _, c := range []struct {
		format string
		first  int
		size   float64
		kept   bool
	}{{"Step %d", 1, 18, true}, {"Invoice %d", 1001, 10, true}, {"Page %d", 1, 10, false}, {"%d", 412, 10, false}} {
		var sheets []*typeset
		for i := range 4 {
			sheets = append(sheets, new(typeset).line(50, 40, c.size, fmt.Sprintf(c.format, c.first+i)).prose(100))
		}
		top := fmt.Sprintf(c.format, c.first+2)
		if got := written(sheets...)[2]; strings.Contains(got, top) != c.kept {
			t.Errorf("%q should be kept: %t, in\n%s", top, c.kept, got)
		}
	}
}

func TestFootnotesKeepTheirNumbersAndLinesDoNot(t *testing.T) {
	for rise, kept := range map[float64]bool{3: true, 0: false} {
		sheet := new(typeset).prose(100)
		for i := range 5 {
			y := 600 + float64(i)*11
			sheet.line(40, y-rise, 6, fmt.Sprint(i+1)).line(60, y, 9, sentence)
		}
		if got := written(sheet)[0]; strings.ContainsAny(got, "4⁴") != kept {
			t.Errorf("raised by %g, the numbers should be kept: %t, in\n%s", rise, kept, got)
		}
	}
}

func TestAHyphenThatWaitsForTheNextWordStays(t *testing.T) {
	for lines, want := range map[[2]string]string{
		{"the pre-", "and post-war years"}: "the pre- and post-war years",
		{"a thous-", "and years"}:          "a thousand years",
	} {
		if got := joinWrapped(lines[0], lines[1]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATableOverleafTakesTheHeaderOnlyOfOneThatGoesOn(t *testing.T) {
	for _, goesOn := range []bool{true, false} {
		first := new(typeset).prose(100).table(200, [3]string{"Boat", "Length", "Fee"}, [3]string{"Ash", "12", "380"}, [3]string{"Elm", "9", "210"}, [3]string{"Oak", "14", "420"})
		if !goesOn {
			first.prose(300)
		}
		second := new(typeset).table(100, [3]string{"May", "31", "18"}, [3]string{"June", "30", "21"}, [3]string{"July", "31", "24"}).prose(300)
		if got := written(first, second)[1]; strings.Contains(got, "Length") != goesOn {
			t.Errorf("the header should be repeated: %t, in\n%s", goesOn, got)
		}
	}
}
