// Package faults breaks each part of the system in mid-request, and loads it with many agents at once.
package faults

import (
	"context"
	"encoding/json"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func page(title string) string {
	return "<title>" + title + "</title><main><h1>" + title + "</h1><p>" + strings.Repeat("The tide turns twice a day. ", 40) + "</p></main>"
}

// stall is a site whose first request to /slow gets no answer until it is released.
type stall struct {
	origin            string
	requests          atomic.Int32
	arrived, released chan struct{}
}

func newStall(t *testing.T) *stall {
	s := &stall{arrived: make(chan struct{}), released: make(chan struct{})}
	s.origin = rig.Loopback(t, rig.Paths{
		"/":     rig.HTML(page("Shop") + `<form method="post" action="/slow"><button>Pay</button></form>`),
		"/list": rig.HTML(`<table><tr><th>Order<th>Sum<tr><td>Tea<td>1<tr><td>Milk<td>2<tr><td>Rye<td>3</table><a href="/slow">Next</a>`),
		"/slow": func(w http.ResponseWriter, r *http.Request) {
			if s.requests.Add(1) == 1 {
				close(s.arrived)
				select {
				case <-s.released:
				case <-r.Context().Done():
				}
			}
			rig.HTML(page("Done"))(w, r)
		},
	})
	return s
}

// running is a command whose request has reached the site.
type running struct {
	*exec.Cmd
	out strings.Builder
}

func (s *stall) start(t *testing.T, chrome *rig.Chrome, args ...string) *running {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	t.Cleanup(cancel)
	command := &running{Cmd: chrome.Command(ctx, append(args, "--json")...)}
	command.Stdout = &command.out
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-s.arrived:
	case <-time.After(rig.Patience):
		t.Fatal("the request never reached the site")
	}
	return command
}

// code waits for the command, and returns its error code or "".
func (r *running) code(t *testing.T) string {
	t.Helper()
	_ = r.Wait() // the output says how it went
	var answer rig.Answer
	if err := json.Unmarshal([]byte(r.out.String()), &answer); err != nil {
		t.Fatalf("the command printed %q", &r.out)
	}
	t.Log(answer.Error)
	return answer.Error.Code
}

func killHost(t *testing.T, chrome *rig.Chrome) {
	if err := syscall.Kill(chrome.Hosts()[0].PID, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
}

func reloadExtension(t *testing.T, chrome *rig.Chrome) {
	chrome.InWorker(t, `void setTimeout(() => chrome.runtime.reload(), 100)`, nil)
}

func restartChrome(t *testing.T, chrome *rig.Chrome) {
	chrome.Quit()
	rig.Eventually(t, "the host has gone", func() bool { return len(chrome.Hosts()) == 0 })
	if err := chrome.Launch(); err != nil {
		t.Fatal(err)
	}
}

func killChrome(t *testing.T, chrome *rig.Chrome) {
	chrome.Kill()
	restartChrome(t, chrome)
}

func closeTab(t *testing.T, chrome *rig.Chrome) {
	chrome.InWorker(t, `chrome.tabs.query({active: false, muted: true}).then(tabs => chrome.tabs.remove(tabs.map(tab => tab.id)))`, nil)
}

func TestAReadSurvivesOrFailsWithItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		fault func(*testing.T, *rig.Chrome)
		codes []string
	}{
		"the host is killed":        {killHost, []string{""}},
		"the extension is reloaded": {reloadExtension, []string{""}},
		"the tab is closed":         {closeTab, []string{"tab_gone"}},
	} {
		t.Run(name, func(t *testing.T) {
			chrome, site := rig.Shared(t), newStall(t)
			read := site.start(t, chrome, "read", site.origin+"/slow", "--render")
			c.fault(t, chrome)
			if code := read.code(t); !slices.Contains(c.codes, code) {
				t.Errorf("got %q, want one of %q", code, c.codes)
			}
			rig.Contains(t, chrome.Read(t, site.origin, "--render").Title, "Shop")
			rig.Eventually(t, "no tab is left", func() bool {
				var left []any
				chrome.InWorker(t, `chrome.tabs.query({muted: true})`, &left)
				return len(left) == 0
			})
		})
	}
}

func TestAPaymentIsNeverSentTwice(t *testing.T) {
	for name, c := range map[string]struct {
		fault func(*testing.T, *rig.Chrome)
		codes []string
	}{
		"the host is killed":        {killHost, []string{"outcome_unknown"}},
		"the extension is reloaded": {reloadExtension, []string{"outcome_unknown"}},
		"Chrome quits":              {restartChrome, []string{"outcome_unknown", "tab_gone"}},
		"the tab is closed":         {closeTab, []string{"outcome_unknown", "tab_gone"}},
	} {
		t.Run(name, func(t *testing.T) {
			chrome, site := rig.Shared(t), newStall(t)
			chrome.OK(t, "browser", "open", site.origin)
			pay := site.start(t, chrome, "call", "agent_browser", `{"args": ["click", "Pay"]}`)
			c.fault(t, chrome)
			if code := pay.code(t); !slices.Contains(c.codes, code) {
				t.Errorf("got %q, want one of %q", code, c.codes)
			}
			close(site.released)
			rig.Contains(t, chrome.OK(t, "browser", "open", site.origin), "Shop")
			chrome.OK(t, "browser", "close")
			if posts := site.requests.Load(); posts != 1 {
				t.Errorf("the form was sent %d times", posts)
			}
		})
	}
}

func TestACollectionThatIsCutOffIsNoSuccess(t *testing.T) {
	for name, fault := range map[string]func(*testing.T, *rig.Chrome){"the host is killed": killHost, "Chrome is killed": killChrome} {
		t.Run(name, func(t *testing.T) {
			chrome, site := rig.Shared(t), newStall(t)
			chrome.OK(t, "browser", "open", site.origin+"/list")
			collect := site.start(t, chrome, "call", "agent_browser", `{"args": ["collect"]}`)
			fault(t, chrome)
			if collect.code(t) == "" {
				rig.Contains(t, collect.out.String(), "⚠ Incomplete")
			}
			close(site.released)
			rig.Contains(t, chrome.OK(t, "browser", "open", site.origin), "Shop")
			chrome.OK(t, "browser", "close")
		})
	}
}

func TestAFormThatIsStoppedIsNoSuccess(t *testing.T) {
	chrome, site := rig.Shared(t), newStall(t)
	chrome.OK(t, "browser", "open", site.origin)
	defer chrome.OK(t, "browser", "close")
	session, _ := chrome.Attach(t, "page", site.origin)
	pay := site.start(t, chrome, "call", "agent_browser", `{"args": ["click", "Pay"]}`)
	if err := chrome.Send(session, "Page.stopLoading", nil, nil); err != nil {
		t.Fatal(err)
	}
	if code := pay.code(t); code != "outcome_unknown" {
		t.Errorf("got %q", code)
	}
}

func TestACrashedTabIsReportedAndReplaced(t *testing.T) {
	chrome, site := rig.Shared(t), newStall(t)
	chrome.OK(t, "browser", "open", site.origin)
	waiting := site.start(t, chrome, "call", "agent_browser", `{"args": ["eval", "fetch('/slow')"]}`)
	session, _ := chrome.Attach(t, "page", site.origin)
	go chrome.Send(session, "Page.crash", nil, nil) //nolint:errcheck // a crashed page does not answer
	if code := waiting.code(t); code != "tab_gone" && code != "outcome_unknown" {
		t.Errorf("got %q", code)
	}
	rig.Contains(t, chrome.OK(t, "browser", "open", site.origin), "Shop")
	chrome.OK(t, "browser", "close")
}

func TestAKilledClientLeavesNoTab(t *testing.T) {
	chrome, site := rig.Shared(t), newStall(t)
	read := site.start(t, chrome, "read", site.origin+"/slow", "--render")
	if err := read.Process.Kill(); err != nil || read.Wait() == nil {
		t.Fatalf("the client was not killed: %v", err)
	}
	rig.Eventually(t, "its tab is closed", func() bool {
		var left []any
		chrome.InWorker(t, `chrome.tabs.query({muted: true})`, &left)
		return len(left) == 0
	})
	chrome.Read(t, site.origin)
}
