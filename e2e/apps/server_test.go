//go:build apps

package apps

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

// server is an app on loopback, with all its state in a scratch folder. It runs until the package's last test ends.
type server struct {
	// URL is its origin.
	URL       string
	dir, port string
	// user is who runs it. Nil is the user of the tests.
	user *syscall.Credential
	// authorization is the header for its API.
	authorization string
	process       *exec.Cmd
	exited        chan struct{}
}

var servers []*server

func newServer(t *testing.T) *server {
	t.Helper()
	if *installed == "" {
		t.Fatal("run these tests with `make apps`, or pass -apps FOLDER")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	dir, err := os.MkdirTemp("", "tw-app")
	must(t, err)
	s := &server{URL: "http://" + listener.Addr().String(), dir: dir, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	servers = append(servers, s)
	return s
}

// command prepares one of the installed programs. Its proxy is dead, so that it reaches nothing but loopback.
func (s *server) command(program string, args ...string) *exec.Cmd {
	bin := filepath.Join(*installed, "bin")
	command := exec.Command(filepath.Join(bin, program), args...)
	command.Dir = s.dir
	command.Env = []string{
		"PATH=" + bin + ":/usr/bin:/bin", "HOME=" + s.dir, "LANG=C.UTF-8",
		"http_proxy=http://127.0.0.1:1", "https_proxy=http://127.0.0.1:1", "no_proxy=localhost,127.0.0.1",
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: s.user}
	return command
}

// start runs the app, and returns when the path answers.
func (s *server) start(t *testing.T, process *exec.Cmd, path string) {
	t.Helper()
	log, err := os.Create(filepath.Join(s.dir, "output.log"))
	must(t, err)
	defer log.Close()
	process.Stdout, process.Stderr = log, log
	must(t, process.Start())
	s.process, s.exited = process, make(chan struct{})
	go func() {
		_ = process.Wait() // a signal is how it ends
		close(s.exited)
	}()
	rig.Eventually(t, process.Path+" answers", func() bool {
		select {
		case <-s.exited:
			output, _ := os.ReadFile(log.Name())
			t.Fatalf("%s ended:\n%s", process.Path, output)
		default:
		}
		response, err := http.Get(s.URL + path)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
}

func stopServers() {
	for _, s := range servers {
		if s.process != nil {
			// Given time, an app ends the kernels and shells that have left its process group.
			_ = s.process.Process.Signal(syscall.SIGTERM)
			select {
			case <-s.exited:
			case <-time.After(10 * time.Second):
			}
			_ = syscall.Kill(-s.process.Process.Pid, syscall.SIGKILL)
		}
		os.RemoveAll(s.dir)
	}
}

// object is a JSON object to send.
type object = map[string]any

// call sends the body, unless it is nil, to the app's API. It decodes the answer into result, unless that is nil.
func (s *server) call(t *testing.T, method, path string, body object, result any) {
	t.Helper()
	var sent []byte
	if body != nil {
		var err error
		sent, err = json.Marshal(body)
		must(t, err)
	}
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(sent))
	must(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", s.authorization)
	if answer := send(t, http.DefaultClient, request); result != nil {
		must(t, json.Unmarshal(answer, result))
	}
}

// send returns the answer to a request that must succeed.
func send(t *testing.T, client *http.Client, request *http.Request) []byte {
	t.Helper()
	response, err := client.Do(request)
	must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	if response.StatusCode >= http.StatusBadRequest {
		t.Fatalf("%s %s: %s\n%.1000s", request.Method, request.URL, response.Status, answer)
	}
	return answer
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
