//go:build apps

package apps

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

func TestGiteaFilesTenIssuesFromAFlow(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, map[string]string{"README.md": "A shop.\n"})
	r.addLabels("bug", "bug in the docs", "feature")
	a := g.signedIn(t)
	job, rows := filepath.Join(t.TempDir(), "issue.json"), filepath.Join(t.TempDir(), "issues.csv")

	a.OK("flow", "start")
	a.OK("open", r.URL)
	a.OK("click", ".secondary-nav a[href$=\"/issues\"]")
	a.OK("click", "New Issue")
	a.OK("fill", "#issue_title", "The total is wrong")
	a.OK("fill", "Leave a comment", "It leaves out the tax.")
	a.Says("✓", "select", "Labels", "bug")
	a.OK("find", "role", "button", "click", "--name", "Create Issue")
	a.OK("wait", "--url", "/issues/1")
	a.OK("flow", "save", job, "--param", "title=The total is wrong", "--param", "body=It leaves out the tax.", "--param", "label=bug")
	saved, err := os.ReadFile(job)
	must(t, err)
	t.Logf("%s", saved)

	table, want := "\ufeffTitle;Body;Label\r\n", []string{"The total is wrong|It leaves out the tax.|[{bug}]"}
	for i := range 10 {
		title, body := fmt.Sprintf("--Café %d; {{body}}", i), fmt.Sprintf("Line \"%d\"\nand another", i)
		label := []string{"feature", "bug in the docs", "bug"}[i%3]
		table += fmt.Sprintf("\"%s\";\"%s\";%s\r\n", title, strings.ReplaceAll(body, `"`, `""`), label)
		want = append(want, fmt.Sprintf("%s|%s|[{%s}]", title, body, label))
	}
	must(t, os.WriteFile(rows, []byte(table), 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	out, err := a.CLI.Command(ctx, "browser", "--session", t.Name(), "flow", "run", job, "--each", rows).CombinedOutput()
	t.Logf("%s", out)
	must(t, err)
	rig.Contains(t, string(out), "10 of 10 rows done")
	a.Says("10 by an earlier run", "flow", "run", job, "--each", rows)

	var issues []issue
	r.call(http.MethodGet, "/issues?limit=50", nil, &issues)
	slices.SortFunc(issues, func(a, b issue) int { return a.Number - b.Number })
	var got []string
	for _, filed := range issues {
		got = append(got, fmt.Sprintf("%s|%s|%s", filed.Title, withUnixLines(filed.Body), filed.Labels))
	}
	sameText(t, "the issues", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func TestGiteaDeletesTheLabelThatAParameterNames(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, nil)
	r.addLabels("bug", "bug in the docs", "feature", "stale")
	a := g.signedIn(t)
	job := filepath.Join(t.TempDir(), "label.json")
	a.OK("open", r.URL+"/labels")
	a.OK("flow", "start")
	a.OK("click", a.Ref(a.OK("snapshot", "-i"), "Delete", "feature"))
	a.OK("click", a.Ref(a.OK("snapshot", "-i"), `button "Confirm"`))
	a.OK("flow", "save", job, "--param", "label=feature")
	saved, err := os.ReadFile(job)
	must(t, err)
	t.Logf("%s", saved)

	a.Says("✓ Ran", "flow", "run", job, "label=bug")
	a.Fails("not_found", "step 2", "flow", "run", job, "label=bug")
	var labels []struct{ Name string }
	r.call(http.MethodGet, "/labels", nil, &labels)
	if got := fmt.Sprint(labels); got != "[{bug in the docs} {stale}]" {
		t.Errorf("the labels are %s", got)
	}
}
