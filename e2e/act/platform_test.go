package act

import (
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// On Linux Blink binds none of these either, so only the commands that go with the keys can do them.
func TestMacShortcutsEdit(t *testing.T) {
	t.Parallel()
	a := newAgent(t, rig.Own(t, rig.Options{Flags: []string{"--user-agent=Mozilla/5.0 (Macintosh) HeadlessChrome/150"}}), "mac")
	a.OK("open", rig.Loopback(t, page(`<textarea id=a>one
two three</textarea>`)))
	a.OK("focus", "#a")
	for _, step := range [][2]string{
		{"Meta+ArrowDown Meta+Backspace 2", "one\n2"},
		{"Meta+ArrowLeft x Meta+ArrowRight y", "one\nx2y"},
		{"Meta+Shift+ArrowUp z", "z"},
		{"Meta+z Meta+Shift+z", "z"},
	} {
		for key := range strings.FieldsSeq(step[0]) {
			a.OK("press", key)
		}
		a.Is(step[1], "get", "value", "#a")
	}
}

func TestClosingDoesNotWaitForTabGroupsThatNeverAnswer(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{})
	chrome.InWorker(t, `void (chrome.tabGroups.update = () => new Promise(() => {}))`, nil)
	a := newAgent(t, chrome, "arc")
	a.OK("open", rig.Loopback(t, page("Open")))
	a.OK("close")
	if left := chrome.WebTabs(t); len(left) > 0 {
		t.Errorf("left open: %q", left)
	}
}
