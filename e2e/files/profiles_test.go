package files

import (
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/e2e/rig"
)

// account is a site whose title is the name last given to /?as= in that profile.
func account(t *testing.T) string {
	return rig.Loopback(t, rig.Paths{"/file": attachment("f.txt", []byte("file")), "/": func(w http.ResponseWriter, r *http.Request) {
		name := r.FormValue("as")
		if cookie, err := r.Cookie(t.Name()); name == "" && err == nil {
			name = cookie.Value
		}
		http.SetCookie(w, &http.Cookie{Name: t.Name(), Value: name})
		rig.HTML(`<title>user:`+name+`</title><body style="background:#00f"><a href=/file>File</a>`)(w, r)
	}})
}

func managedHosts(t *testing.T, chrome *rig.Chrome) (managed []socket.Host) {
	hosts, err := socket.Discover(home.Dir(chrome.Home))
	if err != nil {
		t.Fatal(err)
	}
	for _, host := range hosts {
		if host.Managed != "" {
			managed = append(managed, host)
		}
	}
	return managed
}

func TestFreshMovesASessionToACleanBrowserUntilClose(t *testing.T) {
	t.Parallel()
	chrome, site := rig.Shared(t), account(t)
	a := newAgent(t, chrome, append(rig.VisionModel(t), "TABWIRE_EXECUTABLE="+chrome.ManagedProgram(t))...)
	a.OK("open", site+"/?as=ada")

	rig.Contains(t, a.tool("fresh", "open", site).Text, "user:\n")
	a.OK("open", site+"/?as=guest")
	rig.Contains(t, a.tool("fresh", "get", "title").Text, "user:guest")
	rig.Contains(t, a.CLI.OK(t, "call", "browse97_eval", `{"expression": "document.title"}`), "user:guest")
	a.Says("user:guest", "read", site, "--full")
	a.Says(a.path("f.txt")+" (4 bytes)", "download", "File", "f.txt")
	a.Says("of #00f", "screenshot", "--analyze")
	a.OK("record", "start", "first.gif")
	rig.Contains(t, a.tool("fresh", "open", site).Text, "Video saved to "+a.path("first.gif"))
	a.OK("record", "start", "second.gif")
	rig.Contains(t, a.OK("close"), "throw-away", "Video saved to "+a.path("second.gif"))
	left, _ := os.ReadDir(filepath.Join(chrome.Home, "fresh"))
	if hosts := managedHosts(t, chrome); len(left)+len(hosts) > 0 {
		t.Errorf("left behind: %v, %v", left, hosts)
	}
	a.Says("user:ada", "open", site)
}

func TestProfileMovesASessionAndItsEndClosesThoseTabs(t *testing.T) {
	chrome, site := rig.Shared(t), account(t)
	a := newAgent(t, chrome, append(rig.VisionModel(t), "TABWIRE_EXECUTABLE="+chrome.ManagedProgram(t))...)
	t.Cleanup(func() { a.CLI.With("TABWIRE_BROWSER=auto").OK(t, "stop", "--profile", "managed") })
	a.OK("open", site+"/?as=ada")
	a.CLI.Fails(t, "not_found", "Choose from: ", "call", "agent_browser", `{"args": ["--profile", "work", "get", "title"]}`)

	a.tool("fresh", "--profile", "managed", "open", site+"/?as=robot")
	a.Is("user:robot", "get", "title")
	rig.Contains(t, a.CLI.OK(t, "call", "browse97_eval", `{"expression": "document.title"}`), "user:robot")
	if shot := a.tool("auto", "screenshot", "m.png"); len(shot.Images) != 1 || shot.Details.SavedFilePath != a.path("m.png") {
		t.Errorf("got %+v", shot.Details)
	}
	rig.Contains(t, a.tool("auto", "--session", "side", "--profile", "Default", "open", site).Text, "user:ada")

	host := chrome.Hosts()[0].PID
	a.must(syscall.Kill(host, syscall.SIGKILL))
	rig.Eventually(t, "the host has restarted", func() bool {
		hosts := chrome.Hosts()
		return len(hosts) == 1 && hosts[0].PID != host
	})
	a.Is("user:robot", "get", "title")

	client, err := chrome.Connect(t.Name())
	a.must(err)
	defer client.Close()
	a.must(client.EndSession())
	rig.Contains(t, a.CLI.With("TABWIRE_BROWSER=auto").OK(t, "browser", "--profile", "managed", "tab"), "no tabs")
	a.Says("user:ada", "open", site)
}

func TestASessionWithNoBrowserCannotMoveToOne(t *testing.T) {
	t.Parallel()
	cli := rig.WithoutBrowser(t)
	for _, mode := range []string{"none", "ask"} {
		for _, arguments := range []string{`{"args": ["tab"], "sessionMode": "fresh"}`, `{"args": ["tab", "--profile", "managed"]}`} {
			cli.With("TABWIRE_BROWSER="+mode).Fails(t, "no_browser", "runs without a browser", "call", "agent_browser", arguments)
		}
		cli.With("TABWIRE_BROWSER="+mode).Fails(t, "no_browser", "runs without a browser",
			"call", "free_fetch_content", `{"url": "`+account(t)+`", "mode": "headless"}`)
	}
}
