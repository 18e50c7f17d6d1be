//go:build apps

// Package apps does real jobs in Gitea and JupyterLab, and asks each app whether the job was done.
package apps

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tabwire/e2e/rig"
)

var installed = flag.String("apps", "", "the conda environment that holds Gitea and JupyterLab")

func TestMain(m *testing.M) {
	defer stopServers()
	// The apps have process groups of their own, which Ctrl+C does not reach.
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-interrupted
		stopServers()
		os.Exit(1)
	}()
	rig.Main(m)
}

// agent is one agent session in the package's browser.
type agent struct{ *rig.Operator }

func newAgent(t *testing.T) agent {
	return agent{rig.NewOperator(t, rig.Shared(t).CLI, "--session", t.Name())}
}

// pipe runs a command that must succeed, with the text on its standard input.
func (a agent) pipe(text string, args ...string) string {
	a.Helper()
	ctx, cancel := context.WithTimeout(a.Context(), rig.Patience)
	defer cancel()
	command := a.CLI.Command(ctx, slices.Concat([]string{"browser", "--session", a.Name()}, args)...)
	command.Stdin = strings.NewReader(text)
	output, err := command.CombinedOutput()
	if err != nil {
		a.Fatalf("%q: %v\n%s", args, err, output)
	}
	return string(output)
}

// sameText names the first line in which two long texts differ.
func sameText(t *testing.T, what, got, want string) {
	t.Helper()
	if got == want {
		return
	}
	const end = "(the end)"
	gotLines, wantLines := append(strings.Split(got, "\n"), end), append(strings.Split(want, "\n"), end)
	at := 0
	for gotLines[at] == wantLines[at] {
		at++
	}
	t.Errorf("line %d of %s is %q, want %q", at+1, what, gotLines[at], wantLines[at])
}
