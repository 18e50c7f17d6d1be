package office

import (
	"errors"
	"strconv"
	"strings"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/cellformat"
	"tabwire/host/internal/lazy"
)

const maxCells = 2_000_000

var errTooManyCells = document.TooLarge("2,000,000 cells")

// workbook is what the sheets of an Excel file share.
type workbook struct {
	strings []string
	styles  []cellStyle
	people  map[string]string
	// recalculates means that the writer left the formulas for Excel to work out.
	recalculates bool
	cells        int
}

type cellStyle struct {
	format cellformat.Format
	struck bool
}

func readWorkbook(main *part) {
	root := main.xml(main.name)
	if root.Child("sheets") == nil {
		main.fail(document.Damaged(errors.New("it has no sheets")))
	}
	main.date1904 = root.Child("workbookPr").Flag("date1904")
	refuseLarge(main)
	w := &workbook{styles: cellStyles(main.xml(main.related("styles"))), people: map[string]string{}, recalculates: root.Child("calcPr").Flag("fullCalcOnLoad")}
	main.stream(main.optional("sharedStrings"), "sst", func(item *element) {
		if w.strings = append(w.strings, stringOf(item)); len(w.strings) > maxCells {
			main.fail(errTooManyCells)
		}
	})
	for person := range main.xml(main.optional("person")).All("person") {
		w.people[person.Attr("id")] = person.Attr("displayName")
	}
	for entry := range root.Child("sheets").All("sheet") {
		title, body := "Sheet: "+unescaped(entry.Attr("name")), newBody()
		if state := entry.Attr("state"); state != "" && state != "visible" {
			title += " (hidden)"
		}
		main.say(main.add(body, "h2"), title)
		name := main.target(entry)
		if name == "" {
			main.say(main.add(body, "p"), main.leftOut("Its content"))
		}
		main.write(body)
		if name != "" {
			(&sheet{workbook: w, part: main.part(name)}).read()
		}
	}
}

// refuseLarge counts the cells before any is parsed, which takes twenty times as long.
func refuseLarge(main *part) {
	sheets := main.byKind["worksheet"]
	main.fail(main.archive.Expect(append([]string{main.related("sharedStrings")}, sheets...)...))
	cells := 0
	for i := 0; i < len(sheets) && main.err == nil; i++ {
		if cells += main.archive.Count(sheets[i], "</c>"); cells > maxCells {
			main.fail(errTooManyCells)
		}
	}
}

func cellStyles(root *element) []cellStyle {
	formats := map[int]cellformat.Format{}
	for format := range root.Child("numFmts").All("numFmt") {
		formats[format.Int("numFmtId", -1)] = cellformat.Parse(format.Attr("formatCode"))
	}
	fonts := root.Child("fonts").Below("font")
	var styles []cellStyle
	for _, xf := range root.Child("cellXfs").Below("xf") {
		id, font := xf.Int("numFmtId", 0), xf.Int("fontId", 0)
		if _, known := formats[id]; !known {
			formats[id] = cellformat.BuiltIn(id)
		}
		styles = append(styles, cellStyle{formats[id], font >= 0 && font < len(fonts) && isOn(fonts[font].Child("strike"), false)})
	}
	return styles
}

// stringOf returns a string's text, without the readings that go above Japanese.
func stringOf(item *element) string {
	var words strings.Builder
	words.WriteString(item.Child("t").Text())
	for run := range item.All("r") {
		words.WriteString(run.Child("t").Text())
	}
	return unescaped(words.String())
}

var escapedCharacter = lazy.Regexp(`_x[0-9A-Fa-f]{4}_`)

func unescaped(words string) string {
	if !strings.Contains(words, "_x") {
		return words
	}
	return escapedCharacter.ReplaceAllStringFunc(words, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}
