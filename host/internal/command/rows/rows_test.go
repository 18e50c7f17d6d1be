package rows

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"tabwire/bridge/wire"
)

func newSheet(t *testing.T) *Sheet {
	t.Helper()
	sheet, err := NewSheet(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sheet.Close)
	return sheet
}

func addPage(t *testing.T, sheet *Sheet, number int, column string, cells []string) {
	t.Helper()
	batch := &wire.Collected{Page: uint32(number), Columns: []*wire.CollectedColumn{{Key: column, Name: column}}}
	for _, cell := range cells {
		batch.Rows = append(batch.Rows, &wire.CollectedRow{Content: []string{cell}, Delivery: uint32(number)})
	}
	if err := sheet.Add(batch); err != nil {
		t.Fatal(err)
	}
}

func written(t *testing.T, sheet *Sheet, name string) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := sheet.Write(&out, name, 1000); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestFormulasStayText(t *testing.T) {
	for _, cell := range []string{"-5", "-1,234.50", "-0.5%", "-$3", "-3,50 €", "-1e-9", "-", "a=b", "5"} {
		if got := asText(cell); got != cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
	for _, cell := range []string{"=A1", "+1 555", "@SUM(A1)", "-2+3", "-A1", "\t=1", "\u200b=1", "＝1", "-1\n=2"} {
		if got := asText(cell); got != "'"+cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
}

func TestALateColumnReachesTheHeader(t *testing.T) {
	sheet := newSheet(t)
	addPage(t, sheet, 1, "name", []string{"Ada"})
	addPage(t, sheet, 2, "=late", []string{"Bo"})
	if got, want := string(written(t, sheet, "a.CSV")), "name,'=late\nAda,\n,Bo\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A list is cut into pages, each under a pinned row. With ids the pages also overlap, and with none the rows are often equal.
func TestPagesGiveBackTheirList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		column, sheet, want := []string{"id", "what"}[round%2], newSheet(t), []string{"pinned"}
		for number := range 3 + random.IntN(4) {
			cells := []string{"pinned"}
			if column == "id" && number > 0 {
				cells = append(cells, want[len(want)-random.IntN(3):]...)
			}
			for range 3 + random.IntN(5) {
				cell := fmt.Sprint(len(want))
				if column == "what" {
					cell = fmt.Sprint(random.IntN(3))
				}
				cells, want = append(cells, cell), append(want, cell)
			}
			addPage(t, sheet, number+1, column, cells)
		}
		var rows []map[string]string
		if err := json.Unmarshal(written(t, sheet, "a.json"), &rows); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, row := range rows {
			got = append(got, row[column])
		}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d gave %q, want %q", round, got, want)
		}
	}
}
