package act

import (
	"fmt"
	"strings"
	"testing"
)

// orders is large enough for a snapshot to pause, as it does every 400 ms.
func orders(rows int) string {
	var html strings.Builder
	html.WriteString("<h1>Orders</h1><table style='table-layout:fixed;width:100%'><tbody id=rows>")
	for i := range rows {
		fmt.Fprintf(&html, `<tr><td>Order %[1]d<td><label for=c%[1]d>Pick %[1]d</label><input type=checkbox id=c%[1]d>`+
			`<td><label>Ship %[1]d <input type=button onclick="log(%[1]d)"></label><td><button>Edit</button>`, i)
	}
	return html.String() + "</table>"
}

func TestLargeSnapshotIsWhole(t *testing.T) {
	const rows = 4000
	a := onPage(t, orders(rows))
	checkRows := func() string {
		t.Helper()
		whole := a.OK("snapshot", "-i", "--max-output", "0")
		seen := map[string]int{}
		for line := range strings.Lines(whole) {
			start, rest, _ := strings.Cut(strings.TrimSpace(line), " [")
			_, context, _ := strings.Cut(rest, "]")
			seen[start+context]++
		}
		for i := range rows {
			for _, format := range []string{`- checkbox "Pick %d"`, `- button "Ship %d"`, `- button "Edit" (in Order %d)`} {
				if line := fmt.Sprintf(format, i); seen[line] != 1 {
					t.Fatalf("%s is there %d times in:\n%.500s", line, seen[line], whole)
				}
			}
		}
		return whole
	}
	a.OK("click", a.Ref(checkRows(), `"Ship 3999"`))
	a.logged("3999")

	// The last row is drawn anew whenever the page gets a turn, and a walk that paused would miss it.
	a.OK("eval", `void setInterval(() => rows.lastChild.replaceWith(rows.lastChild.cloneNode(true)), 100)`)
	checkRows()
}
