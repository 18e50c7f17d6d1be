// Package pi tests the Pi package in real Pi, with a scripted model, and the MCP server with the official client.
package pi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tabwire/bridge/home"
	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

var node = rig.Root("node_modules", ".bin", "node")

// installation is a Pi that has the package and the scripted providers.
type installation struct {
	cli   *rig.CLI
	model *model
	dir   string
	// patience bounds each wait.
	patience time.Duration
}

// install loads the checkout as Pi's only package, unless others are named.
func install(t *testing.T, cli *rig.CLI, packages ...string) *installation {
	t.Helper()
	i := &installation{model: newModel(t), dir: t.TempDir(), patience: rig.Patience}
	i.cli = cli.With("PI_CODING_AGENT_DIR="+i.dir, "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0")
	if packages == nil {
		packages = []string{rig.Root()}
		i.cli = i.cli.With("TABWIRE_BIN=" + rig.Binary())
	}
	settings := map[string]any{"packages": packages, "defaultProvider": "openai-style", "defaultModel": "main"}
	for name, content := range map[string]any{"models.json": i.model.providers(), "settings.json": settings} {
		if err := home.WriteJSON(filepath.Join(i.dir, name), content); err != nil {
			t.Fatal(err)
		}
	}
	return i
}

// command prepares a run of Pi. TABWIRE_TEST_PI names the entry script of another version.
func (i *installation) command(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 2*i.patience)
	t.Cleanup(cancel)
	script := cmp.Or(os.Getenv("TABWIRE_TEST_PI"), rig.Root("node_modules", ".bin", "pi"))
	command := exec.CommandContext(ctx, node, append([]string{script, "--no-session"}, args...)...)
	command.Env, command.Dir = i.cli.Env, i.cli.Dir
	return command
}

// event is a line of Pi's JSON or RPC output.
type event struct {
	Type, ID, Method, ToolName string
	Message                    any
	NotifyType, StatusText     string
	IsError                    bool
	Result, PartialResult      result
	Data                       json.RawMessage
}

type result struct {
	Content []struct{ Type, Text, MimeType string }
	Details map[string]any
}

func (r result) text() string {
	var text strings.Builder
	for _, part := range r.Content {
		text.WriteString(part.Text)
	}
	return text.String()
}

// agent is a running Pi in RPC mode.
type agent struct {
	*installation
	t       *testing.T
	process *exec.Cmd
	stdin   io.WriteCloser
	events  chan event
	// seen is every event read so far.
	seen []event
}

func (i *installation) start(t *testing.T, args ...string) *agent {
	t.Helper()
	a := &agent{installation: i, t: t, process: i.command(t, append(args, "--mode", "rpc")...), events: make(chan event, 10_000)}
	var stderr bytes.Buffer
	a.process.Stderr = &stderr
	a.stdin, _ = a.process.StdinPipe()
	stdout, _ := a.process.StdoutPipe()
	if err := a.process.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(a.events)
		for decoder := json.NewDecoder(stdout); ; {
			var next event
			if decoder.Decode(&next) != nil {
				return
			}
			a.events <- next
		}
	}()
	t.Cleanup(func() {
		a.quit()
		if t.Failed() {
			t.Logf("Pi's standard error:\n%s", &stderr)
		}
	})
	a.request(map[string]any{"type": "get_state"})
	return a
}

func (a *agent) quit() {
	_ = a.process.Process.Signal(syscall.SIGTERM) // it may have quit already
	_ = a.process.Wait()
}

func (a *agent) send(message map[string]any) {
	a.t.Helper()
	if _, err := io.WriteString(a.stdin, encode(message)+"\n"); err != nil {
		a.t.Fatal(err)
	}
}

// until returns the events up to and including the first that is wanted.
func (a *agent) until(wanted func(event) bool) []event {
	a.t.Helper()
	from, deadline := len(a.seen), time.After(a.patience)
	for {
		select {
		case next, open := <-a.events:
			if !open || next.Type == "extension_error" {
				a.t.Fatalf("Pi ended or the extension threw, after %+v", a.seen[from:])
			}
			if a.seen = append(a.seen, next); wanted(next) {
				return a.seen[from:]
			}
		case <-deadline:
			a.t.Fatalf("gave up waiting, after %+v", a.seen[from:])
		}
	}
}

func ofType(name string) func(event) bool {
	return func(e event) bool { return e.Type == name }
}

func (a *agent) request(message map[string]any) []event {
	a.t.Helper()
	a.send(message)
	return a.until(ofType("response"))
}

// begin has the model make the calls, and does not wait for them.
func (a *agent) begin(calls ...call) {
	a.t.Helper()
	a.model.willCall(calls...)
	a.request(map[string]any{"type": "prompt", "message": "go"})
}

// finish waits for the turn to end, and returns how its tool calls ended.
func (a *agent) finish() []event {
	a.t.Helper()
	return slices.DeleteFunc(slices.Clone(a.until(ofType("agent_end"))), func(e event) bool { return e.Type != "tool_execution_end" })
}

func (a *agent) try(name string, input map[string]any) event {
	a.t.Helper()
	a.begin(call{name, input})
	ends := a.finish()
	if len(ends) != 1 {
		a.t.Fatalf("%s ended %d times", name, len(ends))
	}
	return ends[0]
}

// use has the model call a tool, which must succeed.
func (a *agent) use(name string, input map[string]any) result {
	a.t.Helper()
	end := a.try(name, input)
	if end.IsError {
		a.t.Fatal(end.Result.text())
	}
	return end.Result
}

// fails has the model call a tool, which must fail with all the words.
func (a *agent) fails(name string, input map[string]any, words ...string) {
	a.t.Helper()
	end := a.try(name, input)
	if !end.IsError {
		a.t.Errorf("%s succeeded: %s", name, end.Result.text())
	}
	rig.Contains(a.t, end.Result.text(), words...)
}

// types enters a slash command and returns its notices, each after its level, with runs of spaces made single.
func (a *agent) types(command string) string {
	a.t.Helper()
	return notices(a.request(map[string]any{"type": "prompt", "message": command}))
}

func notices(events []event) string {
	var words []string
	for _, e := range events {
		if text, ok := e.Message.(string); ok && e.Method == "notify" {
			words = append(words, strings.Fields(e.NotifyType+": "+text)...)
		}
	}
	return strings.Join(words, " ")
}

// footers returns each text that the footer has had, one to a line.
func (a *agent) footers() string {
	var texts []string
	for _, e := range a.seen {
		if e.Method == "setStatus" {
			texts = append(texts, e.StatusText)
		}
	}
	return strings.Join(texts, "\n")
}

// nextRequest returns what the model is sent for a prompt.
func (a *agent) nextRequest(prompt string) request {
	a.t.Helper()
	a.model.take()
	a.request(map[string]any{"type": "prompt", "message": prompt})
	a.finish()
	conversation, _ := a.model.take()
	return conversation[0]
}
