package act

import (
	"os"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

func TestEachProjectAndAgentHasItsOwnSession(t *testing.T) {
	chrome := rig.Shared(t)
	root := t.TempDir()
	for _, folder := range []string{".git", "a/app/.git", "a/app/src", "b/app", "c"} {
		if err := os.MkdirAll(filepath.Join(root, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(filepath.Join(root, "a/app/src"), filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	in := func(folder string, env ...string) *rig.Operator {
		dir := filepath.Join(root, folder)
		cli := chrome.With(append(env, "HOME="+root, "PWD="+dir)...)
		cli.Dir = dir
		return rig.NewOperator(t, cli)
	}
	origin := rig.Loopback(t, page(`<button onclick="log('deleted')">Delete all</button>`))

	in("a/app").OK("open", origin+"/a")
	in("b/app").Fails("tab_gone", "No page is open", "click", "Delete all")
	in("a/app/src").Is(origin+"/a", "get", "url")
	in("link").Is(origin+"/a", "get", "url")
	// The repository in the home folder joins nothing.
	in("b/app").OK("open", origin+"/b")
	in("c").Fails("tab_gone", "No page is open", "click", "Delete all")

	for _, variable := range []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CURSOR_CONVERSATION_ID", "PI_SESSION_ID"} {
		if in("a/app", variable+"=one").OK("session") != in("c", variable+"=one").OK("session") {
			t.Errorf("an agent with %s changes its session with its folder", variable)
		}
		in("a/app", variable+"=one").Fails("tab_gone", "No page is open", "click", "Delete all")
	}
	in("c", "CLAUDE_CODE_SESSION_ID=one", "CODEX_THREAD_ID=first").OK("open", origin+"/c")
	in("c", "CLAUDE_CODE_SESSION_ID=one", "CODEX_THREAD_ID=second").Fails("tab_gone", "No page is open", "click", "Delete all")
	in("c", "PI_SESSION_ID=pi-1").Is("pi-1", "session")
	in("c", "PI_SESSION_ID=pi-1", "TABWIRE_SESSION=mine").Is("mine", "session")
}
