// Package rig runs the built tabwire against a real Chromium whose every request stays on loopback.
package rig

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	// Patience bounds every wait. It is long because it is only ever used up by a failure.
	Patience = 90 * time.Second
	// deadProxy cuts Go's own HTTP client off from everything but loopback.
	deadProxy = "http://127.0.0.1:1"
)

// Root returns the path of a file in the checkout.
func Root(names ...string) string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(append([]string{dir}, names...)...)
}

// Binary is the program under test.
func Binary() string { return cmp.Or(os.Getenv("TABWIRE_TEST_BINARY"), Root("bin", "tabwire")) }

// CLI is the command line, with all its state in a scratch folder.
type CLI struct {
	// Dir is the scratch HOME and the working directory. Home is TABWIRE_HOME.
	Dir, Home string
	Env       []string
}

// NewCLI returns a command line that uses the given --browser mode. Close it when done.
func NewCLI(browser string) (*CLI, error) {
	// Opening the binary also tells Go's test cache that results depend on it.
	if _, err := os.Stat(Binary()); err != nil {
		return nil, fmt.Errorf("run `make build` first: %w", err)
	}
	dir, err := os.MkdirTemp("", "tw")
	home := filepath.Join(dir, "tw")
	return &CLI{Dir: dir, Home: home, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TABWIRE_HOME=" + home, "TABWIRE_BROWSER=" + browser,
		"HTTP_PROXY=" + deadProxy, "HTTPS_PROXY=" + deadProxy, "NO_PROXY=localhost,127.0.0.1",
	}}, err
}

// WithoutBrowser returns a command line that reads over plain HTTP, for the length of a test.
func WithoutBrowser(t testing.TB) *CLI {
	t.Helper()
	cli, err := NewCLI("none")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cli.Close)
	return cli
}

// Close stops what the command line started and removes its state.
func (c *CLI) Close() {
	_ = c.Command(context.Background(), "stop").Run() // there may be nothing to stop
	os.RemoveAll(c.Dir)
}

// With returns a copy with more environment variables, each as NAME=value.
func (c *CLI) With(env ...string) *CLI {
	return &CLI{Dir: c.Dir, Home: c.Home, Env: append(append([]string{}, c.Env...), env...)}
}

// Command prepares a run.
func (c *CLI) Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, Binary(), args...)
	command.Env, command.Dir = c.Env, c.Dir
	return command
}

// Output is what a run printed.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a command to its end, whatever its exit status.
func (c *CLI) Run(t testing.TB, args ...string) Output {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	command := c.Command(ctx, args...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil && command.ProcessState.ExitCode() < 0 {
		t.Errorf("tabwire %q: %v\n%s", args, err, &stderr)
	}
	endIfRefusedByFirefox(t, args, stdout.String()+stderr.String())
	return Output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// OK runs a command that must succeed, and returns its trimmed output.
func (c *CLI) OK(t testing.TB, args ...string) string {
	t.Helper()
	out := c.Run(t, args...)
	if out.Status != 0 {
		t.Fatalf("tabwire %q failed:\n%s%s", args, out.Stdout, out.Stderr)
	}
	return strings.TrimSpace(out.Stdout)
}

// Answer is the JSON of read, search, status or a failure.
type Answer struct {
	OK                                        bool
	URL, Title, Route, Markdown, Text, Engine string
	NextOffset, TotalChars                    int
	Error                                     struct{ Code, Message string }
	Results                                   []struct{ Title, URL, Snippet string }
	Images                                    []struct {
		MimeType string
		Data     []byte
	}
	Browsers []struct {
		Label, Kind, Socket string
		PID                 int
	}
}

// JSON runs a command with --json, and checks that its exit status agrees with its answer.
func (c *CLI) JSON(t testing.TB, args ...string) Answer {
	t.Helper()
	out := c.Run(t, append(args[:len(args):len(args)], "--json")...)
	var answer Answer
	if err := json.Unmarshal([]byte(out.Stdout), &answer); err != nil || answer.OK != (out.Status == 0) {
		t.Errorf("tabwire %q exited with %d and printed:\n%s%s", args, out.Status, out.Stdout, out.Stderr)
	}
	return answer
}

// Read runs `tabwire read`, which must succeed.
func (c *CLI) Read(t testing.TB, args ...string) Answer {
	t.Helper()
	answer := c.JSON(t, append([]string{"read"}, args...)...)
	if !answer.OK {
		t.Fatalf("read %q failed: %+v", args, answer.Error)
	}
	return answer
}

// Fails runs a command that must fail with the code and a message that holds the words.
func (c *CLI) Fails(t testing.TB, code, words string, args ...string) {
	t.Helper()
	if answer := c.JSON(t, args...); answer.Error.Code != code || !strings.Contains(answer.Error.Message, words) {
		t.Errorf("tabwire %q gave %+v %.300q, want %s with %q", args, answer.Error, answer.Text, code, words)
	}
}
