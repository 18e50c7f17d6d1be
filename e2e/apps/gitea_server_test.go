//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"tabwire/e2e/appserver"
)

const owner, colleague, password = appserver.Owner, appserver.Colleague, appserver.Password

type gitea struct{ *server }

var theGitea struct {
	once sync.Once
	*gitea
}

// sharedGitea returns the package's Gitea, which has two users. A test seeds a repository of its own with newRepo.
func sharedGitea(t *testing.T) *gitea {
	t.Helper()
	theGitea.once.Do(func() { theGitea.gitea = startGitea(t) })
	if theGitea.gitea == nil {
		t.Fatal("Gitea did not start: see the first failure")
	}
	return theGitea.gitea
}

func startGitea(t *testing.T) *gitea {
	g := &gitea{newServer(t)}
	must(t, g.StartGitea())
	return g
}

// signedIn returns an agent whose browser has the owner's login.
func (g *gitea) signedIn(t *testing.T) agent {
	t.Helper()
	a := newAgent(t)
	a.OK("open", g.URL+"/user/login")
	// Gitea sends a user who is signed in to the dashboard.
	if a.OK("get", "url") != g.URL+"/" {
		a.OK("form", "Username or Email Address="+owner, "Password="+password)
		a.OK("find", "role", "button", "click", "--name", "Sign In")
		a.OK("wait", "--text", "Username or Email Address", "--state", "hidden")
		a.Is(g.URL+"/", "get", "url")
	}
	return a
}

// repo is one test's private repository, so only a browser that is signed in can see it.
type repo struct {
	// URL is its front page.
	URL   string
	t     *testing.T
	gitea *gitea
	path  string
}

var repoCount int

// newRepo makes a repository whose branch main holds the files, given by path.
func (g *gitea) newRepo(t *testing.T, files map[string]string) *repo {
	t.Helper()
	repoCount++
	name := fmt.Sprint("project-", repoCount)
	path, err := g.AddRepo(name, files)
	must(t, err)
	return &repo{URL: g.URL + "/" + owner + "/" + name, t: t, gitea: g, path: path}
}

// call uses a path of the API below the repository's own.
func (r *repo) call(method, path string, body object, result any) {
	r.t.Helper()
	r.gitea.call(r.t, method, r.path+path, body, result)
}

func (r *repo) addLabels(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.call(http.MethodPost, "/labels", object{"name": name, "color": "#336699"}, nil)
	}
}

type issue struct {
	ID, Number  int
	Title, Body string
	Labels      []struct{ Name string }
	Assignees   []struct{ Login string }
}

func (r *repo) addIssue(title, body string) (added issue) {
	r.t.Helper()
	r.call(http.MethodPost, "/issues", object{"title": title, "body": body}, &added)
	return added
}

// file returns a file's text on main.
func (r *repo) file(path string) string {
	r.t.Helper()
	var file struct{ Content []byte }
	r.call(http.MethodGet, "/contents/"+path, nil, &file)
	return string(file.Content)
}
