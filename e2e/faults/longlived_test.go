package faults

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

// Chrome stops a worker that has been idle for 30 seconds, unless an inspector is attached. So none is, and the idleness is the fault.
func TestTheLinkOutlastsAnIdleSpell(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{})
	agent := connect(t, chrome, "idle")
	select {
	case <-agent.Done():
		t.Fatal("the host hung up")
	case <-time.After(40 * time.Second):
	}
	text, err := agent.Tool("visit_page", map[string]any{"url": rig.Loopback(t, rig.HTML(page("Awake")))})
	if err != nil || !strings.Contains(text, "Awake") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestDiscardedTabsAreListedAndLeftAsleep(t *testing.T) {
	t.Parallel()
	const tabs = 12
	chrome := rig.Own(t, rig.Options{})
	site := rig.Loopback(t, rig.HTML(page("Old")))
	chrome.InWorker(t, fmt.Sprintf(`(async () => {
		for (let n = 0; n < %d; n++) {
			const { id } = await chrome.tabs.create({ url: %q + "/old", active: false });
			while ((await chrome.tabs.get(id)).title != "Old") await new Promise((next) => setTimeout(next, 20));
			await chrome.tabs.discard(id);
		}
	})()`, tabs, site), nil)

	rig.Contains(t, chrome.Read(t, site, "--render").Title, "Old")
	chrome.OK(t, "browser", "open", site)
	if list := chrome.OK(t, "browser", "tab", "list", "--all"); strings.Count(list, site+"/old") != tabs {
		t.Errorf("the list is:\n%s", list)
	}
	var asleep int
	if chrome.InWorker(t, `chrome.tabs.query({discarded: true}).then(tabs => tabs.length)`, &asleep); asleep != tabs {
		t.Errorf("%d of %d tabs are still discarded", asleep, tabs)
	}
}

func TestAFrameOfAnUnknownSchemeDoesNotCostTheTab(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{})
	chrome.OK(t, "browser", "open", rig.Loopback(t, rig.HTML(`<input id="name">
		<button onclick="document.body.append(Object.assign(document.createElement('iframe'), {src: 'made-up-app://open'}))">Open the app</button>`)))
	chrome.OK(t, "browser", "click", "Open the app")
	chrome.OK(t, "browser", "fill", "#name", "Ada")
	rig.Contains(t, chrome.OK(t, "browser", "snapshot", "-i"), "Ada")
}
