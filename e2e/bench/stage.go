package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/e2e/rig"
)

const agentBrowserVersion, playwrightVersion = "0.41.2", "0.0.86"

// stage holds tabwire and its peers, each with a headless Chromium of its own, and the site that all of them visit.
type stage struct {
	site    *httptest.Server
	chrome  *rig.Chrome
	agent   *rig.Agent
	scratch string
	// chromium is a script that starts Chromium cut off from all but loopback.
	chromium         string
	agentBrowserPath string
	// playwright has its defaults. tuned does not wait for the page to settle, take a snapshot after each action or echo its code.
	playwright, tuned *mcp.ClientSession
	cleanups          []func()
}

// onStage turns a measure that needs the peers into one that starts and stops them.
func onStage(measure func(*stage) ([]row, error)) func() ([]row, error) {
	return func() ([]row, error) {
		s := &stage{}
		defer s.close()
		for _, start := range []func() error{s.startSite, s.startTabwire, s.writeChromiumScript, s.findAgentBrowser, s.startPlaywright} {
			if err := start(); err != nil {
				return nil, err
			}
		}
		return measure(s)
	}
}

func (s *stage) close() {
	for i := len(s.cleanups) - 1; i >= 0; i-- {
		s.cleanups[i]()
	}
}

func (s *stage) startSite() error {
	pages, err := sitePages()
	if err == nil {
		s.site = httptest.NewServer(pages)
		s.cleanups = append(s.cleanups, s.site.Close)
	}
	return err
}

func (s *stage) startTabwire() (err error) {
	if s.chrome, err = rig.Start(rig.Options{}); err != nil {
		return err
	}
	s.cleanups, s.scratch = append(s.cleanups, s.chrome.Close), s.chrome.Dir
	s.agent, err = s.chrome.Connect("default")
	return err
}

func (s *stage) writeChromiumScript() error {
	flags := "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run " +
		"'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'"
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	s.chromium = filepath.Join(s.scratch, "chromium.sh")
	return os.WriteFile(s.chromium, []byte("#!/bin/sh\nexec chromium "+flags+` "$@"`), 0o700)
}

func agentBrowserProgram() (string, error) {
	peer, err := installPeer("agent-browser", agentBrowserVersion)
	if err != nil {
		return "", err
	}
	program := filepath.Join(peer, "bin", "agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd", "x", 1))
	return program, os.Chmod(program, 0o755)
}

func (s *stage) findAgentBrowser() (err error) {
	if s.agentBrowserPath, err = agentBrowserProgram(); err == nil {
		s.cleanups = append(s.cleanups, func() { _, _ = s.agentBrowser("close") }) // it may never have started
	}
	return err
}

func (s *stage) peerCommand(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = s.scratch
	command.Env = s.chrome.With("AGENT_BROWSER_EXECUTABLE_PATH="+s.chromium, "AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_SOCKET_DIR="+s.scratch).Env
	return command
}

func (s *stage) agentBrowser(args ...string) (string, error) {
	return output(s.peerCommand(s.agentBrowserPath, args...))
}

// commandLine runs tabwire as agent-browser is run: one process for each command.
func (s *stage) commandLine(args ...string) (string, error) {
	return output(s.chrome.With("TABWIRE_SESSION=default").Command(context.Background(), args...))
}

func output(command *exec.Cmd) (string, error) {
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%q: %w\n%s%s", command.Args, err, out, exit.Stderr)
	}
	return string(out), err
}

func (s *stage) startPlaywright() error {
	peer, err := installPeer("@playwright/mcp", playwrightVersion)
	if err != nil {
		return err
	}
	args := []string{
		filepath.Join(peer, "cli.js"), "--headless", "--isolated", "--no-sandbox", "--executable-path", s.chromium,
		"--viewport-size", "1280x720", "--output-dir", filepath.Join(s.scratch, "playwright"),
	}
	if s.playwright, err = s.connectMCP("node", args...); err != nil {
		return err
	}
	s.tuned, err = s.connectMCP("node", append(args, "--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none")...)
	return err
}

func (s *stage) connectMCP(program string, args ...string) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: s.peerCommand(program, args...)}, nil)
	if err == nil {
		s.cleanups = append(s.cleanups, func() { session.Close() })
	}
	return session, err
}

func callMCP(session *mcp.ClientSession, tool string, arguments map[string]any) (string, error) {
	result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text.WriteString(part.Text)
		}
	}
	if result.IsError {
		err = fmt.Errorf("%s: %s", tool, &text)
	}
	return text.String(), err
}

// openEverywhere loads a page in every tool's browser.
func (s *stage) openEverywhere(path string) error {
	url := s.site.URL + path
	_, ours := s.agent.Browse("open", url)
	_, theirs := s.agentBrowser("open", url)
	_, plain := callMCP(s.playwright, "browser_navigate", map[string]any{"url": url})
	_, tuned := callMCP(s.tuned, "browser_navigate", map[string]any{"url": url})
	return errors.Join(ours, theirs, plain, tuned)
}
