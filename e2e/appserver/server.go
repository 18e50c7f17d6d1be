// Package appserver runs real apps on loopback, for the tests and the benchmark.
package appserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"tabwire/e2e/rig"
)

// Server is an app on loopback, with all its state in a scratch folder.
type Server struct {
	// URL is its origin.
	URL       string
	Dir, Port string
	// Authorization is the header for its API.
	Authorization string
	installed     string
	// user is who runs it. Nil is the current user.
	user    *syscall.Credential
	process *exec.Cmd
	exited  chan struct{}
}

// New picks a port and a folder for one of the programs in a conda environment. Stop it when done.
func New(installed string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "tw-app")
	if err != nil {
		return nil, err
	}
	return &Server{URL: "http://" + listener.Addr().String(), Dir: dir, Port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), installed: installed}, nil
}

// Command prepares one of the installed programs. Its proxy is dead, so that it reaches nothing but loopback.
func (s *Server) Command(program string, args ...string) *exec.Cmd {
	bin := filepath.Join(s.installed, "bin")
	command := exec.Command(filepath.Join(bin, program), args...)
	command.Dir = s.Dir
	command.Env = []string{
		"PATH=" + bin + ":/usr/bin:/bin", "HOME=" + s.Dir, "LANG=C.UTF-8",
		"http_proxy=http://127.0.0.1:1", "https_proxy=http://127.0.0.1:1", "no_proxy=localhost,127.0.0.1",
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: s.user}
	return command
}

// Start runs the app, and returns when the path answers.
func (s *Server) Start(process *exec.Cmd, path string) error {
	log, err := os.Create(filepath.Join(s.Dir, "output.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		return err
	}
	s.process, s.exited = process, make(chan struct{})
	go func() {
		_ = process.Wait() // a signal is how it ends
		close(s.exited)
	}()
	for end := time.Now().Add(rig.Patience); !s.answers(path); {
		select {
		case <-s.exited:
			output, _ := os.ReadFile(log.Name())
			return fmt.Errorf("%s ended:\n%s", process.Path, output)
		case now := <-time.After(25 * time.Millisecond):
			if now.After(end) {
				return fmt.Errorf("gave up waiting until %s answers", process.Path)
			}
		}
	}
	return nil
}

func (s *Server) answers(path string) bool {
	response, err := http.Get(s.URL + path)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// Stop ends the app and removes its folder.
func (s *Server) Stop() {
	if s.process != nil {
		// Given time, an app ends the kernels and shells that have left its process group.
		_ = s.process.Process.Signal(syscall.SIGTERM)
		select {
		case <-s.exited:
		case <-time.After(10 * time.Second):
		}
		_ = syscall.Kill(-s.process.Process.Pid, syscall.SIGKILL)
	}
	os.RemoveAll(s.Dir)
}

// Object is a JSON object to send.
type Object = map[string]any

// Call sends the body, unless it is nil, to the app's API. It decodes the answer into result, unless that is nil.
func (s *Server) Call(method, path string, body Object, result any) (err error) {
	var sent []byte
	if body != nil {
		if sent, err = json.Marshal(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(sent))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", s.Authorization)
	answer, err := Send(http.DefaultClient, request)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(answer, result)
}

// Send returns the answer to a request. An HTTP error is an error.
func Send(client *http.Client, request *http.Request) ([]byte, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("%s %s: %s\n%.1000s", request.Method, request.URL, response.Status, answer)
	}
	return answer, err
}
