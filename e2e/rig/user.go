package rig

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tabwire/webext"
)

// Extension is the origin of tabwire's own pages.
const Extension = "chrome-extension://" + webext.ID

// Screen is a page as the user has it: they read it, and use the mouse and the keyboard.
type Screen struct {
	t        testing.TB
	devTools *DevTools
	target   string
	// Session is for DevTools commands.
	Session string
}

// Visit opens a tab in front, as the user would, for the length of a test.
func (d *DevTools) Visit(t testing.TB, url string) *Screen {
	t.Helper()
	var created struct{ TargetID string }
	if err := d.Send("", "Target.createTarget", map[string]any{"url": url}, &created); err != nil {
		t.Fatal(err)
	}
	s := d.loaded(t, created.TargetID)
	if s == nil {
		t.Fatalf("the tab of %s closed", url)
	}
	t.Cleanup(s.Close)
	return s
}

// Popup opens the popup of the toolbar button.
func (d *DevTools) Popup(t testing.TB) *Screen {
	t.Helper()
	session, detach := d.Attach(t, "service_worker", Extension)
	defer detach()
	var s *Screen
	// Chrome refuses while the last popup is still closing, and closes this one if something else takes the focus.
	Eventually(t, "the popup opens", func() bool {
		_ = d.Evaluate(session, "chrome.action.openPopup()", nil)
		s = d.loaded(t, d.pageAt(t, Extension+"/popup.html"))
		return s != nil
	})
	t.Cleanup(s.Close)
	return s
}

// ScreenAt turns to the page whose URL starts with prefix, waiting for there to be one.
func (d *DevTools) ScreenAt(t testing.TB, prefix string) *Screen {
	t.Helper()
	var s *Screen
	Eventually(t, "there is a page at "+prefix, func() bool {
		s = d.loaded(t, d.pageAt(t, prefix))
		return s != nil
	})
	return s
}

func (d *DevTools) pageAt(t testing.TB, prefix string) (target string) {
	for _, page := range d.Targets(t, "page") {
		if strings.HasPrefix(page.URL, prefix) {
			return page.TargetID
		}
	}
	return ""
}

// loaded waits for a page to load. It returns nil if there is no such page, or it closes first.
func (d *DevTools) loaded(t testing.TB, target string) *Screen {
	var attached struct{ SessionID string }
	if target == "" || d.Send("", "Target.attachToTarget", map[string]any{"targetId": target, "flatten": true}, &attached) != nil {
		return nil
	}
	s := &Screen{t, d, target, attached.SessionID}
	Eventually(t, "the page has loaded", func() bool {
		return s.Value(`location.href !== "about:blank" && document.readyState === "complete"`) == "true" || !s.IsOpen()
	})
	if !s.IsOpen() {
		return nil
	}
	return s
}

// IsOpen tells whether the page is still there.
func (s *Screen) IsOpen() bool {
	return s.devTools.Send("", "Target.getTargetInfo", map[string]any{"targetId": s.target}, nil) == nil
}

// Close closes the page, unless it has gone.
func (s *Screen) Close() {
	_ = s.devTools.Send("", "Target.closeTarget", map[string]any{"targetId": s.target}, nil)
	Eventually(s.t, "the page closes", func() bool { return !s.IsOpen() })
}

// Do runs a DevTools command in the page, and decodes its result unless that is nil.
func (s *Screen) Do(method string, params map[string]any, result any) {
	s.t.Helper()
	if err := s.devTools.Send(s.Session, method, params, result); err != nil {
		s.t.Fatal(err)
	}
}

// Value returns an expression's value as text, or nothing while the page is between documents.
func (s *Screen) Value(expression string) string {
	value := make(chan string, 1)
	s.unlessClosed(func() {
		var text string
		_ = s.devTools.Evaluate(s.Session, "String("+expression+")", &text)
		value <- text
	})
	if len(value) == 0 {
		return ""
	}
	return <-value
}

// Text is all that the page says.
func (s *Screen) Text() string { return s.Value("document.body.innerText") }

// Until waits for an expression to be true.
func (s *Screen) Until(expression string) {
	s.t.Helper()
	if !poll(func() bool { return s.Value(expression) == "true" }) {
		s.t.Fatalf("gave up waiting until %s, on a page that says:\n%.1200s", expression, s.Text())
	}
}

// Shows waits until the page says all the parts.
func (s *Screen) Shows(parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		s.Until(fmt.Sprintf("document.body.innerText.includes(%q)", part))
	}
}

// Drops waits until the page no longer says the text.
func (s *Screen) Drops(text string) {
	s.t.Helper()
	s.Until(fmt.Sprintf("!document.body.innerText.includes(%q)", text))
}

// Press clicks the first control of that name, once it is enabled and in plain sight.
func (s *Screen) Press(name string) {
	s.t.Helper()
	aim := fmt.Sprintf(`(() => {
		const named = (each) => (each.ariaLabel ?? (each.labels?.[0] ?? each).innerText.split("\n")[0]) === %q;
		const find = () => [...document.querySelectorAll("button,input,summary,a")].find((each) => named(each) && each.ariaDisabled !== "true");
		const control = find();
		if (!control) return null;
		control.scrollIntoView({ block: "nearest" });
		// The page may move or redraw before the click lands. Such a click is swallowed, and aimed again.
		window.pressMissed = true;
		removeEventListener("click", window.pressGuard, true);
		window.pressGuard = (event) => {
			window.pressMissed = !find()?.contains(event.target);
			if (pressMissed) event.preventDefault(), event.stopPropagation();
		};
		addEventListener("click", pressGuard, { capture: true, once: true });
		const { x, y, width, height } = control.getBoundingClientRect();
		return [x + width / 2, y + height / 2];
	})()`, name)
	pressed := func() bool {
		var point []float64
		if s.devTools.Evaluate(s.Session, aim, &point) != nil || point == nil {
			return false
		}
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			s.input("Input.dispatchMouseEvent", map[string]any{"type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1})
		}
		return s.Value("window.pressMissed") != "true"
	}
	if !poll(pressed) {
		s.t.Fatalf("there is no %q to press on a page that says:\n%.1200s", name, s.Text())
	}
}

// Enter types into the field of that name, in place of what it holds, and presses Enter.
func (s *Screen) Enter(field, text string) {
	s.t.Helper()
	s.Press(field)
	s.Value("document.activeElement.select()")
	s.Do("Input.insertText", map[string]any{"text": text}, nil)
	s.Key("Enter")
}

// Key presses Tab, Enter, Escape, ArrowUp or ArrowDown.
func (s *Screen) Key(key string) {
	code := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40}[key]
	text := map[string]string{"Enter": "\r"}[key]
	s.input("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text})
	s.input("Input.dispatchKeyEvent", map[string]any{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
}

func (s *Screen) input(method string, params map[string]any) {
	s.unlessClosed(func() { _ = s.devTools.Send(s.Session, method, params, nil) }) // the test checks the effect
}

// unlessClosed waits for a command to end, or for the page to close: then it is never answered.
func (s *Screen) unlessClosed(command func()) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		command()
	}()
	for {
		select {
		case <-ended:
			return
		case <-time.After(50 * time.Millisecond):
			if !s.IsOpen() {
				return
			}
		}
	}
}
