package flow

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestAFlowThatEndsInCollectIsAScraper(t *testing.T) {
	results := func(w http.ResponseWriter, r *http.Request) {
		word, number := html.EscapeString(r.FormValue("q")), len(r.FormValue("more"))
		var rows strings.Builder
		for i := range 3 {
			fmt.Fprintf(&rows, "<tr><td>%s %d<td>%d.50", word, 3*number+i, i)
		}
		next := map[bool]string{true: `<a href="?more=1&q=` + word + `">Next</a>`}[number == 0]
		page(`<h1>Results</h1><table><thead><tr><th>Name<th>Price</thead>`+rows.String()+`</table>`+next)(w, r)
	}
	a, site := newAgent(t), newApp(t, `<form action=/find><input name=q aria-label=Search></form>`, rig.Paths{"/find": results})
	a.OK("flow", "start")
	a.OK("batch", "--bail", "open "+site.URL, "fill Search tea", "press Enter")
	a.OK("collect", a.ref("Results"), "--next", a.ref("Next"), "--out", a.path("found.csv"))
	job := a.save("word=tea")

	rig.Contains(t, a.OK("--json", "flow", "run", job, "word=rye"), `"count":6`, `"complete":true`)
	rig.Contains(t, a.read("found.csv"), "rye 0", "rye 5")
	words := a.write("words.csv", "word\noat\nnut\n")
	a.Says("collected 6", "flow", "run", job, "--each", words)
	rig.Contains(t, a.read("found-1.csv")+a.read("found-2.csv"), "oat 5", "nut 5")
	rig.Lacks(t, a.OK("flow", "run", job, "--each", a.write("words.csv", "word\noat\n")), "earlier run")

	job = a.write("short.json", `{"format": 1, "params": ["word"], "steps": [{"do": "open", "args": ["`+site.URL+`/find?q={{word}}"]},
		{"do": "collect", "flags": ["--limit=2"]}, {"do": "reload"}]}`)
	rig.Contains(t, a.OK("flow", "run", job, "word=rye"), "⚠ Incomplete: Ran 3 steps", "Raise --limit")
	rig.Contains(t, a.OK("--json", "flow", "run", job, "word=rye"), `"complete":false`)
	rig.Lacks(t, a.Says("⚠ Incomplete: 1 of 1 row done", "flow", "run", job, "--each", words), "✓")
	again := a.OK("--json", "flow", "run", job, "--each", a.write("words.csv", "word\noat\nnut\n"))
	rig.Contains(t, again, `"complete":false`)
	rig.Lacks(t, again, `"complete":true`)
}
