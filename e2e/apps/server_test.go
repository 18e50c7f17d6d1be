//go:build apps

package apps

import (
	"net/http"
	"testing"

	"tabwire/e2e/appserver"
)

// server is an app that runs until the package's last test ends.
type server struct{ *appserver.Server }

var servers []*server

func newServer(t *testing.T) *server {
	t.Helper()
	if *installed == "" {
		t.Fatal("run these tests with `make apps`, or pass -apps FOLDER")
	}
	app, err := appserver.New(*installed)
	must(t, err)
	s := &server{app}
	servers = append(servers, s)
	return s
}

func stopServers() {
	for _, s := range servers {
		s.Stop()
	}
}

type object = appserver.Object

// call makes a call to the app's API that must succeed.
func (s *server) call(t *testing.T, method, path string, body object, result any) {
	t.Helper()
	must(t, s.Call(method, path, body, result))
}

// send returns the answer to a request that must succeed.
func send(t *testing.T, client *http.Client, request *http.Request) []byte {
	t.Helper()
	answer, err := appserver.Send(client, request)
	must(t, err)
	return answer
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
