// Package cellformat shows a value as a spreadsheet's number format says, with the separators and names of US English.
package cellformat

import (
	"math"
	"slices"
	"strings"
)

// Format is a parsed format code. The zero value is General.
type Format struct {
	numbers []section
	text    *section
}

// isoDate stands for the dates that follow the settings of the reader's computer, which the file does not know.
const isoDate = "yyyy-mm-dd"

var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
	9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 14: isoDate, 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: isoDate + " h:mm", 32: "h:mm", 33: "h:mm:ss",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: "#,##0;(#,##0);-", 42: "$#,##0;$(#,##0);$-", 43: "#,##0.00;(#,##0.00);-", 44: "$#,##0.00;$(#,##0.00);$-",
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "@",
}

// BuiltIn returns a format that files name only by its number.
func BuiltIn(id int) Format {
	// These differ between the East Asian and Thai editions, and some are times.
	if builtIn[id] == "" && (id >= 27 && id <= 36 || id >= 50 && id <= 58 || id >= 71 && id <= 81) {
		return Format{numbers: []section{{isDate: true}}}
	}
	return Parse(builtIn[id])
}

// Parse reads a code such as `#,##0.00;(#,##0.00)`.
func Parse(code string) Format {
	const longest = 1000 // Excel allows 255
	var f Format
	if code == "" || len(code) > longest {
		return f
	}
	for i, s := range sectionsOf(code) {
		if i == 3 || s.has(textMark) {
			f.text = &s
			break
		}
		f.numbers = append(f.numbers, s)
	}
	return f
}

// Text shows a text value.
func (f Format) Text(value string) string {
	if f.text == nil {
		return value
	}
	var out strings.Builder
	for _, t := range f.text.tokens {
		if t.kind == textMark {
			out.WriteString(value)
			value = "" // or a short code could multiply a long text
		} else {
			out.WriteString(t.text)
		}
	}
	return out.String()
}

// Number shows a number, or a date counted in days. from1904 is the workbook's choice of day zero.
func (f Format) Number(value float64, from1904 bool) string {
	s, signed := f.sectionFor(value)
	if s == nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return general(value)
	}
	if s.isDate {
		return s.date(value, from1904)
	}
	shown := strings.Join(strings.Fields(s.number(math.Abs(value))), " ")
	if signed && value < 0 && strings.ContainsAny(shown, "123456789") {
		return "-" + shown
	}
	return shown
}

// sectionFor also reports whether the section leaves the minus sign to us.
func (f Format) sectionFor(value float64) (s *section, signed bool) {
	for i := range f.numbers {
		s = &f.numbers[i]
		last := i == len(f.numbers)-1
		switch {
		case s.comparison != "":
			if s.admits(value) {
				return s, s.admits(0) || s.admits(-value) || s.comparison[0] == '>'
			}
		case i == 0 && (last || value > 0 || value == 0 && len(f.numbers) == 2):
			return s, true
		case i == 1 && !last && value < 0:
			return s, false
		case i > 0 && last:
			return s, slices.ContainsFunc(f.numbers, func(s section) bool { return s.comparison != "" && !s.isForPositives() })
		}
	}
	return nil, true
}
