// Package develop tests what an agent uses on the app that it is writing.
package develop

import (
	"net/http"
	"testing"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// agent is one agent session in the package's browser, in a folder of its own.
type agent struct {
	*rig.Operator
	chrome *rig.Chrome
}

func newAgent(t *testing.T) *agent {
	chrome := rig.Shared(t)
	cli := chrome.With("TABWIRE_SESSION=" + t.Name())
	cli.Dir = t.TempDir()
	return &agent{rig.NewOperator(t, cli), chrome}
}

func onPage(t *testing.T, html string) *agent {
	t.Helper()
	return onSite(t, rig.Paths{"/": page(html)})
}

func onSite(t *testing.T, site rig.Paths) *agent {
	t.Helper()
	a := newAgent(t)
	a.OK("open", rig.Loopback(t, site))
	return a
}

// page has an icon, so that the browser adds no request and no complaint of its own.
func page(html string) http.HandlerFunc {
	return rig.HTML(`<!doctype html><title>Page</title><link rel=icon href="data:,">` + html)
}
