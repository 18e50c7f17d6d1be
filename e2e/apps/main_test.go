//go:build apps

// Package apps does real jobs in Gitea and JupyterLab, and asks each app whether the job was done.
package apps

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

var installed = flag.String("apps", "", "the conda environment that holds Gitea and JupyterLab")

func TestMain(m *testing.M) {
	defer stopServers()
	rig.Main(m)
}

// agent is one agent session in the package's browser.
type agent struct{ *rig.Operator }

func newAgent(t *testing.T) agent {
	return agent{rig.NewOperator(t, rig.Shared(t).CLI, "--session", t.Name())}
}

var refPattern = regexp.MustCompile(`ref=(e\d+)`)

// ref returns the ref on the first line of text that holds all the parts.
func (a agent) ref(text string, parts ...string) string {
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
