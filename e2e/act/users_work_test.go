package act

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// filling makes its first element cover the page, so that a click anywhere lands on it.
const filling = `<style>body > :first-child { position: fixed; inset: 0; width: 100%; height: 100%; margin: 0 }</style><body>`

// pad shows in the tab's title what has been typed into it.
const pad = filling + `<textarea oninput="top.postMessage(value, '*')"></textarea>`

const showsTyping = `<script>onmessage = ({data}) => { document.title = "typed " + data }</script>`

// person uses the browser with the display's own mouse and keyboard.
type person struct {
	desktop
	chrome *rig.Chrome
}

func (p person) sees(title string) {
	p.Helper()
	rig.Eventually(p.T, "the window shows "+title, func() bool {
		return strings.Contains(p.xdotool("getactivewindow", "getwindowname"), title)
	})
}

func (p person) turnsTo(url string) {
	p.Helper()
	rig.Eventually(p.T, "the user is at "+url, func() (there bool) {
		p.chrome.InWorker(p.T, fmt.Sprintf(`chrome.tabs.query({}).then(async tabs => {
			const tab = tabs.find(tab => tab.url == %q && tab.title.startsWith("log:"))
			return !!tab && !!await chrome.tabs.update(tab.id, {active: true})
		})`, url), &there)
		return there
	})
	p.sees("log:")
}

func (p person) clicks() { p.xdotool("mousemove", "600", "500", "click", "1") }

// types tries again, because a tab that has just come to the front drops input until it has drawn.
func (p person) types() {
	p.Helper()
	rig.Eventually(p.T, "the page has the user's text", func() bool {
		p.clicks()
		p.xdotool("type", "draft")
		return strings.Contains(p.xdotool("getactivewindow", "getwindowname"), "draft")
	})
}

func (p person) has(url string) bool { return slices.Contains(p.chrome.WebTabs(p.T), url) }

func (p person) keeps(url string) {
	p.Helper()
	if !p.has(url) {
		p.Errorf("the user has lost %s, and has %v", url, p.chrome.WebTabs(p.T))
	}
}

func (p person) loses(url string) {
	p.Helper()
	rig.Eventually(p.T, url+" is closed", func() bool { return !p.has(url) })
}

func TestTheUsersWorkIsTheirs(t *testing.T) {
	t.Parallel()
	screen := newDesktop(t)
	chrome := rig.Own(t, rig.Options{Display: screen.display})
	elsewhere := strings.Replace(rig.Loopback(t, page(pad)), "127.0.0.1", "localhost", 1)
	finishSlow := make(chan struct{})
	origin := rig.Loopback(t, rig.Paths{
		"/pad":   page(pad + showsTyping),
		"/mail":  page(`<script>log("mail")</script>`),
		"/link":  page(filling + `<a href=/mail?linked>Mail</a>`),
		"/route": page(filling + `<button onclick="history.pushState(0, '', '/inbox'); log('routed')">Inbox</button>`),
		"/tick":  page(filling + `<input type=checkbox onchange="log('ticked')">`),
		"/frame": page(filling + `<iframe src="` + elsewhere + `"></iframe>` + showsTyping),
		"/editor": page(filling + `<iframe></iframe>` + showsTyping + `<script>onload = () => {
			const {document} = frames[0]
			document.open(), document.write('<body contenteditable style="height: 100vh" oninput="top.postMessage(event.target.innerText)">'), document.close()
		}</script>`),
		"/opener": page(`<a href=/pad?popup target=_blank>More</a>`),
		"/form": page(`<input id=text oninput="history.replaceState(0, '', '?' + value)"><input type=checkbox><a href=/mail?agent>Mail</a><button onclick="location.reload()">Again</button>
			<button onclick="document.execCommand('insertText', text.focus(), 'x')">Suggest</button><button onclick="log('pressed')" style="position: fixed; inset: 30% 0 0; width: 100%">Look</button>`),
		"/slow": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			page(pad+showsTyping+strings.Repeat(" ", 2000))(w, r)
			_ = http.NewResponseController(w).Flush() // the test sees whether the page came
			select {
			case <-finishSlow:
			case <-r.Context().Done():
			}
		}),
	})
	scene := func(name, path string, play func(user person, a *agent)) {
		t.Run(name, func(t *testing.T) {
			user, a := person{desktop{t, screen.display}, chrome}, newAgent(t, chrome, name)
			if path != "" {
				a.OK("open", origin+path)
				user.turnsTo(origin + path)
			}
			play(user, a)
		})
	}
	clicksUntil := func(user person, title string) {
		rig.Eventually(user.T, "the click has landed", func() bool {
			user.clicks()
			return strings.Contains(user.xdotool("getactivewindow", "getwindowname"), title)
		})
	}

	scene("watching", "/form", func(user person, a *agent) {
		clicksUntil(user, "pressed")
		for _, line := range []string{
			"fill #text one", "type #text two", "press a", "check [type=checkbox]", "click Suggest", "click Again", "click Mail",
			"back", "forward", "reload", "open " + origin + "/form?again", "open " + origin + "/form?again#part",
		} {
			a.OK(strings.Fields(line)...)
			rig.Lacks(a.T, a.OK("tab"), "stays open", "t2")
		}
		a.Is("✓ Closed 1 tab", "close")
		user.loses(origin + "/form?again#part")
	})
	scene("typing", "/pad", func(user person, a *agent) {
		user.types()
		rig.Eventually(a.T, "the debugger has left the draft", func() bool { return !isAttached(a.T, chrome, origin+"/pad") })
		a.Fails("not_actionable", "The user has entered something in tab t1", "reload")
		a.Says("Tab t1 is the user's and stays as it was, so this is a new tab, t2.", "open", origin+"/mail?next")
		rig.Lacks(a.T, a.OK("open", origin+"/mail?last"), "new tab")
		a.Is("✓ Closed 1 tab. Left open for the user: t1.", "close")
		user.loses(origin + "/mail?last")
		user.sees("typed")

		// Taken over again, the tab holds a draft from before.
		list := a.OK("tab", "list", "--all")
		line := strings.Split(list, "] typed")[0]
		chrome.SetMode(a.T, "open")
		a.OK("tab", line[strings.LastIndex(line, "[")+1:])
		a.Says("draft", "get", "value", "textarea")
		a.Fails("not_actionable", "The user has entered something", "reload")
		a.Says("this is a new tab", "open", origin+"/mail?next")
		user.sees("typed")
	})
	scene("address", "/pad?address", func(user person, a *agent) {
		// The address bar can lose the first keys after it takes the focus, so those are spaces.
		user.xdotool("key", "ctrl+l", "type", strings.Repeat(" ", 20)+origin+"/mail?typed\n")
		user.sees("log: mail")
		a.Says("Let go of t1. The user has typed or navigated in it", "tab", "close")
		user.keeps(origin + "/mail?typed")
	})
	for path, title := range map[string]string{"/link": "mail", "/route": "routed", "/tick": "ticked"} {
		scene(path[1:], path, func(user person, a *agent) {
			clicksUntil(user, title)
			a.Says("Left open for the user: t1.", "close")
		})
	}
	for _, path := range []string{"/frame", "/editor"} {
		scene(path[1:], path, func(user person, a *agent) {
			user.types()
			a.Says("Left open for the user: t1.", "close")
			user.keeps(origin + path)
		})
	}
	scene("popup", "/opener", func(user person, a *agent) {
		a.Says("New tab", "click", "More")
		user.turnsTo(origin + "/pad?popup")
		user.types()
		a.Is("✓ Closed 1 tab. Left open for the user: t2.", "close")
		user.keeps(origin + "/pad?popup")
	})
	scene("reading", "", func(user person, a *agent) {
		ended := make(chan rig.Output)
		go func() { ended <- chrome.Run(a.T, "read", "--render", origin+"/slow") }()
		user.turnsTo(origin + "/slow")
		user.types()
		close(finishSlow)
		rig.Contains(a.T, (<-ended).Stderr, "left to them")
		user.keeps(origin + "/slow")
	})
	scene("back", "/link?back", func(user person, a *agent) {
		a.OK("click", "Mail")
		rig.Eventually(a.T, "going back has made the tab the user's", func() bool {
			user.xdotool("key", "alt+Right", "sleep", "0.2", "key", "alt+Left")
			return strings.Contains(a.OK("tab"), "stays open")
		})
		a.Says("Left open for the user: t1.", "close")
	})
	scene("reload", "/pad?before", func(user person, a *agent) {
		user.types()
		a.OK("tab", "new", origin+"/pad?after")
		a.OK("tab", "new", origin+"/pad?untouched")
		host := chrome.Hosts()[0].PID
		chrome.InWorker(a.T, `void setTimeout(() => chrome.runtime.reload(), 100)`, nil)
		rig.Eventually(a.T, "the extension is back", func() bool { hosts := chrome.Hosts(); return len(hosts) == 1 && hosts[0].PID != host })
		a.Says("t3", "tab")
		// No debugger is in this tab now.
		user.turnsTo(origin + "/pad?after")
		user.types()
		rig.Contains(a.T, chrome.OK(a.T, "stop"), "(session reload): 1 closed, 2 left open for you")
		user.loses(origin + "/pad?untouched")
		user.keeps(origin + "/pad?before")
		user.keeps(origin + "/pad?after")
	})
}

func TestStopLeavesAVisibleBrowserInWhichTheUserWorks(t *testing.T) {
	t.Parallel()
	screen := newDesktop(t)
	cli, err := rig.NewCLI("visible")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cli.Close)
	cli = cli.With("DISPLAY="+screen.display, "TABWIRE_EXECUTABLE="+rig.Shared(t).ManagedProgram(t))
	user := person{desktop: screen}
	cli.OK(t, "browser", "--session", "shown", "open", rig.Loopback(t, page(pad+showsTyping)))
	rig.Eventually(t, "the user is in the agent's tab", func() bool {
		user.xdotool("key", "ctrl+9")
		return strings.Contains(user.xdotool("getactivewindow", "getwindowname"), "log:")
	})
	user.types()
	for range 2 {
		rig.Contains(t, cli.OK(t, "stop"), "Left managed running")
	}
	user.sees("typed")
	user.xdotool("key", "ctrl+w")
	rig.Eventually(t, "stop ends the browser once that tab has gone", func() bool { return !strings.Contains(cli.OK(t, "stop"), "Left") })
}
