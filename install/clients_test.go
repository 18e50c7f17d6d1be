//go:build linux

package install

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestClientsGetAnEntryAndSkillsAndLoseNothing(t *testing.T) {
	user, dir := scratchUser(t, ".cursor/skills/web-research/SKILL.md", ".config/Code/User/settings.json")
	const theirs = "{\r\n  // mine\r\n  \"servers\": {\r\n    \"other\": {\"command\": \"x\"}\r\n  },\r\n  \"inputs\": [],\r\n}\r\n"
	code, linked := filepath.Join(user, ".config/Code/User/mcp.json"), filepath.Join(user, "dotfiles/mcp.json")
	put(t, linked, theirs)
	if err := os.Symlink(linked, code); err != nil {
		t.Fatal(err)
	}
	put(t, filepath.Join(user, ".gemini/settings.json"), `{"theme": `)
	var offered []string
	for _, client := range UnregisteredClients() {
		offered = append(offered, client.Name)
	}
	if !slices.Equal(offered, []string{"cursor", "gemini", "vscode"}) {
		t.Errorf("offered %q", offered)
	}

	report := mustInstall(t, Options{Home: dir, NoPi: true, Clients: []string{"VS Code", "cursor", "gemini-cli", "codex"}})
	if warnings := strings.Join(report.Warnings, "\n"); !slices.Equal(report.Failed, []string{"codex", "gemini"}) ||
		!strings.Contains(warnings, "codex is not on PATH") || !strings.Contains(warnings, "settings.json cannot be read") || !strings.Contains(warnings, "is not tabwire's") {
		t.Errorf("failed: %q; warnings: %s", report.Failed, warnings)
	}
	checks := DiagnoseClients(dir)
	if len(checks) != 2 || checks[0].Verdict != OK || checks[1].Detail != "Starts "+dir.Binary() || !exists(filepath.Join(user, ".copilot/skills/browser-automation/SKILL.md")) {
		t.Errorf("doctor says %+v", checks)
	}

	Uninstall(t.Context(), dir, false, noHosts)
	left, _ := os.ReadFile(linked)
	own, _ := os.ReadFile(filepath.Join(user, ".cursor/skills/web-research/SKILL.md"))
	if _, err := os.Readlink(code); err != nil || strings.Join(strings.Fields(string(left)), "") != strings.Join(strings.Fields(theirs), "") || string(own) != "theirs" || exists(filepath.Join(user, ".copilot")) {
		t.Errorf("left %q and the skill %q; the link: %v", left, own, err)
	}
}

func TestAClientsOwnCommandIsUsedAndChecked(t *testing.T) {
	user, dir := scratchUser(t)
	script := filepath.Join(user, "bin/codex")
	put(t, script, "#!/bin/sh\necho \"$@\" >>"+user+"/said\n")
	if err := os.Chmod(script, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(script))
	if report := mustInstall(t, Options{Home: dir, NoPi: true, Clients: []string{"codex"}}); len(report.Failed) != 1 {
		t.Errorf("a command that did nothing counted: %+v", report)
	}
	if said, _ := os.ReadFile(filepath.Join(user, "said")); string(said) != "mcp add tabwire -- "+dir.Binary()+" mcp\n" {
		t.Errorf("it was given %q", said)
	}

	put(t, filepath.Join(user, ".codex/config.toml"), "[mcp_servers.tabwire]\ncommand = '/gone/tabwire'\n")
	if checks := DiagnoseClients(dir); len(checks) != 1 || checks[0].Verdict != Fail {
		t.Errorf("doctor says %+v", checks)
	}
	if removal := Uninstall(t.Context(), dir, false, noHosts); len(removal.Kept) != 1 {
		t.Errorf("the user's own entry was not kept: %+v", removal)
	}
	if _, err := Install(t.Context(), Options{Home: dir, Clients: []string{"emacs"}}); err == nil || !strings.Contains(err.Error(), "claude, codex") {
		t.Errorf("an unknown client gave %v", err)
	}
}

func TestAnEntryThatStartsNothingIsNoRegistration(t *testing.T) {
	user, dir := scratchUser(t)
	const theirs = `{"mcpServers": {"tabwire": {"command": "/gone/tabwire"}}}`
	file := filepath.Join(user, ".cursor/mcp.json")
	put(t, file, theirs)
	report := mustInstall(t, Options{Home: dir, NoPi: true, Clients: []string{"cursor"}})
	if left, _ := os.ReadFile(file); len(report.Failed) != 1 || !strings.Contains(strings.Join(report.Warnings, " "), "/gone/tabwire") || string(left) != theirs {
		t.Errorf("report is %+v, and the file %s", report, left)
	}
	put(t, file, strings.Replace(theirs, "/gone", "${userHome}", 1))
	if report := mustInstall(t, Options{Home: dir, NoPi: true, Clients: []string{"cursor"}}); len(report.Failed) > 0 {
		t.Errorf("with a variable in the path, the report is %+v", report)
	}
}

func TestARemovalThatDidNothingIsNotListed(t *testing.T) {
	user, dir := scratchUser(t)
	for _, name := range []string{"claude", "pi"} {
		put(t, filepath.Join(user, "bin", name), "#!/bin/sh\n")
		if err := os.Chmod(filepath.Join(user, "bin", name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", filepath.Join(user, "bin"))
	mustInstall(t, Options{Home: dir})
	put(t, filepath.Join(user, ".claude.json"), `{"mcpServers": {"tabwire": {"command": `+strconv.Quote(dir.Binary())+`}}}`)
	put(t, piSettings(), `{"packages": [`+strconv.Quote(dir.Pi())+`]}`)
	removal := Uninstall(t.Context(), dir, false, noHosts)
	if len(removal.Warnings) != 2 || slices.ContainsFunc(removal.Removed, func(c Change) bool { return strings.HasPrefix(c.What, "Entry") }) {
		t.Errorf("removal is %+v", removal)
	}
}
