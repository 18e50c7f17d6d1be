//go:build apps

package apps

import (
	"bytes"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"tabwire/e2e/rig"
)

func TestGiteaMovesACardOnABoard(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, nil)
	b := r.newBoard(r.addIssue("Add the tax", ""), r.addIssue("Round the total", ""))
	a := g.signedIn(t)
	a.OK("open", b.URL)

	holds := func(want ...string) {
		t.Helper()
		rig.Eventually(t, "the move is saved", func() bool { return len(b.cards("Backlog")) == 2-len(want) })
		if got := b.cards("In Progress"); !slices.Equal(got, want) {
			t.Fatalf("the column holds %q, want %q", got, want)
		}
	}
	// A column takes cards below its heading.
	a.Says("✓", "drag", "Round the total", a.Ref(a.OK("snapshot", "-i"), "generic", "In Progress"))
	holds("Round the total")
	a.Says("✓", "drag", "Add the tax", "Round the total", "--before")
	holds("Add the tax", "Round the total")
}

// board is a project board. Gitea's API has none, so this uses its forms and pages, with a login that is not the browser's.
type board struct {
	URL    string
	t      *testing.T
	client *http.Client
}

// newBoard puts the issues in the first of the columns Backlog, To Do, In Progress and Done.
func (r *repo) newBoard(issues ...issue) *board {
	jar, err := cookiejar.New(nil)
	must(r.t, err)
	b := &board{t: r.t, client: &http.Client{Jar: jar}}
	b.post(r.gitea.URL+"/user/login", url.Values{"user_name": {owner}, "password": {password}})
	const basicKanban = "1"
	b.post(r.URL+"/projects/new", url.Values{"title": {"Next release"}, "template_type": {basicKanban}})
	path := b.get(r.URL+"/projects").Find(`a:contains("Next release")`).AttrOr("href", "")
	b.URL = r.gitea.URL + path
	for _, issue := range issues {
		b.post(r.URL+"/issues/projects", url.Values{"id": {path[strings.LastIndex(path, "/")+1:]}, "issue_ids": {strconv.Itoa(issue.ID)}})
	}
	return b
}

func (b *board) cards(column string) []string {
	title := b.get(b.URL).Find(`.project-column-title-text:contains("` + column + `")`)
	return title.Closest(".project-column").Find(".issue-card-title").Map(func(_ int, card *goquery.Selection) string { return card.Text() })
}

func (b *board) get(address string) *goquery.Document {
	b.t.Helper()
	request, err := http.NewRequest(http.MethodGet, address, nil)
	must(b.t, err)
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(send(b.t, b.client, request)))
	must(b.t, err)
	return page
}

func (b *board) post(address string, form url.Values) {
	b.t.Helper()
	request, err := http.NewRequest(http.MethodPost, address, strings.NewReader(form.Encode()))
	must(b.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, cookie := range b.client.Jar.Cookies(request.URL) {
		if cookie.Name == "_csrf" {
			request.Header.Set("X-Csrf-Token", cookie.Value)
		}
	}
	send(b.t, b.client, request)
}
