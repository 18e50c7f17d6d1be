package collect

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type agent struct {
	*rig.Operator
	origin string
}

// onSite starts a session at a site's front page. Most of a collection is waiting, so the tests run side by side.
func onSite(t *testing.T, site http.Handler) agent {
	t.Helper()
	t.Parallel()
	a := agent{rig.NewOperator(t, rig.Shared(t).CLI, "--session", t.Name()), rig.Loopback(t, site)}
	a.OK("open", a.origin)
	return a
}

const menu = `<!doctype html><title>List</title><nav><ul><li><a href=/a>Home page</a><li><a href=/b>Our products</a><li><a href=/c>About the firm</a></ul></nav>`

func page(html string) rig.Paths { return rig.Paths{"/": rig.HTML(menu + html)} }

// paged answers with the page that ?page= names, counted from 1.
func paged(html func(number int) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { rig.HTML(menu+html(pageOf(r)))(w, r) }
}

func pageOf(r *http.Request) int {
	number, _ := strconv.Atoi(r.FormValue("page"))
	return max(number, 1)
}

// series puts each number of a range in place of the # in a text.
func series(text string, from, to int) (all []string) {
	for number := from; number <= to; number++ {
		all = append(all, strings.ReplaceAll(text, "#", strconv.Itoa(number)))
	}
	return all
}

func repeat(html string, from, to int) string { return strings.Join(series(html, from, to), "") }

// orders is a table of five rows for each page.
func orders(number int) string {
	return "<table><tr><th>Order<th>Sum" + repeat("<tr><td>Order #<td>#.50", number*5-4, number*5) + "</table>"
}

func nextLink(number, last int) string {
	if number >= last {
		return ""
	}
	return fmt.Sprintf(`<p><a href="?page=%d">Next ›</a>`, number+1)
}

type result struct {
	*testing.T
	Columns, Lists            []string
	Count                     int
	Complete                  bool
	Path, Stopped, Code, Note string
	rows                      [][]string
}

func (a agent) collect(args ...string) result {
	a.Helper()
	return parse(a.T, a.OK(slices.Concat([]string{"collect", "--json", "--out", filepath.Join(a.TempDir(), "rows.csv")}, args)...))
}

// parse reads the envelope and its file, which must agree.
func parse(t *testing.T, output string) result {
	t.Helper()
	var envelope struct{ Data result }
	if err := json.Unmarshal([]byte(output), &envelope); err != nil {
		t.Fatal(err, output)
	}
	got := envelope.Data
	all, err := csv.NewReader(strings.NewReader(readFile(t, got.Path))).ReadAll()
	if err != nil || len(all) != got.Count+1 || !slices.Equal(all[0], got.Columns) {
		t.Fatalf("the file has %d lines, and disagrees with %s: %v", len(all), output, err)
	}
	got.T, got.rows = t, all[1:]
	return got
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// has checks a whole column.
func (r result) has(name string, want ...string) result {
	r.Helper()
	at := slices.Index(r.Columns, name)
	if at < 0 {
		r.Fatalf("no column %q among %q", name, r.Columns)
	}
	var got []string
	for _, row := range r.rows {
		got = append(got, row[at])
	}
	if !slices.Equal(got, want) {
		r.Errorf("%s has %d rows, want %d:\n%.1500s\nwant:\n%.1500s", name, len(got), len(want), strings.Join(got, "|"), strings.Join(want, "|"))
	}
	return r
}

func (r result) isComplete() result {
	r.Helper()
	if !r.Complete {
		r.Errorf("incomplete: %s", r.Stopped)
	}
	return r
}

func (r result) stoppedBy(code, words string) result {
	r.Helper()
	if r.Complete || r.Code != code || !strings.Contains(r.Stopped, words) {
		r.Errorf("complete is %v, with %q: %s\nwant %q with %q", r.Complete, r.Code, r.Stopped, code, words)
	}
	return r
}
