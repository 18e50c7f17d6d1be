package appserver

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
)

// Gitea's users, and the password of both.
const (
	// Owner has every repository, and is the user whom the browser and the API sign in as.
	Owner = "owner"
	// Colleague may write to every repository.
	Colleague = "colleague"
	Password  = "only-on-loopback-1"
)

const nobody = 65534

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

// StartGitea runs Gitea with its two users.
func (s *Server) StartGitea() error {
	settings := filepath.Join(s.Dir, "app.ini")
	if err := os.WriteFile(settings, fmt.Appendf(nil, giteaSettings, s.Port, s.URL), 0o600); err != nil {
		return err
	}
	// Gitea refuses to run as root.
	if os.Geteuid() == 0 {
		s.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := errors.Join(os.Chown(s.Dir, nobody, nobody), os.Chown(settings, nobody, nobody)); err != nil {
			return err
		}
	}
	place := []string{"--work-path", s.Dir, "--config", settings}
	for _, args := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username", Owner, "--password", Password, "--email", Owner + "@example.com"},
	} {
		if output, err := s.Command("gitea", append(place, args...)...).CombinedOutput(); err != nil {
			return fmt.Errorf("gitea %q: %w\n%s\nwhen this runs as root, every user must be able to read %s", args, err, output, s.installed)
		}
	}
	if err := s.Start(s.Command("gitea", append(place, "web")...), "/api/healthz"); err != nil {
		return err
	}
	s.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(Owner+":"+Password))
	user := Object{"username": Colleague, "password": Password, "email": Colleague + "@example.com", "must_change_password": false}
	return s.Call(http.MethodPost, "/api/v1/admin/users", user, nil)
}

// AddRepo makes a private repository in Gitea, whose branch main holds the files, given by path. It returns its path in the API.
func (s *Server) AddRepo(name string, files map[string]string) (string, error) {
	repo := "/api/v1/repos/" + Owner + "/" + name
	err := errors.Join(
		s.Call(http.MethodPost, "/api/v1/user/repos", Object{"name": name, "private": true, "default_branch": "main"}, nil),
		s.Call(http.MethodPut, repo+"/collaborators/"+Colleague, Object{"permission": "write"}, nil))
	if err != nil || len(files) == 0 {
		return repo, err
	}
	var changes []Object
	for path, text := range files {
		changes = append(changes, Object{"operation": "create", "path": path, "content": []byte(text)})
	}
	return repo, s.Call(http.MethodPost, repo+"/contents", Object{"message": "Add the first files", "files": changes}, nil)
}
