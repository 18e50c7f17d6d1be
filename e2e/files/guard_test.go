package files

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/e2e/rig"
)

// overMCP is an agent with a home folder of its own, in which "app" is its workspace.
type overMCP struct {
	*agent
	session *sdk.ClientSession
}

// startMCP gives the workspace as a root, in that version of MCP, or else as the working folder.
//
//nolint:staticcheck // MCP has deprecated roots, but clients still give them
func startMCP(t *testing.T, chrome *rig.Chrome, cli *rig.CLI, rootsVersion string) *overMCP {
	user := t.TempDir()
	cli = cli.With("HOME="+user, "TABWIRE_SESSION="+t.Name())
	cli.Dir = user
	m := &overMCP{agent: &agent{&rig.Operator{T: t, CLI: cli}, chrome}}
	m.write("app/notes.html", []byte("<p>Notes on herons."))
	m.write("diary.txt", []byte("Dear diary"))
	client, server := sdk.NewClient(&sdk.Implementation{Name: "Editor"}, nil), cli.Command(context.Background(), "mcp")
	if rootsVersion != "" {
		client.AddRoots(&sdk.Root{URI: "file://" + m.path("app")})
	} else {
		server.Dir = m.path("app")
	}
	var err error
	m.session, err = client.Connect(t.Context(), &sdk.CommandTransport{Command: server}, &sdk.ClientSessionOptions{ProtocolVersion: rootsVersion})
	m.must(err)
	t.Cleanup(func() { m.session.Close() })
	return m
}

func (m *overMCP) call(tool string, arguments map[string]any) string {
	ctx, cancel := context.WithTimeout(m.Context(), rig.Patience)
	defer cancel()
	result, err := m.session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*sdk.TextContent).Text
}

func (m *overMCP) visit(path string) string { return m.call("visit_page", map[string]any{"url": path}) }

func (m *overMCP) browse(args ...string) string {
	return m.call("agent_browser", map[string]any{"args": args})
}

// asks runs a call that must wait for the user, who sees the words and presses the button.
func (m *overMCP) asks(call func() string, button string, words ...string) string {
	m.Helper()
	result := make(chan string, 1)
	go func() { result <- call() }()
	popup := m.chrome.Popup(m.T)
	defer popup.Close()
	popup.Shows(words...)
	rig.Lacks(m.T, popup.Text(), "Always")
	popup.Press(button)
	return <-result
}

func (m *overMCP) holds(name, want string) {
	m.Helper()
	if got := string(m.read(name)); got != want {
		m.Errorf("%s holds %.40q, want %q", name, got, want)
	}
}

func TestAToolCallLosesNoFile(t *testing.T) {
	t.Parallel()
	chrome := rig.Shared(t)
	m := startMCP(t, chrome, chrome.CLI, "")
	m.browse("open", rig.Loopback(t, page("<p>A page")))
	m.write("app/thesis.pdf", []byte("years of work"))
	rig.Contains(t, m.browse("pdf", "thesis.pdf"), "(bad_input)", "--overwrite")
	rig.Contains(t, m.browse("screenshot", "thesis.docx", "--overwrite"), "(bad_input)", "End the name in .png")
	rig.Contains(t, m.browse("network", "har", "stop", "thesis.pdf", "--overwrite"), "End the name in .har")
	m.holds("app/thesis.pdf", "years of work")
	rig.Contains(t, m.browse("batch", "--overwrite", "pdf thesis.pdf"), "✓ PDF saved", "It replaced")

	rig.Lacks(t, m.browse("screenshot", ".dogfood/shot.png"), "replaced", "failed")
	rig.Contains(t, m.browse("screenshot", ".dogfood/shot.png", "--json"), `"replaced":true`)
	m.write("app/.dogfood/shot.png", []byte("retouched"))
	rig.Contains(t, m.browse("screenshot", ".dogfood/shot.png"), "--overwrite")
	m.holds("app/.dogfood/shot.png", "retouched")
	rig.Contains(t, m.CLI.OK(t, "browser", "screenshot", "app/.dogfood/shot.png"), "It replaced")
}

func TestGuardedFilesWaitForTheUser(t *testing.T) {
	chrome := rig.Shared(t)
	m := startMCP(t, chrome, chrome.CLI, "2026-07-28")
	m.write(".bashrc", []byte("alias l=ls"))
	m.write("app/.env", []byte("A=1"))
	m.must(os.Symlink(m.path("diary.txt"), m.path("app/link.txt")))
	rig.Contains(t, m.visit("notes.html"), "Notes on herons.")
	read := func() string { return m.visit("link.txt") }
	rig.Contains(t, m.asks(read, "Allow this time", "wants to read a file on this computer", m.path("diary.txt")), "Dear diary")

	m.browse("open", rig.Loopback(t, rig.Paths{
		"/file": attachment("f.txt", []byte("from the site")),
		"/":     page(`<a href=/file>Get</a><input type=file onchange="document.title = files[0].name">`),
	}))
	m.browse("click", "Get")
	rig.Contains(t, m.browse("wait", "--download", "~/.bashrc"), "(bad_input)")
	replace := func() string { return m.browse("wait", "--download", "~/.bashrc", "--overwrite") }
	rig.Contains(t, m.asks(replace, "No", "wants to replace a file", m.path(".bashrc"), "will be lost"), "(denied)")
	m.holds(".bashrc", "alias l=ls")
	save := func() string { return m.browse("wait", "--download", "~/Papers/") }
	rig.Contains(t, m.asks(save, "Allow this time", "wants to save a file", m.path("Papers")), "✓ Download saved")
	m.holds("Papers/f.txt", "from the site")

	m.write("before.txt", []byte("- button \"Gone\"\r\n"))
	diff := func() string { return m.browse("diff", "snapshot", "--baseline", "~/before.txt") }
	rig.Contains(t, m.asks(diff, "Allow this time", "wants to read a file", m.path("before.txt")), `-- button "Gone"`)

	// An upload to loopback is free, but not of such a file.
	rig.Contains(t, m.browse("upload", "input", "notes.html"), "✓ Attached")
	upload := func() string { return m.browse("upload", "input", ".env") }
	rig.Contains(t, m.asks(upload, "Allow this time", "wants to upload a file", m.path("app/.env")), "✓ Attached .env")
	rig.Contains(t, m.asks(upload, "No", "wants to upload a file"), "(denied)")

	rig.Eventually(t, "the log tells of each file", func() bool {
		log := strings.Join(strings.Fields(m.CLI.OK(t, "log", "--session", t.Name(), "--json")), "")
		for _, line := range [][3]string{
			{"app/notes.html", "readfile", "allowed"}, {"diary.txt", "readfile", "granted"}, {".bashrc", "replacefile", "denied"},
			{"Papers/f.txt", "savefile", "allowed"}, {"app/.env", "uploadfile", "granted"},
		} {
			if !strings.Contains(log, m.path(line[0])+`","operation":"`+line[1]+`","decision":"`+line[2]) {
				return false
			}
		}
		return true
	})
}

func TestWithNoBrowserGuardedFilesAreRefused(t *testing.T) {
	t.Parallel()
	cli := rig.WithoutBrowser(t)
	m := startMCP(t, nil, cli, "2025-06-18")
	m.write(".ssh/id_ed25519", []byte("made up"))
	m.write("app/deploy", []byte("-----BEGIN OPENSSH PRIVATE KEY-----\nmade up\n"))
	m.write(filepath.Join("app", ".env"), []byte("A=1"))
	m.CLI.OK(t, "config", "set", "read.timeoutMs", "60000")
	for path, why := range map[string]string{
		"~/.ssh/id_ed25519": "outside", "../diary.txt": "outside", "file://" + m.path("diary.txt"): "outside",
		"deploy": "a key file", ".env": "a dot-file", filepath.Join(cli.Home, "config.json"): "tabwire's own folder",
	} {
		rig.Contains(t, m.visit(path), "(denied)", why, "no browser to ask in", "command line")
		rig.Contains(t, m.browse("read", path), "(denied)")
	}
	rig.Contains(t, m.visit("notes.html"), "Notes on herons.")
	rig.Contains(t, m.CLI.OK(t, "read", "diary.txt"), "Dear diary")
	rig.Contains(t, m.CLI.OK(t, "log", "--json"), m.path(".ssh/id_ed25519"), `"denied"`)

	m.write("app/long.txt", []byte(strings.Repeat("A line of a long file.\n", 2000)))
	_, spill, _ := strings.Cut(m.browse("read", "long.txt"), "Full output path: ")
	spill = strings.TrimSuffix(spill, "]")
	rig.Contains(t, m.visit(spill), "A line of a long file.")
	m.session.Close()
	if _, err := os.Stat(spill); !os.IsNotExist(err) {
		t.Errorf("%s outlasted its session: %v", spill, err)
	}
}
