package pi

import (
	"os"
	"slices"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func line(words ...string) map[string]any { return map[string]any{"args": words} }

func TestTabsLastUntilPiQuits(t *testing.T) {
	chrome := rig.Shared(t)
	site := rig.Loopback(t, rig.HTML(`<title>Order</title><input aria-label="Name"><button onclick="document.title = 'For ' + this.previousSibling.value">Send</button>`))
	isOpen := func() bool { return slices.Contains(chrome.WebTabs(t), site+"/") }
	pi := install(t, chrome.CLI).start(t, "-e", rig.Root("e2e", "pi", "testdata", "reload.ts"))
	rig.Contains(t, pi.types("/browser"), "This session has no tabs")

	// One message, whose actions depend on their order.
	pi.begin(call{"agent_browser", line("open", site)}, call{"agent_browser", line("form", "name=Ada")}, call{"agent_browser", line("click", "Send")})
	pi.finish()
	rig.Contains(t, pi.types("/browser"), "→ t1 "+site+"/ For Ada")

	pi.types("/reload-now")
	rig.Contains(t, pi.use("agent_browser", line("get", "title")).text(), "For Ada")
	pi.request(map[string]any{"type": "new_session"})
	rig.Contains(t, pi.types("/browser"), "This session has no tabs")
	if !isOpen() {
		t.Fatal("the first session's tab closed before Pi quit")
	}
	pi.quit()
	rig.Eventually(t, "the tab closes", func() bool { return !isOpen() })
}

func TestDetailsTellOfSpilledFiles(t *testing.T) {
	pi := install(t, rig.Shared(t).CLI).start(t)
	pi.use("agent_browser", line("open", rig.Loopback(t, rig.HTML("<p>"+strings.Repeat("many words ", 3000)+"the end"))))

	first := pi.use("agent_browser", line("get", "text", "p"))
	path, _ := first.Details["fullOutputPath"].(string)
	whole, err := os.ReadFile(path)
	if err != nil || !strings.HasSuffix(string(whole), "the end") || !strings.Contains(first.text(), path) {
		t.Fatalf("%v, with details %v", err, first.Details)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	second := pi.use("agent_browser", line("batch", "get text p", "get title"))
	rig.Contains(t, encode(second.Details), `"fullOutputPath"`, `"evictedCount":1`, `"liveCount":1`, `"status":"evicted"`, path)
}

func TestTheTabsOfAFrozenHostAreNotSaidToBeNone(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{})
	pi := install(t, chrome.CLI).start(t)
	pi.use("agent_browser", line("open", rig.Loopback(t, rig.HTML("Open"))))
	thaw := rig.Freeze(t, chrome.Hosts()[0].PID)
	said := pi.types("/browser")
	thaw()
	rig.Contains(t, said, "does not answer")
	rig.Lacks(t, said, "no tabs")
}
