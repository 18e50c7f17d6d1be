//go:build apps

package apps

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

const (
	// owner has every repository, and is the user whom the browser and the API sign in as.
	owner = "owner"
	// colleague may write to every repository.
	colleague = "colleague"
	password  = "only-on-loopback-1"
	nobody    = 65534
)

const giteaSettings = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = %s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[mailer]
ENABLED = false
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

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
	settings := filepath.Join(g.dir, "app.ini")
	must(t, os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, g.port, g.URL), 0o600))
	// Gitea refuses to run as root.
	if os.Geteuid() == 0 {
		g.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		must(t, os.Chown(g.dir, nobody, nobody))
		must(t, os.Chown(settings, nobody, nobody))
	}
	place := []string{"--work-path", g.dir, "--config", settings}
	run := func(args ...string) {
		if output, err := g.command("gitea", append(place, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("gitea %q: %v\n%s\nIf the tests run as root, every user must be able to read %s.", args, err, output, *installed)
		}
	}
	run("migrate")
	run("admin", "user", "create", "--admin", "--username", owner, "--password", password, "--email", owner+"@example.com")
	g.start(t, g.command("gitea", append(place, "web")...), "/api/healthz")
	g.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(owner+":"+password))
	user := object{"username": colleague, "password": password, "email": colleague + "@example.com", "must_change_password": false}
	g.call(t, http.MethodPost, "/api/v1/admin/users", user, nil)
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
	g.call(t, http.MethodPost, "/api/v1/user/repos", object{"name": name, "private": true, "default_branch": "main"}, nil)
	r := &repo{URL: g.URL + "/" + owner + "/" + name, t: t, gitea: g, path: "/api/v1/repos/" + owner + "/" + name}
	r.call(http.MethodPut, "/collaborators/"+colleague, object{"permission": "write"}, nil)
	if len(files) > 0 {
		var changes []object
		for path, text := range files {
			changes = append(changes, object{"operation": "create", "path": path, "content": []byte(text)})
		}
		r.call(http.MethodPost, "/contents", object{"message": "Add the first files", "files": changes}, nil)
	}
	return r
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
