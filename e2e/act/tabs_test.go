package act

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tabwire/e2e/rig"
)

func tabsAt(t *testing.T, chrome *rig.Chrome, origin string) []string {
	return slices.DeleteFunc(chrome.WebTabs(t), func(url string) bool { return !strings.HasPrefix(url, origin) })
}

func TestSessionsOwnTheirTabs(t *testing.T) {
	chrome := rig.Shared(t)
	origin := rig.Loopback(t, page(`<input>`))
	ann, bob := newAgent(t, chrome, "ann"), newAgent(t, chrome, "bob")
	bob.Fails("tab_gone", "No page is open", "snapshot")
	ann.OK("open", origin+"/a")
	bob.OK("open", origin+"/b")

	var typing sync.WaitGroup
	for _, word := range []string{"xxxxx", "yyyyy"} {
		typing.Go(func() { ann.Try("type", "input", word) })
	}
	bob.OK("type", "input", "zz")
	typing.Wait()
	if got := ann.OK("get", "value", "input"); got != "xxxxxyyyyy" && got != "yyyyyxxxxx" {
		t.Errorf("two steps in one tab ran into each other: %q", got)
	}

	first := ann.Ref(ann.OK("snapshot", "-i"), "textbox")
	ann.OK("tab", "new", "--label", "docs", origin+"/docs")
	ann.Is(fmt.Sprintf("[t1] log: - %s/a\n→ [t2] (docs) log: - %[1]s/docs", origin), "tab")
	ann.Fails("stale_ref", "belongs to tab t1", "click", first)
	var groups []int
	chrome.InWorker(t, fmt.Sprintf(`chrome.tabs.query({}).then(tabs => ["a", "docs", "b"].map(path => tabs.find(tab => tab.url == "%s/" + path).groupId))`, origin), &groups)
	if groups[0] < 0 || groups[0] != groups[1] || groups[0] == groups[2] {
		t.Errorf("want one group for each session, got %v", groups)
	}

	chrome.InWorker(t, fmt.Sprintf(`chrome.tabs.query({}).then(tabs => chrome.tabs.remove(tabs.find(tab => tab.url == "%s/docs").id))`, origin), nil)
	ann.Fails("tab_gone", "t2 was closed", "fill", "input", "lost")
	ann.OK("tab", "t1")
	ann.OK("tab", "keep")
	ann.OK("close")
	bob.OK("close")
	rig.Eventually(t, "only the kept tab is left", func() bool { return slices.Equal(tabsAt(t, chrome, origin), []string{origin + "/a"}) })

	// The kept tab is now the user's.
	id := regexp.MustCompile(`\[(u\d+)\] log: - ` + regexp.QuoteMeta(origin)).FindStringSubmatch(bob.OK("tab", "list", "--all"))[1]
	bob.OK("tab", id)
	ann.Fails("denied", "another agent session", "tab", id)
	bob.OK("fill", "input", "mine")
	bob.Says("stays open", "tab", "close")
	if len(tabsAt(t, chrome, origin)) != 1 {
		t.Error("the user's tab was closed")
	}
}

// passwordManager writes an extension that, like many, puts a frame of its own beside a focused field.
func passwordManager(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"manifest.json": `{"manifest_version": 3, "name": "Keys", "version": "1",
			"content_scripts": [{"matches": ["<all_urls>"], "js": ["menu.js"]}],
			"web_accessible_resources": [{"matches": ["<all_urls>"], "resources": ["menu.html"]}]}`,
		"menu.html": "<p>Saved logins",
		"menu.js": `addEventListener("focusin", event => {
			if (event.target.localName != "input") return
			const frame = Object.assign(document.createElement("iframe"), {src: chrome.runtime.getURL("menu.html")})
			document.body.appendChild(document.createElement("div")).attachShadow({mode: "closed"}).append(frame)
			document.body.dataset.menus = Number(document.body.dataset.menus ?? 0) + 1
		})`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func isAttached(t *testing.T, chrome *rig.Chrome, origin string) (attached bool) {
	chrome.InWorker(t, fmt.Sprintf(`chrome.tabs.query({}).then(tabs => tabs.find(tab => tab.url.startsWith(%q)))
		.then(tab => chrome.debugger.sendCommand({tabId: tab.id}, "Page.getFrameTree")).then(() => true, () => false)`, origin), &attached)
	return attached
}

func TestRecovery(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{Extensions: []string{passwordManager(t)}})
	origin := rig.Loopback(t, page(`<input id=user><input id=word><button onclick="log(user.value + word.value)">Enter</button>`))
	a := newAgent(t, chrome, "recovery")
	a.OK("open", origin)

	a.OK("fill", "#user", "ada")
	rig.Eventually(t, "the other extension's frame has knocked the debugger off", func() bool { return !isAttached(t, chrome, origin) })
	a.OK("type", "#word", "-and-a-long-word")
	a.OK("click", "Enter")
	a.logged("ada-and-a-long-word")
	a.Is("2", "get", "attr", "body", "data-menus")
	a.OK("focus", "#user")
	rig.Eventually(t, "it is knocked off again", func() bool { return !isAttached(t, chrome, origin) })
	a.Is("2", "eval", "1 + 1")

	button := a.Ref(a.OK("snapshot", "-i"), "Enter")
	host := chrome.Hosts()[0].PID
	if err := syscall.Kill(host, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	rig.Eventually(t, "a new host runs", func() bool { hosts := chrome.Hosts(); return len(hosts) == 1 && hosts[0].PID != host })
	a.OK("click", button)

	rig.Eventually(t, "the idle tab has lost its debugger", func() bool { return !isAttached(t, chrome, origin) })
	a.OK("click", button)
	a.logged(strings.TrimSpace(strings.Repeat("ada-and-a-long-word ", 3)))

	a.OK("tab", "new", origin+"/second")
	chrome.OK(t, "stop")
	rig.Eventually(t, "stop has closed the tabs", func() bool { return len(tabsAt(t, chrome, origin)) == 0 })
}
