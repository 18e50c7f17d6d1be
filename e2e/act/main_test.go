package act

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// agent is one agent session at the command line.
type agent struct {
	*rig.Operator
	chrome  *rig.Chrome
	session string
}

func newAgent(t *testing.T, chrome *rig.Chrome, session string) *agent {
	return &agent{rig.NewOperator(t, chrome.CLI, "--session", session), chrome, session}
}

// onPage starts a session in the shared browser, on a page of its own.
func onPage(t *testing.T, html string) *agent {
	t.Helper()
	return onSite(t, rig.Paths{"/": page(html)})
}

func onSite(t *testing.T, site rig.Paths) *agent {
	t.Helper()
	a := newAgent(t, rig.Shared(t), t.Name())
	a.OK("open", rig.Loopback(t, site))
	return a
}

// page gives a fixture log(), which adds to its title.
func page(html string) http.HandlerFunc {
	return rig.HTML(`<!doctype html><title>log:</title><script>const log = text => { document.title += " " + text }</script>` + html)
}

// logged checks all that the page has logged.
func (a *agent) logged(want string) {
	a.Helper()
	a.Is(strings.TrimSpace("log: "+want), "get", "title")
}
