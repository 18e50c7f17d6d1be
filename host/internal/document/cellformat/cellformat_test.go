package cellformat

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestNumbersReadAsDisplayed(t *testing.T) {
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, c := range []struct {
		code  string
		value float64
		want  string
	}{
		{"", 0.30000000000000004, "0.3"}, {"General", -1.0 / 3, "-0.3333333333"}, {"", 4006381333931, "4006381333931"}, {"@", 12.5, "12.5"},
		{"0.00", 1.005, "1.01"}, {"0.0", -0.01, "0.0"}, {"#,##0", 999999.5, "1,000,000"}, {"0.0%", 0.256, "25.6%"}, {"#.##", 0.5, ".5"},
		{"00000", 501, "00501"}, {`(000) 000-0000`, 5551234567, "(555) 123-4567"}, {`0.0,,"M"`, 2450000, "2.5M"},
		{accounting, 1234.5, "$1,234.50"}, {accounting, -3, "$(3.00)"}, {accounting, 0, "$-"},
		{`#,##0.00\ [$€-407]`, -1234.5, "-1,234.50 €"}, {`0;[Red]-0`, -4, "-4"}, {"0 USD", 7, "7 USD"}, {";;;", 7, ""},
		{`[>=1000]0,"k";0`, 2600, "3k"}, {`[>=1000]0,"k";0`, -26, "-26"}, {`General" kg"`, 1.5, "1.5 kg"},
		{"0.00E+00", 99999, "1.00E+05"}, {"##0.0E+0", 0.0123, "12.3E-3"}, {"# ?/?", 2.75, "2 3/4"}, {"# ?/8", 0.5, "4/8"},
		{"dd/mm/yyyy hh:mm", 45352.75, "01/03/2024 18:00"}, {"DDDD, MMM D", 45352, "Friday, Mar 1"}, {"h:mm AM/PM", 0.5, "12:00 PM"},
		{"[h]:mm", 1.5, "36:00"}, {"mm:ss.0", 0.00071, "01:01.3"}, {"yyyy-mm-dd", 1, "1900-01-01"}, {`yyyy"年"m"月"`, 45352, "2024年3月"},
	} {
		if got := Parse(c.code).Number(c.value, false); got != c.want {
			t.Errorf("%v as %s is %q, want %q", c.value, c.code, got, c.want)
		}
	}
	if got := BuiltIn(14).Number(0, true); got != "1904-01-01" {
		t.Errorf("day zero of a 1904 workbook is %s", got)
	}
}

func TestAnyCodeIsSafeAndGroupingKeepsTheValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields(`0 # ? . , % / E+ ; " \ _ * @ [ ] [h] [<5] [$ [$-409] y m d h s AM/PM General 8 é`)
	for range 20000 {
		code := ""
		for range random.IntN(8) {
			code += pieces[random.IntN(len(pieces))]
		}
		Parse(code).Number(random.NormFloat64()*math.Pow10(random.IntN(600)-300), false)
		value := random.NormFloat64() * math.Pow10(random.IntN(12)-3)
		Parse(code).Number(value, true)
		shown := Parse("#,##0.00").Number(value, false)
		if back, err := strconv.ParseFloat(strings.ReplaceAll(shown, ",", ""), 64); err != nil || math.Abs(back-value) > 0.00501 {
			t.Fatalf("%v is shown as %s", value, shown)
		}
	}
}
