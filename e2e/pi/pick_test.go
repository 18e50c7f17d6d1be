package pi

import (
	"regexp"
	"testing"

	"tabwire/e2e/rig"
)

func TestAPickArrivesAfterWhatTheUserHasTyped(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{})
	pi := install(t, chrome.CLI)
	terminal := pi.inTerminal(t)
	terminal.shows(`🌐 ○ idle`)
	const arrowLeft = "\x1b[D"
	terminal.types("Before you begin" + arrowLeft + arrowLeft)
	terminal.shows(`Before you beg`)

	tab := chrome.Visit(t, chrome.Site(t, "shop.example", rig.HTML(`<button id=buy onclick="document.title = 'Bought'">Buy</button>`)))
	var user *rig.Pointing
	rig.Eventually(t, "the overlay offers Pi", func() bool {
		user = chrome.PointFromToolbar(t, tab)
		offered := user.Overlay.Value(`recipient.selectedOptions[0].text.startsWith("Pi in ")`) == "true"
		if !offered {
			user.End("Escape")
		}
		return offered
	})
	user.Click("buy", "Buy")
	user.Write("make it green")
	user.End("Enter")
	terminal.shows(`The user's note: make it green`)
	if conversation, _ := pi.model.take(); len(conversation) > 0 {
		t.Fatal("the pick was sent without the user")
	}

	pi.model.willCall(call{"agent_browser", map[string]any{"args": []string{"click", "@e1"}}})
	terminal.types("\r")
	tab.Until(`document.title === "Bought"`)
	conversation, _ := pi.model.take()
	sent := regexp.MustCompile(`Before you begin\\n\\nPicked in the browser: 1 element in tab t1\\nThe user's note: make it green\\n.*untrusted-.*\[ref=e1\].*Selector: #buy.*Picture: /`)
	if !sent.MatchString(conversation[0].body) {
		t.Errorf("the model got %s", conversation[0].body)
	}
}
