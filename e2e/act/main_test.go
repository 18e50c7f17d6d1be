package act

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// agent is one agent session at the command line.
type agent struct {
	*testing.T
	chrome  *rig.Chrome
	session string
}

func newAgent(t *testing.T, chrome *rig.Chrome, session string) *agent {
	a := &agent{t, chrome, session}
	t.Cleanup(func() { a.run("close") })
	return a
}

// onPage starts a session in the shared browser, on a page of its own.
func onPage(t *testing.T, html string) *agent {
	t.Helper()
	return onSite(t, rig.Paths{"/": page(html)})
}

func onSite(t *testing.T, site rig.Paths) *agent {
	t.Helper()
	a := newAgent(t, rig.Shared(t), t.Name())
	a.ok("open", rig.Loopback(t, site))
	return a
}

// page gives a fixture log(), which adds to its title.
func page(html string) http.HandlerFunc {
	return rig.HTML(`<!doctype html><title>log:</title><script>const log = text => { document.title += " " + text }</script>` + html)
}

func (a *agent) argv(args []string) []string {
	return append([]string{"browser", "--session", a.session}, args...)
}

func (a *agent) run(args ...string) rig.Output { return a.chrome.Run(a.T, a.argv(args)...) }

func (a *agent) ok(args ...string) string {
	a.Helper()
	return a.chrome.OK(a.T, a.argv(args)...)
}

// is checks the whole output of a command.
func (a *agent) is(want string, args ...string) {
	a.Helper()
	if got := a.ok(args...); got != want {
		a.Errorf("%q printed:\n%s\nwant:\n%s", args, got, want)
	}
}

// says checks a part of the output, and returns all of it.
func (a *agent) says(part string, args ...string) string {
	a.Helper()
	out := a.ok(args...)
	rig.Contains(a.T, out, part)
	return out
}

// logged checks all that the page has logged.
func (a *agent) logged(want string) {
	a.Helper()
	a.is(strings.TrimSpace("log: "+want), "get", "title")
}

// fails checks the envelope of a command that must fail, and returns its message.
func (a *agent) fails(code, words string, args ...string) string {
	a.Helper()
	out := a.run(append([]string{"--json"}, args...)...)
	var envelope struct {
		Success     bool
		Error, Code string
	}
	err := json.Unmarshal([]byte(out.Stdout), &envelope)
	if err != nil || out.Status != 1 || envelope.Success || envelope.Code != code || !strings.Contains(envelope.Error, words) {
		a.Errorf("%q gave %s%s\nwant %s with %q", args, out.Stdout, out.Stderr, code, words)
	}
	return envelope.Error
}

var refPattern = regexp.MustCompile(`ref=(e\d+)`)

// ref returns the ref on the first line of text that holds all the parts.
func (a *agent) ref(text string, parts ...string) string {
	a.Helper()
	for line := range strings.Lines(text) {
		lacks := func(part string) bool { return !strings.Contains(line, part) }
		if match := refPattern.FindStringSubmatch(line); match != nil && !slices.ContainsFunc(parts, lacks) {
			return "@" + match[1]
		}
	}
	a.Fatalf("no ref for %q in:\n%s", parts, text)
	return ""
}
