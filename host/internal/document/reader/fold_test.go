package reader

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tabwire/host/internal/document/htmltree"
)

func randomTable(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	value := func() string {
		return pick("1", "-2.5", "", " ", "a b", "*", "_", "|", "`", "~~", `\`, "[^", "](", "!", "$", "# ", "1. ", "&amp;", "&lt;b&gt;",
			"&nbsp;", "é", "表", "\n", "\r\n", "\u200b", "\x07", "< ")
	}
	first, cellEnd, rowEnd, width := pick("<td>", "<th>", "<TD align=right>"), pick("", "</td>", "</td>\n "), pick("", "</tr>\n"), 1+random.IntN(4)
	table := pick("<table>", "<table>", "<table>", "<table class=strike>", "<table style=white-space:pre>") + pick("", "<tr><th>A<th>B", "<thead><tr><th>A<th>B<tbody>", "<thead>")
	for range 40 {
		if random.IntN(12) == 0 {
			table += pick("<tr><td rowspan=9>Tall<td>x", "<tr><td colspan=2>Wide", "<tr hidden><td>No<td>no", "<tr><td><a href=/a>Link</a><td>x",
				"<tr><th>Part<th>Two", "<tbody>", "<tbody class=strike>", "<!-- <tr><td>no -->", "<tr><td>a</th>b<td>c\x1f", "<tr>", "<tr><td>1</td>stray<td>2")
		}
		table += "<tr>" + first + value() + value()
		for range width - 1 {
			table += cellEnd + "<td>" + value() + value() + value()
		}
		table += rowEnd
	}
	return table + "</table>"
}

func TestFoldingChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	places := []string{
		"%s", "<main><h1>Tides</h1>%s<p>After</p></main><footer>Legal</footer>", "<div hidden>%s</div>", "<del>%s</del>", "<pre>%s</pre>",
		"<div style='white-space:pre'>%s</div>", "<table><tr><th>A<th>B<tr><td>1<td>%s</table>", "<textarea>%s</textarea>", "<ul><li>%s</ul>",
		"<a href=/a>%s</a>", "<b>%s</b>", "<svg>%s</svg>", "<select>%s</select>", "<blockquote>%s</blockquote>",
	}
	folded := 0
	for range 600 {
		page := fmt.Sprintf(places[random.IntN(len(places))], randomTable(random))
		if random.IntN(20) == 0 {
			page = strings.Replace(page, "<table>", "", 1)
		}
		options := Options{Whole: random.IntN(2) == 0}
		want, err := Read(t.Context(), page, options)
		if err != nil {
			t.Fatal(err)
		}
		got, err := convertFolded(t.Context(), page, options, 0)
		if err != nil || got != nil && *got != *want {
			t.Fatalf("%q\ngave %+v, %v\nwant %+v", page, got, err, want)
		}
		_, folds, _ := htmltree.ParseFolded(page, htmltree.Folding{Accepts: func(string) bool { return true }})
		if got != nil && len(folds) > 0 {
			folded++
		}
	}
	if folded < 50 {
		t.Errorf("only %d pages were read with folded rows", folded)
	}
}

func TestLargeTableIsWhole(t *testing.T) {
	for name, role := range map[string]string{"values": "table", "layout": "presentation"} {
		var page, want strings.Builder
		page.WriteString("<table role=" + role + "><tr><th>Row<th>Note")
		for row := 0; page.Len() <= largePage; row++ {
			note := strings.Repeat("x", 80)
			fmt.Fprintf(&page, "<tr><td>%d<td>%s", row, note)
			fmt.Fprintf(&want, map[string]string{"values": "\n| %d | %s |", "layout": "\n\n%d\n\n%s"}[name], row, note)
		}
		got, err := Read(t.Context(), page.String(), Options{})
		if err != nil || !strings.HasSuffix(got.Markdown, want.String()) {
			t.Errorf("%s: rows are missing or changed: %v", name, err)
		}
	}
}
