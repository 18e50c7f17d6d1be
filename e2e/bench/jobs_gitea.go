package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/e2e/appserver"
)

var appsFolder = flag.String("apps", "", "jobs: the conda environment that holds Gitea")

const (
	issueTitle, issueBody = "The total is wrong", "It leaves out the tax."
	oldLine, newLine      = "TAX = 0.19", "TAX = 0.21"
	commitMessage         = "Raise the tax"
	// faultyLine is what the pull request adds, and what the review must quote.
	faultyLine = "return sum(prices) * TAX"
	reviewText = "This drops the net price: " + faultyLine
	listLength = 65
)

const cartProgram = `"""A shopping cart."""

` + oldLine + `


class Cart:
    def __init__(self):
        self.items = {}

    def add(self, name, price):
        self.items[name] = price

    def total(self):
        prices = self.items.values()
        return sum(prices) * (1 + TAX)
`

// forge is Gitea, with the calls that seed it and that check each job's outcome.
type forge struct {
	*appserver.Server
	repos int
	// listed is the one repository whose issues are exported, since that job changes nothing.
	listed string
}

func (s *stage) startForge() (*forge, error) {
	if *appsFolder == "" {
		return nil, errors.New("run this with `make bench`, or pass -apps FOLDER")
	}
	installed, err := filepath.Abs(*appsFolder)
	if err != nil {
		return nil, err
	}
	server, err := appserver.New(installed)
	if err != nil {
		return nil, err
	}
	s.cleanups = append(s.cleanups, server.Stop)
	if err := server.StartGitea(); err != nil {
		return nil, err
	}
	f := &forge{Server: server}
	f.listed, err = server.AddRepo("tracker", nil)
	for i := 0; i < listLength && err == nil; i++ {
		err = f.Call(http.MethodPost, f.listed+"/issues", appserver.Object{"title": fmt.Sprintf("Checkout fails with %d items", i+2)}, nil)
	}
	return f, err
}

// page turns a repository's path in the API into its front page.
func (f *forge) page(repo string) string { return f.URL + strings.TrimPrefix(repo, "/api/v1/repos") }

// newShop makes a repository with a file, three labels and a colleague's pull request.
func (f *forge) newShop() (string, error) {
	f.repos++
	repo, err := f.AddRepo(fmt.Sprint("shop-", f.repos), map[string]string{"cart.py": cartProgram})
	for _, label := range []string{"bug", "docs", "feature"} {
		err = errors.Join(err, f.Call(http.MethodPost, repo+"/labels", appserver.Object{"name": label, "color": "#336699"}, nil))
	}
	var file struct{ SHA string }
	err = errors.Join(err, f.Call(http.MethodGet, repo+"/contents/cart.py", nil, &file))
	changed := strings.Replace(cartProgram, "return sum(prices) * (1 + TAX)", faultyLine, 1)
	change := appserver.Object{"sha": file.SHA, "content": []byte(changed), "new_branch": "simpler"}
	pull := appserver.Object{"base": "main", "head": "simpler", "title": "Simplify the total"}
	return repo, errors.Join(err,
		f.Call(http.MethodPut, repo+"/contents/cart.py", change, nil),
		f.Call(http.MethodPost, repo+"/pulls?sudo="+appserver.Colleague, pull, nil))
}

func same(got, want string) error {
	if got != want {
		return fmt.Errorf("the outcome is %q, want %q", got, want)
	}
	return nil
}

func (f *forge) checkIssue(repo string) error {
	var issues []struct {
		Title, Body string
		Labels      []struct{ Name string }
	}
	err := f.Call(http.MethodGet, repo+"/issues?type=issues", nil, &issues)
	return errors.Join(err, same(fmt.Sprint(issues), "[{"+issueTitle+" "+issueBody+" [{bug}]}]"))
}

func (f *forge) checkEdit(repo string) error {
	var file struct{ Content []byte }
	var commits []struct{ Commit struct{ Message string } }
	err := errors.Join(f.Call(http.MethodGet, repo+"/contents/cart.py", nil, &file), f.Call(http.MethodGet, repo+"/commits?limit=1", nil, &commits))
	return errors.Join(err, same(string(file.Content), strings.Replace(cartProgram, oldLine, newLine, 1)), same(fmt.Sprint(commits), "[{{"+commitMessage+"\n}}]"))
}

func (f *forge) checkReview(repo string) error {
	var reviews []struct{ State, Body string }
	err := f.Call(http.MethodGet, repo+"/pulls/1/reviews", nil, &reviews)
	return errors.Join(err, same(fmt.Sprint(reviews), "[{REQUEST_CHANGES "+reviewText+"}]"))
}

// checkExport wants one row for each issue, in order, with its title and address among the cells.
func (f *forge) checkExport(rows []map[string]string) error {
	type issue struct {
		Title string
		URL   string `json:"html_url"`
	}
	var issues []issue
	for page := 1; len(issues) < listLength; page++ {
		var more []issue
		if err := f.Call(http.MethodGet, fmt.Sprint(f.listed, "/issues?page=", page), nil, &more); err != nil || len(more) == 0 {
			return errors.Join(err, fmt.Errorf("the API lists %d issues", len(issues)))
		}
		issues = append(issues, more...)
	}
	if !slices.EqualFunc(rows, issues, func(row map[string]string, want issue) bool {
		cells := slices.Collect(maps.Values(row))
		return slices.Contains(cells, want.Title) && slices.Contains(cells, want.URL)
	}) {
		return fmt.Errorf("the file's %d rows are not the %d issues: %.300s", len(rows), len(issues), fmt.Sprint(rows))
	}
	return nil
}
