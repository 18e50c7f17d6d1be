package flow

import (
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestATableIsReadAsItWasSaved(t *testing.T) {
	const clean = "first_name,note\nZoë,\"a, b; c\"\nBo,5 €\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("first_name\tnote\r\nZoë\ta, b; c\r\nBo\t5 €\r\n")
	windows, _ := charmap.Windows1252.NewEncoder().String(clean)
	want := []Values{{"first_name": "Zoë", "note": "a, b; c"}, {"first_name": "Bo", "note": "5 €"}}
	for _, saved := range []string{
		clean, utf16, windows, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r"),
		"sep=;\nNOTE; First Name ;\n\"a, b; c\";Zoë;\n;;\n\n5 € ; Bo;\n",
		"People, 2026\n\nfirst_name, note\nZoë, \"a, b; c\"\nfirst_name, note\nBo, 5 €",
	} {
		table, err := ReadTable([]byte(saved), []string{"first_name", "note"}, Values{})
		if err != nil {
			t.Errorf("%q: %v", saved, err)
		} else if diff := cmp.Diff(want, table.Rows); diff != "" {
			t.Errorf("%q: %s", saved, diff)
		}
	}
	table, err := ReadTable([]byte("Title\na, b\n5\" disk\n"), []string{"title"}, Values{})
	if err != nil || !cmp.Equal(table.Rows, []Values{{"title": "a, b"}, {"title": `5" disk`}}) {
		t.Errorf("one column gave %v, %v", table, err)
	}
}

func TestADoubtfulTableIsRefused(t *testing.T) {
	for saved, want := range map[string]string{
		"a,c\n1,2":                 "no column for b",
		"a,b,B\n1,2,3":             "two columns",
		"a,b\n1,2,3":               "Line 2 has 3 cells",
		"a,b\n1,2\nExported today": "Line 3 has no cell for b",
		"a,b\n1,\"2\n3,4":          "line 2 is not closed",
		"a,b\n5\",\"2\n3,4":        "line 2 is not closed",
		"a,b\nx,2\nTotal,2":        "Line 3 looks like a row of totals",
		"a,b\n,\n":                 "no rows",
		"PK\x03\x04\x00":           "not a text file",
	} {
		if _, err := ReadTable([]byte(saved), []string{"a", "b"}, Values{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", saved, err, want)
		}
	}
}

func oddText(random *rand.Rand) string {
	pieces := []string{"a", "é", "7", " ", ",", ";", "\t", `"`, "\n", "{{", "}}", "{", "}", `\`, "*", "#", "x", "/", "&", "%"}
	var text strings.Builder
	for range random.IntN(8) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestAnyCellsSurviveATable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var saved strings.Builder
		writer := csv.NewWriter(&saved)
		writer.Comma = []rune(",;\t")[random.IntN(3)]
		a, b := "<"+oddText(random)+">", strings.TrimSpace(oddText(random))
		if err := writer.WriteAll([][]string{{"a", "b"}, {a, b}}); err != nil {
			t.Fatal(err)
		}
		table, err := ReadTable([]byte(saved.String()), []string{"a", "b"}, Values{})
		if err != nil || !cmp.Equal(table.Rows, []Values{{"a": a, "b": b}}) {
			t.Fatalf("%q gave %v, %v", saved.String(), table, err)
		}
	}
}

func TestProgressFollowsRowsThatMove(t *testing.T) {
	flow := &Flow{Params: []string{"a"}, Secrets: []string{"pw"}}
	before, _ := ReadProgress(nil, flow, []Values{{"a": "x", "pw": "1"}, {"a": "x"}, {"a": "y"}})
	before.Set(0, Done)
	before.Set(2, Begun)
	after, err := ReadProgress(before.Encode(), flow, []Values{{"a": "new"}, {"a": "y"}, {"a": "x", "pw": "2"}, {"a": "x"}})
	if err != nil {
		t.Fatal(err)
	}
	for row, want := range []State{Fresh, Begun, Done, Fresh} {
		if got := after.State(row); got != want {
			t.Errorf("row %d is %q, want %q", row+1, got, want)
		}
	}
	for _, damaged := range []string{"", "{}", `{"format": 2}`, `{"format": 1, "rows": [{"key": "k", "state": "dne"}]}`} {
		if _, err := ReadProgress([]byte(damaged), flow, nil); err == nil {
			t.Errorf("%q was taken for a record", damaged)
		}
	}
}
