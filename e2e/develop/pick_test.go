package develop

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

var pictures = flag.String("pictures", "", "a folder for pictures of the overlay and the popup")

// spy notes all the input that the page gets, as early as a page can.
const spy = `<script>heard = []; for (const type of ["pointerdown", "pointerup", "mousedown", "click", "keydown", "keyup", "input", "wheel", "message"])
	addEventListener(type, (event) => heard.push(type), true)</script>`

const cart = spy + `<style>body { font: 16px sans-serif; margin: 40px } .buy { background: rgb(0, 90, 200); color: #fff; padding: 12px 40px; border: 0 }
	@media (prefers-color-scheme: dark) { body { background: #16181d; color: #eee } }</style>
	<h1>Cart</h1><section id=offer><p>One kettle</p><button class="buy css-1x9zk2" onclick="this.textContent = 'Bought'">Buy</button></section>
	<ul><li>Tea<li>Milk</ul>`

func query(css string) string { return fmt.Sprintf("document.querySelector(%q)", css) }

func field(t *testing.T, out, name string) (values []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(`(?m)^   `+name+`[^:]*: (.*)$`).FindAllStringSubmatch(out, -1) {
		values = append(values, match[1])
	}
	if values == nil {
		t.Fatalf("no %s in:\n%s", name, out)
	}
	return values
}

func heardNothing(t *testing.T, screen *rig.Screen) {
	t.Helper()
	if heard := screen.Value("heard"); heard != "" {
		t.Errorf("the page got %s", heard)
	}
}

func (a *agent) frontTab() (url string) {
	a.chrome.InWorker(a.T, `chrome.tabs.query({ active: true, windowType: "normal" }).then(([tab]) => tab.url)`, &url)
	return url
}

func picture(t *testing.T, screen *rig.Screen, name string) {
	if *pictures == "" {
		return
	}
	var shot struct{ Data string }
	screen.Do("Page.captureScreenshot", nil, &shot)
	data, _ := base64.StdEncoding.DecodeString(shot.Data)
	if err := os.WriteFile(filepath.Join(*pictures, name+".png"), data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func inBothSchemes(t *testing.T, name string, screens ...*rig.Screen) {
	for _, scheme := range []string{"dark", "light"} {
		for _, screen := range screens {
			screen.Do("Emulation.setEmulatedMedia", map[string]any{"features": []any{map[string]any{"name": "prefers-color-scheme", "value": scheme}}}, nil)
		}
		picture(t, screens[0], name+"-"+scheme)
	}
}

func TestAPickFromTheToolbarSharesOnlyItsTab(t *testing.T) {
	a := newAgent(t)
	site := a.chrome.Site(t, "shop.example", rig.Paths{"/": page(cart), "/other": page("Other")})
	a.chrome.Visit(t, site+"/other")
	tab := a.chrome.Visit(t, site+"/")

	user := a.chrome.PointFromToolbar(t, tab)
	user.Click(query(".buy"), `button "Buy"`)
	user.End("Escape")
	a.Fails("not_found", "No pick is waiting", "pick", "--ready")
	rig.Lacks(t, a.OK("tab", "list"), "shop.example")

	user = a.chrome.PointFromToolbar(t, tab)
	user.Click(query(".buy"), `button "Buy"`)
	user.Click(query("h1"), "Cart")
	user.Click(query("h1"), "Cart")
	user.Click(query("li + li"), "Milk")
	user.Click(query("p"), "One kettle")
	user.Press(`[aria-label="Parent of 3"]`)
	user.Overlay.Shows("region")
	user.Click(query("h1"), "Cart")
	user.Press(`[aria-label="Remove 4"]`)
	user.Overlay.Until("marks.children.length === 3")
	user.Press("#remark")
	user.Write("Make it <b>green</b>")
	user.Hover(100, 60, "Cart")
	inBothSchemes(t, "overlay", tab, user.Overlay)
	if seen := tab.Value(`frames.length + document.documentElement.getHTML({ serializableShadowRoots: true }) + JSON.stringify(performance.getEntries())`); strings.Contains(seen, "green") || strings.Contains(seen, "pick.html") || seen[0] != '0' {
		t.Errorf("the page can reach the overlay: %s", seen)
	}
	tab.Value(`fetch("` + rig.Extension + `/pick.html").then(() => window.embeds = true, () => window.embeds = false)`)
	tab.Until("window.embeds === false")
	user.End("Enter")
	heardNothing(t, tab)
	tab.Until("document.documentElement.children.length === 2")

	popup := a.chrome.Popup(t)
	popup.Shows("Shared while", "1 pick waits")
	inBothSchemes(t, "toolbar", popup)
	popup.Close()
	out := a.Says("3 elements in tab t1\nThe user's note: Make it <b>green</b>", "pick")
	if got := strings.Join(field(t, out, "Selector"), " | "); got != "button.buy | ul > li:nth-of-type(2) | #offer" {
		t.Errorf("the selectors are %s", got)
	}
	rig.Contains(t, out, "Selector, by position", "Source: not known.", ".buy { background: rgb(0, 90, 200) }")
	data, _ := os.ReadFile(field(t, out, "Picture")[0])
	crop := rig.Picture(t, data)
	if size := crop.Bounds().Size(); fmt.Sprint(size.Y) != tab.Value(query(".buy")+".offsetHeight") || rig.Colour(crop, 5, 5) != "#08f" {
		t.Errorf("the picture is %v, and %s", size, rig.Colour(crop, 5, 5))
	}
	a.OK("click", a.Ref(out, "1. button"))
	tab.Shows("Bought")

	if listed := a.OK("tab", "list"); strings.Count(listed, "shop.example") != 1 {
		t.Errorf("the agent has these tabs:\n%s", listed)
	}
	a.Fails("needs_approval", "run scripts", "eval", "1")
	a.Fails("not_found", "No pick is waiting", "pick", "--ready")
	a.chrome.InWorker(t, `chrome.storage.session.remove("ledger")`, nil)
}

func TestAnAgentAsksForAPickAndWaits(t *testing.T) {
	a := newAgent(t)
	site := rig.Loopback(t, rig.Paths{"/": page(cart)})
	a.OK("open", site)
	front := a.frontTab()
	for range 2 {
		a.Fails("needs_approval", "asked to point", "pick", "Which button?")
	}
	if a.frontTab() != front {
		t.Error("asking raised the tab")
	}
	popup := a.chrome.Popup(t)
	popup.Shows("asks you to point at something", "Which button?")
	popup.Until(`document.querySelectorAll(".card").length === 1 && !document.querySelector("[aria-disabled]")`)
	inBothSchemes(t, "popup", popup)
	popup.Press("No")
	popup.Drops("Which button?")
	a.Fails("denied", "The user declined", "pick")

	client, err := a.chrome.ConnectAttended(t.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	asks := func() (*rig.Pointing, <-chan string) {
		ended := make(chan string, 1)
		go func() {
			result, err := client.Result("agent_browser", map[string]any{"args": []any{"pick", "Which one?"}})
			ended <- fmt.Sprintln(result.GetText(), err, len(result.GetImages()), "images")
		}()
		a.chrome.Popup(t).Press("Point at it")
		return a.chrome.PointIn(t, a.chrome.ScreenAt(t, site)), ended
	}
	user, ended := asks()
	user.Overlay.Shows("Which one?")
	a.Fails("needs_approval", "The user is pointing", "snapshot")
	user.End("Escape")
	rig.Contains(t, <-ended, "Nothing was picked. The user cancelled.")

	user, ended = asks()
	user.Page.Do("Page.reload", nil, nil)
	rig.Contains(t, <-ended, "reloaded, left or closed")

	user, ended = asks()
	user.Click(query(".buy"), "Buy")
	user.Write("this")
	user.Press("#send")
	out := <-ended
	rig.Contains(t, out, "The user's note: this\n<untrusted-", "1 images")
	heardNothing(t, user.Page)
	a.Says("Buy", "get", "text", a.Ref(out, "1. "))
}

func TestPickingReachesDialogsFramesAndShadowRoots(t *testing.T) {
	a := newAgent(t)
	inner := page(spy + `<body style="margin:0"><button style="width:200px;height:60px">Inner</button>`)
	open := a.chrome.Site(t, "widgets.example", rig.Paths{"/": inner})
	private := a.chrome.Site(t, "mail.google.com", rig.Paths{"/": page(`<body style="margin:0"><p style="margin:0;height:60px">Private letter`)})
	body := page(spy + `<style>iframe { width: 200px; height: 60px; border: 0 }</style><dialog id=box style="margin:0;width:700px">
		<iframe id=one src="` + open + `"></iframe><iframe id=two src="` + private + `"></iframe><pay-box style="display:inline-block"></pay-box>
		<label id=key style="display:block;width:200px">API key <input name=api_key value=sk-4f9a8b7c6d5e4f3a style="display:block;width:200px;height:40px"></label>
		<button id=off disabled style="pointer-events:none">Off</button>
		<div id=pane style="height:60px;overflow:auto"><p style="height:200px">Top</p></div></dialog>
		<script>document.querySelector("pay-box").attachShadow({ mode: "closed" }).innerHTML = "<button class=pay>Pay</button>"</script>`)
	strict := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "frame-src "+open+" "+private)
		body(w, r)
	})
	tab := a.chrome.Visit(t, a.chrome.Site(t, "app.example", strict))
	user := a.chrome.PointFromToolbar(t, tab)
	tab.Value("box.showModal()")
	user.Click("one", `button "Inner"`)
	user.Click("two", "Private letter")
	user.Click(query("pay-box"), `button "Pay"`)
	user.Click(query("input"), "API key")
	user.Click("off", "Off")
	tab.Do("Input.dispatchMouseEvent", map[string]any{"type": "mouseWheel", "x": 100, "y": json.Number(tab.Value("pane.getBoundingClientRect().y + 30")), "deltaX": 0, "deltaY": 50}, nil)
	tab.Until("pane.scrollTop === 50")
	user.Write("all")
	user.End("Enter")
	heardNothing(t, tab)
	frame, detach := a.chrome.Attach(t, "iframe", open)
	var heard []string
	if err := a.chrome.Evaluate(frame, "heard", &heard); err != nil || len(heard) > 0 {
		t.Errorf("the frame got %v (%v)", heard, err)
	}
	detach()

	out := a.OK("pick")
	rig.Contains(t, out, "Frame: "+open, "2. An element has no ref: it is in a frame of mail.google.com", "Selector: button.pay", `5. button "Off"`)
	rig.Lacks(t, out, "Private letter", "sk-4f9a")
	a.Is("Inner", "get", "text", a.Ref(out, "1. "))
	a.Is("Pay", "get", "text", a.Ref(out, "3. "))
	data, _ := os.ReadFile(field(t, out, "Picture")[2])
	for x, secret := 0, rig.Picture(t, data); x < 150; x++ {
		if colour := rig.Colour(secret, 10+x, 22); colour != "#888" {
			t.Fatalf("the secret field has a pixel of %s", colour)
		}
	}

	user = a.chrome.PointFromToolbar(t, tab)
	user.Click("off", "Off")
	user.End("Escape")
	heardNothing(t, tab)
	tab.Until("box.open")
}

func TestTheOverlayOutlastsAPageThatWantsTheFocus(t *testing.T) {
	a := newAgent(t)
	body := page(spy + `<div role=dialog id=box><input id=first autofocus><p>Trapped</p></div>
		<script>setInterval(() => box.contains(document.activeElement) || first.focus(), 5)</script>`)
	isolated := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		body(w, r)
	})
	tab := a.chrome.Visit(t, rig.Loopback(t, isolated))
	user := a.chrome.PointFromToolbar(t, tab)
	user.Click(query("p"), "Trapped")
	user.Write("kept")

	tab.Value("box.lastChild.remove()")
	rig.Eventually(t, "the first overlay goes", func() bool { return !user.Overlay.IsOpen() })
	user = a.chrome.PointIn(t, tab)
	user.Overlay.Until(`remark.value === "kept" && marks.children.length === 1`)
	user.Overlay.Until("document.hasFocus()")
	user.End("Enter")
	heardNothing(t, tab)
	tab.Until("document.activeElement === first")

	tab.Value("window.old = true, location.reload()")
	tab.Until("!window.old")
	out := a.Says("The user's note: kept", "pick")
	rig.Contains(t, out, "has no ref: its page has been reloaded", "Selector: #box p")
}

func TestAVideoLeavesOutAPick(t *testing.T) {
	a := newAgent(t)
	site := rig.Loopback(t, page(cart))
	a.OK("record", "start", "job.webm", site)
	a.Fails("needs_approval", "asked to point", "pick")
	a.chrome.Popup(t).Press("Point at it")
	user := a.chrome.PointIn(t, a.chrome.ScreenAt(t, site))
	user.Click(query(".buy"), "Buy")
	a.recorded(2)
	user.End("Enter")
	a.Says(`button "Buy" [ref=`, "pick")
	rig.Contains(t, a.stopVideo().Note, "handed over")
}
