package rig

import (
	"fmt"
	"strings"
	"testing"
)

// Pointing is the user in front of the picking overlay. Their input goes to the tab, and Chrome decides which frame gets it.
type Pointing struct {
	Page    *Screen
	Overlay *Screen
}

// PointFromToolbar presses the popup's button for the tab in front.
func (d *DevTools) PointFromToolbar(t testing.TB, page *Screen) *Pointing {
	t.Helper()
	d.Popup(t).Press("Point at it in this tab")
	return d.PointIn(t, page)
}

// PointIn waits for the overlay to show in the page.
func (d *DevTools) PointIn(t testing.TB, page *Screen) *Pointing {
	t.Helper()
	var overlay *Screen
	Eventually(t, "the overlay is there", func() bool {
		for _, frame := range d.Targets(t, "iframe") {
			if strings.Contains(frame.URL, "/pick.html#") {
				overlay = d.loaded(t, frame.TargetID)
			}
		}
		return overlay != nil
	})
	overlay.Shows("Click")
	return &Pointing{page, overlay}
}

func (p *Pointing) middleOf(screen *Screen, element string) (x, y float64) {
	p.Page.t.Helper()
	var point []float64
	script := "(({ x, y, width, height }) => [x + width / 2, y + height / 2])(" + element + ".getBoundingClientRect())"
	if err := screen.devTools.Evaluate(screen.Session, script, &point); err != nil {
		p.Page.t.Fatal(element, err)
	}
	return point[0], point[1]
}

// Click picks the element that an expression of the page gives, once the overlay calls it by those words.
func (p *Pointing) Click(element, words string) {
	p.Page.t.Helper()
	x, y := p.middleOf(p.Page, element)
	p.ClickAt(x, y, words)
}

// ClickAt is Click for a point of the viewport.
func (p *Pointing) ClickAt(x, y float64, words string) {
	p.Page.t.Helper()
	p.Hover(x, y, words)
	before := p.Overlay.Value("marks.children.length")
	p.press(x, y)
	p.Overlay.Until("marks.children.length != " + before)
}

// Hover moves the pointer until the overlay outlines an element with those words.
func (p *Pointing) Hover(x, y float64, words string) {
	p.Page.t.Helper()
	label := `document.querySelector(".hovered")?.textContent`
	if !poll(func() bool {
		p.Page.input("Input.dispatchMouseEvent", map[string]any{"type": "mouseMoved", "x": x, "y": y})
		return p.Overlay.Value(fmt.Sprintf("%s.includes(%q)", label, words)) == "true"
	}) {
		p.Page.t.Fatalf("the overlay outlines %s, and not %s", p.Overlay.Value(label), words)
	}
}

// Press clicks the overlay's button that matches a selector.
func (p *Pointing) Press(selector string) {
	p.Page.t.Helper()
	p.press(p.middleOf(p.Overlay, fmt.Sprintf("document.querySelector(%q)", selector)))
}

func (p *Pointing) press(x, y float64) {
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.Page.input("Input.dispatchMouseEvent", map[string]any{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

// Write types the note, key by key.
func (p *Pointing) Write(note string) {
	p.Page.t.Helper()
	for _, letter := range note {
		p.Page.input("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": string(letter), "text": string(letter)})
		p.Page.input("Input.dispatchKeyEvent", map[string]any{"type": "keyUp", "key": string(letter)})
	}
	p.Overlay.Until(fmt.Sprintf("remark.value === %q", note))
}

// End presses Enter or Escape, and waits for the pick to be over.
func (p *Pointing) End(key string) {
	p.Page.t.Helper()
	p.Page.Key(key)
	Eventually(p.Page.t, "the pick is over", func() bool {
		var taken bool
		p.Page.devTools.InWorker(p.Page.t, `chrome.storage.session.get("ledger").then(({ ledger }) => ledger.picks.some(({ stage }) => stage === "taken"))`, &taken)
		return !taken
	})
}
