//go:build linux

package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/fault"
)

// scratchUser gives the test an empty home folder and no programs.
func scratchUser(t *testing.T) string {
	user := t.TempDir()
	t.Setenv("HOME", user)
	for _, name := range []string{home.Variable, "PATH", "XDG_CONFIG_HOME", "PI_CODING_AGENT_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	return user
}

func run(t *testing.T, args ...string) (string, error) {
	var said bytes.Buffer
	err := (&app{stdout: &said, stderr: &said}).run(t.Context(), args)
	return said.String(), err
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestStopDoesNotTakeOneSessionForAll(t *testing.T) {
	scratchUser(t)
	if said, err := run(t, "stop", "--session", "mine"); !fault.Is(err, fault.BadInput) {
		t.Errorf("got %q, %v", said, err)
	}
}

func TestAnUninstallThatLeavesAnEntryFails(t *testing.T) {
	user := scratchUser(t)
	binary := home.Dir(filepath.Join(user, ".tabwire")).Binary()
	put(t, filepath.Join(user, ".claude.json"), `{"mcpServers": {"tabwire": {"command": `+strconv.Quote(binary)+`}}}`)
	if said, err := run(t, "uninstall", "--json"); err == nil || !strings.Contains(said, `"ok":false`) {
		t.Errorf("got %q, %v", said, err)
	}
	if said, err := run(t, "uninstall"); err == nil || strings.Contains(said, "Found nothing") {
		t.Errorf("got %q, %v", said, err)
	}
}
