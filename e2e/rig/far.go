package rig

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/install"
)

// OtherHome is a command line that has no browser of its own, and could start none.
func OtherHome(t *testing.T) *CLI {
	return WithoutBrowser(t).With("TABWIRE_BROWSER=auto", "PATH=")
}

// RelayOf returns the socket that leads from a far home to the browser.
func RelayOf(cli *CLI) (socket.Host, bool) {
	hosts, _ := socket.Discover(home.Dir(cli.Home))
	for _, host := range hosts {
		if host.IsRelay() {
			return host, true
		}
	}
	return socket.Host{}, false
}

// Forward runs until the test ends or stop is called.
func Forward(t *testing.T, near, far *CLI, command ...string) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	process := near.Command(ctx, append([]string{"forward", "--program", Binary()}, command...)...)
	process.Cancel = func() error { return process.Process.Signal(os.Interrupt) }
	var said bytes.Buffer
	process.Stdout, process.Stderr = &said, &said
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		cancel()
		if _ = process.Wait(); t.Failed() {
			t.Log("forward said: " + said.String())
		}
	}
	t.Cleanup(stop)
	Eventually(t, "the relay listens", func() bool { _, listens := RelayOf(far); return listens })
	return stop
}

// Hop stands for ssh: it moves to the other home, and prints a login script's noise first.
func Hop(t *testing.T, far *CLI) []string {
	script := filepath.Join(far.Dir, "hop")
	if err := os.WriteFile(script, []byte(fmt.Sprintf("#!/bin/sh\nprintf 'Welcome'\nshift\nHOME=%s TABWIRE_HOME=%s exec \"$@\"\n", install.ShellWord(far.Dir), install.ShellWord(far.Home))), 0o700); err != nil {
		t.Fatal(err)
	}
	return []string{"--", script, "devbox"}
}
