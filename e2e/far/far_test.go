// Package far tests agents that are on another machine than the browser.
package far

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"tabwire/bridge/home"
	"tabwire/e2e/rig"
	"tabwire/install"
)

func TestMain(m *testing.M) { rig.Main(m) }

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

// office is a site that a user has signed in to, with a search page and a form for files.
func office(t *testing.T, chrome *rig.Chrome) (site string, uploaded *atomic.Value) {
	uploaded = &atomic.Value{}
	site = chrome.Site(t, "office.test", rig.Paths{
		"/enter": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "Ada"})
			rig.Reply(http.StatusOK, "text/plain", "Welcome")(w, r)
		},
		"/me": func(w http.ResponseWriter, r *http.Request) {
			rig.Reply(http.StatusOK, "text/plain", "Cookies: "+r.Header.Get("Cookie"))(w, r)
		},
		"/form": rig.HTML(`<title>Form</title><form method=post action=/take enctype=multipart/form-data><input type=file name=f id=f><button>Send</button></form>
			<a href=/fees.txt download>Fees</a>`),
		"/fees.txt": rig.Reply(http.StatusOK, "text/plain", "forty crowns"),
		"/take": func(w http.ResponseWriter, r *http.Request) {
			if file, _, err := r.FormFile("f"); err == nil {
				content, _ := io.ReadAll(file)
				uploaded.Store(string(content))
			}
			rig.HTML("<title>Taken</title>Taken")(w, r)
		},
	})
	engine := chrome.Site(t, "engine.test", rig.HTML(`<main><h3><a href="https://tides.example/tables">Tide tables for the whole coast</a></h3><p>High and low water.</p>
		<h3><a href="https://harbour.example/tides">Tides in the harbour today</a></h3><p>Times.</p><h3><a href="https://moon.example/tide">Why there is a tide</a></h3></main>`))
	if err := home.WriteJSON(filepath.Join(chrome.Home, "config.json"), map[string]any{"version": 1, "search": map[string]any{"template": engine + "/?q={searchTerms}"}}); err != nil {
		t.Fatal(err)
	}
	chrome.SetMode(t, "open")
	chrome.Read(t, site+"/enter")
	return site, uploaded
}

// doTheJob searches, reads, uploads and saves through a link. run gives what a command printed on the far side.
func doTheJob(t *testing.T, chrome *rig.Chrome, far *rig.CLI, run func(args ...string) string) {
	site, uploaded := office(t, chrome)
	rig.Contains(t, run("search", "tide tables", "--engine", "custom"), "https://tides.example/tables")
	rig.Contains(t, run("read", site+"/me"), "user=Ada")

	large := strings.Repeat("from afar\n", 200_000)
	write(t, filepath.Join(far.Dir, "notes.txt"), large)
	write(t, filepath.Join(chrome.Dir, "notes.txt"), "the browser's machine")
	run("browser", "open", site+"/form")
	run("browser", "screenshot", "shot.png")
	run("browser", "click", "Fees")
	run("browser", "wait", "--download")
	run("browser", "upload", "#f", "notes.txt")
	run("browser", "click", "Send")
	shot, _ := os.ReadFile(filepath.Join(far.Dir, "shot.png"))
	fees, _ := os.ReadFile(filepath.Join(far.Dir, "fees.txt"))
	if _, err := os.Stat(filepath.Join(chrome.Dir, "shot.png")); err == nil || http.DetectContentType(shot) != "image/png" || string(fees) != "forty crowns" || uploaded.Load() != large {
		t.Errorf("the far side has a screenshot of %d bytes and the download %q; the site got %.20q", len(shot), fees, uploaded.Load())
	}
	rig.Contains(t, chrome.OK(t, "log"), "Remote (devbox): ")
}

func TestAFarAgentWorksWithItsOwnFilesAndTheUsersLogins(t *testing.T) {
	t.Parallel()
	chrome, far := rig.Own(t, rig.Options{}), rig.OtherHome(t)
	rig.Forward(t, chrome.CLI, far, rig.Hop(t, far)...)
	doTheJob(t, chrome, far, func(args ...string) string { return far.OK(t, args...) })
	rig.Contains(t, far.OK(t, "doctor"), "Link")

	mcp := far.Command(t.Context(), "mcp")
	input, _ := mcp.StdinPipe()
	output, _ := mcp.StdoutPipe()
	if err := mcp.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(input, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"probe","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"visit_page","arguments":{"url":"https://office.test/me"}}}`)
	var said []byte
	for piece := make([]byte, 4096); !bytes.Contains(said, []byte(`"id":2`)) || !bytes.HasSuffix(said, []byte("\n")); {
		n, err := output.Read(piece)
		if said = append(said, piece[:n]...); err != nil {
			break
		}
	}
	input.Close()
	_ = mcp.Wait()
	rig.Contains(t, string(said), "user=Ada")
}

func TestAFarAgentGetsNothingOfTheBrowsersMachine(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	local := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reached.Add(1)
		rig.Reply(http.StatusOK, "text/plain", "local")(w, r)
	}))
	chrome, far := rig.Own(t, rig.Options{}), rig.OtherHome(t)
	chrome.SetMode(t, "open")
	rig.Forward(t, chrome.CLI, far, rig.Hop(t, far)...)
	far.Fails(t, "needs_approval", "the browser's machine", "read", local)
	far.Fails(t, "needs_approval", "the browser's machine", "read", local, "--render", "--session", "default")
	rig.Contains(t, far.Run(t, "browser", "open", local).Stderr, "the browser's machine")
	for _, flag := range []string{"--fresh", "--session-name=x", "--user-agent=x"} {
		rig.Contains(t, far.Run(t, "browser", "open", flag).Stderr, "another machine")
	}
	far.With("TABWIRE_SUMMARY_BASE_URL="+local, "TABWIRE_SUMMARY_MODEL=m").Fails(t, "unsupported", "summary.baseUrl", "read", local, "--summary")
	far.Fails(t, "denied", "run stop there", "stop")

	// A project's settings at the same path on the browser's machine would have cut this short.
	write(t, filepath.Join(far.Dir, ".tabwire.json"), `{"read": {"maxChars": 5}}`)
	write(t, filepath.Join(far.Dir, "own.txt"), "the whole of it")
	rig.Contains(t, far.Read(t, "own.txt").Markdown, "the whole of it")

	plain, farFromPlain := rig.WithoutBrowser(t), rig.OtherHome(t)
	rig.Forward(t, plain, farFromPlain, rig.Hop(t, farFromPlain)...)
	farFromPlain.Fails(t, "denied", "the browser's machine", "read", local)
	if reached.Load() != 0 {
		t.Errorf("the local server got %d requests", reached.Load())
	}
	chrome.Grant(t, "read", strings.Replace(local, "http://127.0.0.1", "localhost", 1))
	rig.Contains(t, far.Read(t, local).Markdown, "local")
}

func TestTwoMachinesOfOneNameShareNoTab(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{})
	chrome.SetMode(t, "open")
	site := chrome.Site(t, "desk.test", rig.Paths{"/first": rig.HTML("<title>first</title>One"), "/second": rig.HTML("<title>second</title>Two")})
	machines := map[string]*rig.CLI{"first": rig.OtherHome(t), "second": rig.OtherHome(t)}
	for page, far := range machines {
		rig.Forward(t, chrome.CLI, far, rig.Hop(t, far)...)
		far.OK(t, "browser", "--session", "same", "open", site+"/"+page)
	}
	for page, far := range machines {
		rig.Contains(t, far.OK(t, "browser", "--session", "same", "get", "url"), site+"/"+page)
	}
}

func TestADroppedLinkRepeatsNoWriteAndComesBack(t *testing.T) {
	t.Parallel()
	chrome, far := rig.Own(t, rig.Options{}), rig.OtherHome(t)
	chrome.SetMode(t, "open")
	var orders atomic.Int32
	site := chrome.Site(t, "shop.test", rig.Paths{
		"/": rig.HTML(`<title>Shop</title><form method=post action=/order><button>Order</button></form>`),
		"/order": func(w http.ResponseWriter, r *http.Request) {
			orders.Add(1)
			if relay, listens := rig.RelayOf(far); listens {
				_ = syscall.Kill(relay.PID, syscall.SIGKILL)
			}
			rig.HTML("<title>Thanks</title>")(w, r)
		},
	})
	stop := rig.Forward(t, chrome.CLI, far, rig.Hop(t, far)...)
	far.OK(t, "browser", "open", site)
	rig.Contains(t, far.Run(t, "browser", "click", "Order", "--json").Stdout, "may or may not have happened")
	rig.Eventually(t, "the link is back, with the same tab", func() bool { return strings.Contains(far.Run(t, "browser", "get", "title").Stdout, "Thanks") })
	if orders.Load() != 1 {
		t.Errorf("%d orders", orders.Load())
	}

	stop()
	rig.Eventually(t, "the relay has gone", func() bool { _, listens := rig.RelayOf(far); return !listens })
	far.Fails(t, "no_browser", "link to the browser's machine", "read", site)
	far.OK(t, "stop")
	rig.Contains(t, far.OK(t, "up", "--json"), `"kind":"none"`)
	rig.Contains(t, chrome.Run(t, "forward", "--", "false").Stderr, "Install tabwire there")
}

func TestUnderWSLTheProgramInWindowsIsFoundWithNoCommand(t *testing.T) {
	t.Parallel()
	chrome, far := rig.Own(t, rig.Options{}), rig.OtherHome(t)
	site, _ := office(t, chrome)
	apps, bin := filepath.Join(far.Dir, "Users/A B/AppData/Local/Microsoft/WindowsApps"), filepath.Join(far.Dir, "Users/A B/.tabwire/bin")
	if err := exec.Command("mkdir", "-p", apps, bin).Run(); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(bin, "tabwire.exe"), fmt.Sprintf("#!/bin/sh\nTABWIRE_HOME=%s exec %s \"$@\"\n", install.ShellWord(chrome.Home), install.ShellWord(rig.Binary())))
	t.Cleanup(func() {
		if relay, listens := rig.RelayOf(far); listens {
			_ = syscall.Kill(relay.PID, syscall.SIGINT)
		}
	})
	rig.Contains(t, far.With("WSL_DISTRO_NAME=Debian", "PATH="+apps).Read(t, site+"/me").Markdown, "user=Ada")
	rig.Contains(t, chrome.OK(t, "log"), "Remote (Debian): ")
}
