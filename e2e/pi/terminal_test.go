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

func TestResultsAreOneLineUntilExpanded(t *testing.T) {
	t.Parallel()
	pi := install(t, rig.WithoutBrowser(t))
	site := rig.Loopback(t, rig.Paths{"/survey": survey(20)})
	pi.model.willCall(
		call{"visit_page", map[string]any{"url": site + "/survey", "summary": true}},
		call{"visit_page", map[string]any{"url": site + "/gone", "find": "\x1b]0;retitled\a" + strings.Repeat("鷺", 200)}},
	)
	process := pi.command(t, "go")
	process.Env = append(process.Env, "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(process, &pty.Winsize{Rows: 50, Cols: 120})
	if err != nil {
		t.Fatal(err)
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "terminal"))
	if err != nil {
		t.Fatal(err)
	}
	go io.Copy(log, terminal) //nolint:errcheck // it ends when the terminal closes
	screen := func() string {
		drawn, _ := os.ReadFile(log.Name())
		return styling.ReplaceAllString(string(drawn), "")
	}
	t.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
		terminal.Close()
		log.Close()
	})
	shows := func(pattern string) {
		t.Helper()
		rig.Eventually(t, "the terminal shows "+pattern, func() bool { return regexp.MustCompile(pattern).MatchString(screen()) })
	}

	shows(`→ [\d,]+→\d+ chars · openai-style/main · [\d.]+s · 127\.0\.0\.1:\d+ · HTTP 200`)
	shows(`✗ .*404`)
	shows(`🌐 ● .* · openai-style/main`)
	rig.Lacks(t, screen(), "Digest:", "\x1b]0;retitled")
	const controlO = "\x0f"
	if _, err := terminal.WriteString(controlO); err != nil {
		t.Fatal(err)
	}
	shows(`Digest: fact-0`)
}
