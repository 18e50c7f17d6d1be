package rig

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tabwire/webext"
)

// DevTools lets a test look into the browser and play the user. It attaches to nothing unasked, so tabs stay throttled.
type DevTools struct {
	commands *os.File
	lastID   atomic.Int64
	waiting  sync.Map // id to chan reply
	// firefox, if set, carries out the commands in place of the pipe.
	firefox *marionette
}

type reply struct {
	ID     int64
	Result json.RawMessage
	Error  *struct{ Message string }
}

// Target is a tab, a frame or a worker.
type Target struct {
	TargetID, Type, URL string
	Attached            bool
}

func startWithDevTools(process *exec.Cmd) (*DevTools, error) {
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirCommands.Close()
	defer theirReplies.Close()
	process.ExtraFiles = []*os.File{theirCommands, theirReplies}
	d := &DevTools{commands: commands}
	go d.receive(replies)
	return d, process.Start()
}

func (d *DevTools) receive(replies *os.File) {
	defer replies.Close()
	defer d.commands.Close()
	for reader := bufio.NewReader(replies); ; {
		text, err := reader.ReadBytes(0)
		if err != nil {
			return
		}
		var r reply
		if json.Unmarshal(text[:len(text)-1], &r) != nil {
			continue
		}
		if answer, ok := d.waiting.LoadAndDelete(r.ID); ok {
			answer.(chan reply) <- r
		}
	}
}

// Send runs a DevTools command in a session, or in the browser for "", and decodes its result unless that is nil.
func (d *DevTools) Send(session, method string, params map[string]any, result any) error {
	if d.firefox != nil {
		return d.firefox.send(session, method, params, result)
	}
	id, answer := d.lastID.Add(1), make(chan reply, 1)
	d.waiting.Store(id, answer)
	command := map[string]any{"id": id, "method": method}
	if session != "" {
		command["sessionId"] = session
	}
	if params != nil {
		command["params"] = params
	}
	text, err := json.Marshal(command)
	if err != nil {
		return err
	}
	if _, err := d.commands.Write(append(text, 0)); err != nil {
		return err
	}
	select {
	case r := <-answer:
		if r.Error != nil {
			return fmt.Errorf("%s: %s", method, r.Error.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(r.Result, result)
	case <-time.After(Patience):
		return fmt.Errorf("%s: no answer", method)
	}
}

// Targets lists the targets of a type, such as "page".
func (d *DevTools) Targets(t testing.TB, kind string) []Target {
	t.Helper()
	var all struct{ TargetInfos []Target }
	if err := d.Send("", "Target.getTargets", nil, &all); err != nil {
		t.Fatal(err)
	}
	var targets []Target
	for _, target := range all.TargetInfos {
		if target.Type == kind {
			targets = append(targets, target)
		}
	}
	return targets
}

// Attach opens a session on the first target of a type whose URL starts with prefix, waiting for there to be one.
func (d *DevTools) Attach(t testing.TB, kind, prefix string) (session string, detach func()) {
	t.Helper()
	var attached struct{ SessionID string }
	Eventually(t, "there is a "+kind+" at "+prefix, func() bool {
		for _, target := range d.Targets(t, kind) {
			if strings.HasPrefix(target.URL, prefix) {
				return d.Send("", "Target.attachToTarget", map[string]any{"targetId": target.TargetID, "flatten": true}, &attached) == nil
			}
		}
		return false
	})
	return attached.SessionID, func() {
		_ = d.Send("", "Target.detachFromTarget", map[string]any{"sessionId": attached.SessionID}, nil) // the target may be gone
	}
}

// Evaluate runs JavaScript in a session, awaits it, and decodes its value unless result is nil.
func (d *DevTools) Evaluate(session, expression string, result any) error {
	var evaluated struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	params := map[string]any{"expression": expression, "awaitPromise": true, "returnByValue": true}
	if err := d.Send(session, "Runtime.evaluate", params, &evaluated); err != nil {
		return err
	}
	if evaluated.ExceptionDetails != nil {
		return errors.New(evaluated.ExceptionDetails.Exception.Description)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(evaluated.Result.Value, result)
}

// InWorker runs JavaScript in the extension's service worker, where the chrome.* APIs are.
func (d *DevTools) InWorker(t testing.TB, expression string, result any) {
	t.Helper()
	session, detach := d.Attach(t, "service_worker", "chrome-extension://"+webext.ID)
	defer detach()
	if err := d.Evaluate(session, expression, result); err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
}

// WebTabs returns the URLs of the tabs that show web pages.
func (d *DevTools) WebTabs(t testing.TB) []string {
	t.Helper()
	var urls []string
	for _, target := range d.Targets(t, "page") {
		if strings.HasPrefix(target.URL, "http") {
			urls = append(urls, target.URL)
		}
	}
	return urls
}
