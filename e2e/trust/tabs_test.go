package trust

import (
	"fmt"
	"regexp"
	"testing"

	"tabwire/e2e/rig"
)

// idOf returns the id under which the list of all tabs has a URL.
func (a *agent) idOf(url string) string {
	a.Helper()
	list := a.does("tab", "list", "--all")
	match := regexp.MustCompile(`\b(u\d+)\b.*` + regexp.QuoteMeta(url)).FindStringSubmatch(list)
	if match == nil {
		a.Fatalf("%s is not in:\n%s", url, list)
	}
	return match[1]
}

func TestTheListOfTabsKeepsPrivateTitlesAndQueries(t *testing.T) {
	a := start(t)
	a.userLists("mail.test")
	a.chrome.Grant(t, "read", "mail.test")
	a.chrome.Visit(t, a.site("mail.test", inbox(""))+"/inbox")
	blog := a.site("blog.test", rig.Paths{"/post": article("A post", "Words."), "/untitled": rig.HTML("<p>Words.")})
	a.chrome.Visit(t, blog+"/post?key="+letter+"#"+letter)
	a.chrome.Visit(t, blog+"/untitled?key="+letter)

	rig.Lacks(t, a.does("tab"), "blog.test")
	list := a.does("tab", "list", "--all")
	rig.Contains(t, list, "https://mail.test/", blog+"/post", "A post", blog+"/untitled")
	rig.Lacks(t, list, "inbox")
	a.neverLearnt(letter)
}

func TestTheUsersTabAsksToBeReadAndAgainToBeUsed(t *testing.T) {
	a := start(t)
	a.chrome.Grant(t, "script", "shop.test")
	shop := a.site("shop.test", counter)
	a.chrome.Visit(t, shop)
	id := a.idOf(shop)
	a.mustAsk("tab", id)
	a.userAnswers("Allow this time", "wants to read your tab on shop.test")
	a.does("tab", id)
	rig.Contains(t, a.does("snapshot"), `button "Add"`)
	for _, command := range [][]string{{"click", "Add"}, {"eval", "1"}, {"reload"}, {"set", "viewport", "300", "300"}} {
		rig.Contains(t, a.mustAsk(command...), "click and type in their tab")
	}
}

func TestWhatTheUserOpensFromATabThatIsOnlyReadStaysTheirs(t *testing.T) {
	a := start(t)
	tab := a.chrome.Visit(t, a.site("shop.test", rig.HTML(`<p>Basket`)))
	popup := a.chrome.Popup(t)
	popup.Press("Share this tab")
	popup.Shows("Shared while it stays on shop.test")
	popup.Close()

	a.does("snapshot")
	tab.Do("Runtime.evaluate", map[string]any{"expression": `void open("/mine")`, "userGesture": true}, nil)
	a.chrome.ScreenAt(t, "https://shop.test/mine").Shows("Basket")
	rig.Lacks(t, a.does("tab"), "/mine")
}

func TestASharedTabIsOpenWhileItStaysOnItsSite(t *testing.T) {
	a := start(t)
	shop, blog := a.site("shop.test", counter), a.site("blog.test", article(letter, letter))
	tab := a.chrome.Visit(t, shop+"/?basket=7")
	a.gets("tab_gone", "browser", "snapshot")
	popup := a.chrome.Popup(t)
	popup.Press("Share this tab")
	popup.Shows("Shared while it stays on shop.test")
	popup.Close()

	rig.Contains(t, a.does("tab"), "basket=7")
	rig.Contains(t, a.does("snapshot"), `button "Add"`)
	a.does("click", "Add")
	tab.Until(`document.title === "1"`)
	a.mustAsk("eval", "1")

	goTo := func(url string) {
		tab.Do("Page.navigate", map[string]any{"url": url}, nil)
		tab.Until(fmt.Sprintf("location.origin === %q && document.readyState === 'complete'", url))
	}
	goTo(blog)
	a.looksEverywhere("needs_approval")
	a.neverLearnt(letter)

	goTo(shop)
	a.does("snapshot")
	popup = a.chrome.Popup(t)
	popup.Press("Stop sharing")
	popup.Shows("Share this tab")
	rig.Eventually(t, "the agent has lost the tab", func() bool {
		code, _ := a.try("browser", "snapshot")
		return code == "tab_gone"
	})
	a.mustAsk("tab", a.idOf(shop))
	if !tab.IsOpen() {
		t.Error("the user's tab was closed")
	}
}

func TestOurOwnPagesCannotBeDriven(t *testing.T) {
	a := start(t)
	a.chrome.SetMode(t, "open")
	const page = rig.Extension + "/options.html"
	a.options()
	a.isDenied("http and https pages only", "browser", "tab", a.idOf(rig.Extension))
	for _, url := range []string{page, "chrome://extensions", "view-source:" + page} {
		for _, command := range [][]string{{"browser", "open", url}, {"browser", "tab", "new", url}, {"read", url}} {
			if code, printed := a.try(command...); code != "denied" && code != "bad_input" && code != "unsupported" {
				t.Errorf("%q gave %s", command, printed)
			}
		}
	}

	site := rig.Loopback(t, rig.Paths{"/": rig.HTML(`<iframe src="` + page + `"></iframe>`), "/hop": redirect(page)})
	a.does("open", site)
	a.try("browser", "snapshot")
	if api := a.does("eval", "typeof window.chrome?.runtime?.sendMessage"); api != `"undefined"` {
		t.Errorf("a script can message the extension: %s", api)
	}
	a.try("browser", "open", site+"/hop")
	a.try("browser", "snapshot")

	// The user may take a driven tab to our page.
	a.does("tab", "new", site+"/?driven")
	tab := a.chrome.ScreenAt(t, site+"/?driven")
	tab.Do("Page.navigate", map[string]any{"url": page}, nil)
	tab.Shows("When to ask")
	for _, command := range [][]string{{"snapshot"}, {"eval", "1"}, {"click", "Strict"}, {"press", "Tab"}, {"mouse", "down"}, {"screenshot"}, {"reload"}, {"set", "viewport", "300", "300"}} {
		a.gets("denied", append([]string{"browser"}, command...)...)
	}
	a.does("open", site)
	rig.Lacks(t, a.heard.String(), "When to ask")
}
