package pi

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"tabwire/e2e/rig"
)

var styling = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// terminal is Pi as its user has it.
type terminal struct {
	t    *testing.T
	keys *os.File
	log  string
}

func (i *installation) inTerminal(t *testing.T, args ...string) terminal {
	t.Helper()
	process := i.command(t, args...)
	process.Env = append(process.Env, "TERM=xterm-256color")
	keys, err := pty.StartWithSize(process, &pty.Winsize{Rows: 50, Cols: 120})
	if err != nil {
		t.Fatal(err)
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "terminal"))
	if err != nil {
		t.Fatal(err)
	}
	go io.Copy(log, keys) //nolint:errcheck // it ends when the terminal closes
	t.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
		keys.Close()
		log.Close()
	})
	return terminal{t, keys, log.Name()}
}

func (m terminal) screen() string {
	drawn, _ := os.ReadFile(m.log)
	return styling.ReplaceAllString(string(drawn), "")
}

func (m terminal) shows(pattern string) {
	m.t.Helper()
	rig.Eventually(m.t, "the terminal shows "+pattern, func() bool { return regexp.MustCompile(pattern).MatchString(m.screen()) })
}

func (m terminal) types(keys string) {
	m.t.Helper()
	if _, err := m.keys.WriteString(keys); err != nil {
		m.t.Fatal(err)
	}
}

func TestResultsAreOneLineUntilExpanded(t *testing.T) {
	t.Parallel()
	pi := install(t, rig.WithoutBrowser(t))
	site := rig.Loopback(t, rig.Paths{"/survey": survey(20)})
	pi.model.willCall(
		call{"visit_page", map[string]any{"url": site + "/survey", "summary": true}},
		call{"visit_page", map[string]any{"url": site + "/gone", "find": "\x1b]0;retitled\a" + strings.Repeat("鷺", 200)}},
	)
	terminal := pi.inTerminal(t, "go")

	terminal.shows(`→ [\d,]+→\d+ chars · openai-style/main · [\d.]+s · 127\.0\.0\.1:\d+ · HTTP 200`)
	terminal.shows(`✗ .*404`)
	terminal.shows(`🌐 ● .* · openai-style/main`)
	rig.Lacks(t, terminal.screen(), "Digest:", "\x1b]0;retitled")
	const controlO = "\x0f"
	terminal.types(controlO)
	terminal.shows(`Digest: fact-0`)
}
