package act

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// desktop is an X display with a window manager.
type desktop struct {
	*testing.T
	display string
}

func (d desktop) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Env = append(os.Environ(), "DISPLAY="+d.display)
	return command
}

func (d desktop) start(command *exec.Cmd) {
	if err := command.Start(); err != nil {
		d.Fatalf("this test needs Xvfb, openbox and xdotool: %v", err)
	}
	d.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt) // it may have ended with the display
		_ = command.Wait()
	})
}

func (d desktop) xdotool(args ...string) string {
	out, _ := d.command("xdotool", args...).Output() // no such window yet reads as ""
	return strings.TrimSpace(string(out))
}

func newDesktop(t *testing.T) desktop {
	d := desktop{T: t}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp")
	numbers, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	d.start(server)
	number, err := bufio.NewReader(numbers).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	d.display = ":" + strings.TrimSpace(number)
	d.start(d.command("openbox"))
	rig.Eventually(t, "the window manager runs", func() bool { return d.xdotool("get_num_desktops") != "" })
	return d
}

func TestTheUserKeepsWorking(t *testing.T) {
	t.Parallel()
	screen := newDesktop(t)
	chrome := rig.Own(t, rig.Options{Display: screen.display})
	origin := rig.Loopback(t, rig.Paths{
		"/": page(`<input><a href=/other target=_blank>Link</a><form action=/other target=_blank><button>Form</button></form>
			<button onclick="window.open('/other', '_blank', 'noopener')">Script</button><a href=/other>Plain</a>
			<button onclick="window.open('/child')">Child</button><button onclick="window.open('/child', 'login', 'width=400')">Popup</button>
			<button onclick="log(confirm('Sure?')); alert('Done')">Ask</button><a href=/stay>Stay</a>`),
		"/stay":  page(`<input><a href=/other>Leave</a><script>onbeforeunload = () => "stay"; addEventListener("beforeunload", e => e.preventDefault())</script>`),
		"/other": page(`<script>log(document.referrer != "")</script>`),
		"/child": page(`<script>opener.document.title += " child"</script>`),
	})
	a := newAgent(t, chrome, "desk")
	a.OK("open", origin)

	// The user turns to another window, and from here on every change of tab or window is recorded.
	chrome.InWorker(t, `chrome.windows.create({type: "popup", url: "data:text/html,<title>Elsewhere</title>", width: 300, height: 200})`, nil)
	isElsewhere := func() bool { return strings.Contains(screen.xdotool("getactivewindow", "getwindowname"), "Elsewhere") }
	rig.Eventually(t, "the other window has the focus", isElsewhere)
	chrome.InWorker(t, `globalThis.moves = []; chrome.tabs.onActivated.addListener(() => moves.push("tab"))
		chrome.windows.onFocusChanged.addListener(() => moves.push("window"))`, nil)

	for _, line := range []string{
		"fill input text", "click Link", "click Form", "focus Link", "press Enter", "click Script", "click Plain --new-tab", "tab t1", "click Ask", "dialog accept",
		"tab t2", "snapshot", "tab close", "tab t1", "click Stay", "click input", "reload", "click input", "click Leave", "back",
		"click input", "open " + origin + "/stay?again", "click input", "tab new " + origin, "tab close t1",
	} {
		out := a.OK(strings.Fields(line)...)
		var moves []string
		chrome.InWorker(t, "moves.splice(0)", &moves)
		if len(moves) > 0 || !isElsewhere() {
			t.Errorf("`%s` moved the user: %v\n%s", line, moves, out)
		}
	}
	a.OK("tab", "t3")
	a.logged("true")

	// A window that the page keeps a hold on is Chrome's to open, in front. The user gets their place back.
	a.OK("open", origin)
	for _, button := range []string{"Child", "Popup"} {
		a.Says("New tab", "click", button)
		rig.Eventually(t, "the user has their window back", isElsewhere)
	}
	a.OK("wait", "--fn", `document.title == "log: child child"`)
	var active []string
	chrome.InWorker(t, `chrome.tabs.query({active: true, windowType: "normal"}).then(tabs => tabs.map(tab => tab.url))`, &active)
	if len(active) != 1 || active[0] != "about:blank" {
		t.Errorf("the active tab is %v", active)
	}
}

func TestATabInFrontLeavesItsWindowBehind(t *testing.T) {
	t.Parallel()
	screen := newDesktop(t)
	chrome := rig.Own(t, rig.Options{Display: screen.display})
	a := newAgent(t, chrome, "front")
	origin := rig.Loopback(t, page(`<input><button onclick="log('pressed')">Go</button>`))
	a.OK("open", origin)
	chrome.InWorker(t, `chrome.tabs.query({title: "log:"}).then(([{id}]) => chrome.tabs.update(id, {active: true}))`, nil)
	chrome.InWorker(t, `chrome.windows.create({type: "popup", url: "data:text/html,<title>Elsewhere</title>", width: 300, height: 200})`, nil)
	isElsewhere := func() bool { return strings.Contains(screen.xdotool("getactivewindow", "getwindowname"), "Elsewhere") }
	rig.Eventually(t, "the other window has the focus", isElsewhere)
	chrome.InWorker(t, `globalThis.moves = []; chrome.windows.onFocusChanged.addListener(() => moves.push("window"))`, nil)

	for _, line := range []string{"snapshot", "fill input text", "press Enter", "screenshot", "reload"} {
		a.OK(strings.Fields(line)...)
		var moves []string
		chrome.InWorker(t, "moves.splice(0)", &moves)
		if len(moves) > 0 || !isElsewhere() {
			t.Errorf("`%s` moved the user: %v", line, moves)
		}
	}
	// Chrome raises the window for a press, and the user gets their place back.
	a.OK("click", "Go")
	a.logged("pressed")
	rig.Eventually(t, "the focus has come and gone", func() bool {
		var moves []string
		chrome.InWorker(t, "moves", &moves)
		return len(moves) >= 2 && isElsewhere()
	})
}

func TestAMinimisedWindowStillDrawsAndStaysDown(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{Display: newDesktop(t).display})
	isDown := func() (down bool) {
		chrome.InWorker(t, `chrome.windows.getAll().then(windows => windows.every(window => window.state == "minimized"))`, &down)
		return down
	}
	rig.Eventually(t, "the window is minimised", func() bool {
		chrome.InWorker(t, `chrome.windows.getLastFocused().then(({id}) => chrome.windows.update(id, {state: "minimized"}))`, nil)
		return isDown()
	})
	a := newAgent(t, chrome, "minimised")
	a.OK("open", rig.Loopback(t, page(`<button id=late hidden onclick="log('pressed')">Late</button><script>
		const draw = left => left ? requestAnimationFrame(() => draw(left - 1)) : late.hidden = false
		draw(30)</script>`)))
	a.OK("click", "Late")
	a.logged("pressed")
	a.Says(".png", "screenshot")
	if !isDown() {
		t.Error("the window was raised")
	}
}
