//go:build apps

package apps

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// collectAll collects the list at an address with no selector, and returns its rows.
func (a agent) collectAll(address string) (rows []map[string]string) {
	a.Helper()
	path := filepath.Join(a.TempDir(), "rows.json")
	a.OK("open", address)
	a.Says("✓ Collected", "collect", "--out", path)
	content, err := os.ReadFile(path)
	must(a.T, err)
	must(a.T, json.Unmarshal(content, &rows))
	return rows
}

// sameRows checks that each row has the wanted values among its cells.
func sameRows(t *testing.T, rows []map[string]string, want [][]string) {
	t.Helper()
	if len(rows) != len(want) {
		t.Fatalf("collected %d rows, want %d", len(rows), len(want))
	}
	for i, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cell)
		}
		if slices.ContainsFunc(want[i], func(value string) bool { return !slices.Contains(cells, value) }) {
			t.Fatalf("row %d is %q, want %q in it", i+1, row, want[i])
		}
	}
}

func TestGiteaCollectsIssues(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, nil)
	for i := range 130 {
		r.addIssue(fmt.Sprintf("Checkout fails with %d items", i/2), "")
	}
	r.call(http.MethodPost, "/issues/7/pin", nil, nil)
	var want [][]string
	for page := 1; page <= 3; page++ {
		var issues []issue
		r.call(http.MethodGet, fmt.Sprint("/issues?limit=50&page=", page), nil, &issues)
		for _, issue := range issues {
			want = append(want, []string{issue.Title, fmt.Sprint(r.URL, "/issues/", issue.Number)})
		}
	}
	if len(want) != 130 {
		t.Fatalf("the API lists %d issues", len(want))
	}
	sameRows(t, g.signedIn(t).collectAll(r.URL+"/issues"), want)
}

func TestGiteaCollectsCommits(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, map[string]string{"README.md": "Notes"})
	for i := range 54 {
		r.call(http.MethodPost, fmt.Sprint("/contents/note-", i), object{"message": "Add a note", "content": []byte("A note")}, nil)
	}
	var want [][]string
	for page := 1; page <= 2; page++ {
		var commits []struct {
			URL string `json:"html_url"`
			SHA string
		}
		r.call(http.MethodGet, fmt.Sprint("/commits?stat=false&files=false&verification=false&limit=50&page=", page), nil, &commits)
		for _, commit := range commits {
			want = append(want, []string{commit.SHA[:10], commit.URL})
		}
	}
	if len(want) != 55 {
		t.Fatalf("the API lists %d commits", len(want))
	}
	sameRows(t, g.signedIn(t).collectAll(r.URL+"/commits/branch/main"), want)
}
