package pi

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestPiKeepsToItsWorkspace(t *testing.T) {
	chrome, user := rig.Shared(t), t.TempDir()
	cli := chrome.With("HOME=" + user)
	cli.Dir = filepath.Join(user, "app")
	in := func(name string) string { return filepath.Join(cli.Dir, name) }
	long := "<p>" + strings.Repeat("<!-- more than one piece -->", 20_000) + "Notes on herons."
	for _, err := range []error{
		os.Mkdir(cli.Dir, 0o700), os.WriteFile(in("notes.html"), []byte(long), 0o600), os.WriteFile(in("mine.png"), []byte("mine"), 0o640),
		os.WriteFile(in("../diary.txt"), []byte("Dear diary"), 0o600), os.Symlink("../elsewhere/new.pdf", in("link.pdf")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	pi := install(t, cli).start(t)
	answered := func(what call, button string, words ...string) string {
		t.Helper()
		pi.begin(what)
		popup := chrome.Popup(t)
		defer popup.Close()
		popup.Shows(words...)
		popup.Press(button)
		return pi.finish()[0].Result.text()
	}
	rig.Contains(t, pi.use("visit_page", map[string]any{"url": "notes.html"}).text(), "Notes on herons.")
	rig.Contains(t, answered(call{"visit_page", map[string]any{"url": "~/diary.txt"}}, "Allow this time", "read a file", in("../diary.txt")), "Dear diary")

	pi.use("agent_browser", line("open", rig.Loopback(t, rig.HTML(strings.Repeat("<p>A line of a long page.", 900)))))
	rig.Contains(t, answered(call{"agent_browser", line("pdf", "link.pdf")}, "No", "save a file", in("../elsewhere/new.pdf")), "(denied)")
	pi.use("agent_browser", line("screenshot", ".dogfood/shot.png"))
	rig.Contains(t, pi.use("agent_browser", line("screenshot", ".dogfood/shot.png")).text(), "It replaced")
	pi.fails("agent_browser", line("screenshot", "mine.png"), "--overwrite")
	pi.use("agent_browser", line("screenshot", "mine.png", "--overwrite"))
	content, _ := os.ReadFile(in("mine.png"))
	if info, err := os.Stat(in("mine.png")); err != nil || info.Mode().Perm() != 0o640 || !strings.HasPrefix(string(content), "\x89PNG") {
		t.Errorf("mine.png is %v and starts with %.8q: %v", info, content, err)
	}
	drafts, _ := filepath.Glob(in(".tabwire-*"))
	if _, err := os.Stat(in("../elsewhere")); err == nil || len(drafts) > 0 {
		t.Errorf("a refused folder was made, or drafts were left: %v", drafts)
	}

	spill, _ := pi.use("agent_browser", line("get", "text", "body")).Details["fullOutputPath"].(string)
	rig.Contains(t, pi.use("visit_page", map[string]any{"url": spill}).text(), "A line of a long page.")
	pi.quit()
	if _, err := os.Stat(spill); !os.IsNotExist(err) {
		t.Errorf("%s outlasted Pi: %v", spill, err)
	}
}

func TestPiOnAnotherMachine(t *testing.T) {
	chrome, far := rig.Shared(t), rig.OtherHome(t).With("PATH="+os.Getenv("PATH"), "HOME="+t.TempDir())
	rig.Forward(t, chrome.CLI, far, rig.Hop(t, far)...)
	site := chrome.Site(t, "far.test", article("From afar."))
	pi := install(t, far).start(t)
	rig.Contains(t, pi.use("visit_page", map[string]any{"url": site}).text(), "From afar.")
	pi.use("agent_browser", line("open", site))
	pi.use("agent_browser", line("screenshot", "far.png"))
	if _, err := os.Stat(filepath.Join(far.Dir, "far.png")); err != nil {
		t.Error(err)
	}
	rig.Contains(t, chrome.OK(t, "log"), "Remote (devbox): Pi")
}
