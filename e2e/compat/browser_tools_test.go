package compat

import (
	"fmt"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestWebSearch(t *testing.T) {
	a := newAgent(t)
	a.site("html.duckduckgo.com", engine(`<div id=links>%s</div>`,
		`<div class="result web-result"><h2><a class=result__a href="%s">%s</a></h2><a class=result__snippet>%s</a></div>`,
		"https://tides.test/a", "https://old.tides.test/b", "https://nottides.test/c"))
	a.call("web_search", `{"query": "tide tables"}`, "1. [Result 1 for tide tables](https://tides.test/a)\n   All about tide tables", "3. [")
	filtered := a.call("web_search", `{"query": "tide tables", "allowed_domains": ["tides.test"], "blocked_domains": ["old.tides.test"]}`, "https://tides.test/a")
	rig.Lacks(t, filtered.Text, "old.tides.test/b", "nottides")

	for provider, key := range map[string]string{"google": "GOOGLE_CSE_API_KEY", "brave": "BRAVE_SEARCH_API_KEY"} {
		answer := a.cli.With("WEB_SEARCH_PROVIDER="+provider).JSON(t, "call", "web_search", `{"query": "tide tables"}`)
		rig.Contains(t, answer.Error.Message, key)
	}
}

func TestWebVisitFetchesOrRenders(t *testing.T) {
	a := newAgent(t)
	a.site("docs.test", rig.Paths{"/guide": article("knots"), "/app": page("App", `<div id=root></div><script>
		console.log("booted"); root.innerHTML = "<h1>App</h1>" + "<p>Drawn by a script, at some length.</p>".repeat(20)</script>`)})
	method := func(arguments string, parts ...string) string {
		return a.call("web_visit", arguments, parts...).Details.Method
	}
	got := []string{
		method(`{"url": "https://docs.test/guide"}`, "Source: https://docs.test/guide\nMethod: fetch\n\n# knots\n", "Point 30"),
		method(`{"url": "https://docs.test/app"}`, "Drawn by a script"),
	}
	a.fails("not_found", "web_screenshot", "web_console", `{}`)
	got = append(got, method(`{"url": "https://docs.test/app", "render": true}`, "Method: agent-browser", "# App", "Drawn by a script"))
	if fmt.Sprint(got) != "[fetch agent-browser agent-browser]" {
		t.Errorf("the methods were %v", got)
	}
	a.call("web_console", `{}`, "[LOG       ] booted")
	a.fails("http_status", "404", "web_visit", `{"url": "https://docs.test/gone"}`)
}

// seen describes the one picture of a result.
func (a *agent) seen(got result) string {
	a.Helper()
	if len(got.Images) != 1 {
		return fmt.Sprint(len(got.Images), " pictures")
	}
	picture := rig.Picture(a.T, got.Images[0].Data)
	size := picture.Bounds().Size()
	return fmt.Sprintf("%dx%d of %s", size.X, size.Y, rig.Colour(picture, size.X/2, size.Y/2))
}

func TestWebScreenshot(t *testing.T) {
	a := newAgent(t, rig.VisionModel(t)...)
	a.site("shop.test", page("Shop", `<style>body { background: #00f } @media (width < 500px) { body { background: #f00 } }</style>`))
	a.fails("not_found", "No page is open", "web_screenshot", `{}`)
	for _, example := range [][2]string{
		{`{"url": "https://shop.test"}`, "1280x800 of #00f"},
		{`{"viewport": "mobile"}`, "390x844 of #f00"},
		{`{"viewport": "mobile", "width": 600}`, "600x844 of #00f"},
		{`{"width": 320, "height": 200}`, "320x200 of #f00"},
	} {
		if got := a.seen(a.call("web_screenshot", example[0])); got != example[1] {
			t.Errorf("%s gave %s, want %s", example[0], got, example[1])
		}
	}

	described := a.call("web_screenshot", `{"analyze": true, "analyze_prompt": "logo.png"}`, "eyes sees 1280x800 of #00f. Asked: logo.png")
	a.cli = a.cli.With("WEB_SCREENSHOT_ANALYZE=yes", "WEB_SCREENSHOT_MODEL=google:gemini-2.5-flash")
	byDefault := a.call("web_screenshot", `{}`, "gemini-2.5-flash sees 1280x800")
	acted := a.call("web_interact", `{"action": "wait", "timeout": 0, "analyze_prompt": "Any errors?"}`, "Action completed: wait", "Asked: Any errors?")
	overruled := a.call("web_screenshot", `{"analyze": false}`)
	if got := fmt.Sprint(len(described.Images), len(byDefault.Images), len(acted.Images), len(overruled.Images)); got != "0 0 0 1" {
		t.Errorf("the numbers of pictures were %s", got)
	}
}

func TestWebInteractAndWebConsole(t *testing.T) {
	a := newAgent(t)
	a.fails("not_found", "No page is open", "web_interact", `{"action": "scroll"}`)
	a.site("shop.test", page("Shop", `<body style="height:3000px" onchange="console.info(event.target.value)">
		<label>Name <input value=Old oninput="console.debug('name=' + value)" onchange="event.stopPropagation()"></label>
		<select id=size><option>Small<option value=L>Large</select> <span onmouseenter="console.warn('hovered\n[log] no entry')">Help</span>
		<button onclick="document.body.style.background = '#0f0'; null.x">Save</button><button>Save all</button>
		<button onclick="confirm('Sure?')">Delete</button><a href=#>More</a><a href=#>More</a>`))
	a.call("web_visit", `{"url": "https://shop.test", "render": true}`)
	a.call("web_console", `{}`, "No console output captured yet.")

	a.call("web_interact", `{"action": "type", "text": "Name", "value": "--New"}`, "Action completed: type")
	a.call("web_interact", `{"action": "select", "selector": "#size", "value": "Large"}`)
	a.call("web_interact", `{"action": "hover", "text": "hel"}`)
	if got := a.seen(a.call("web_interact", `{"action": "click", "text": "Save"}`, "Action completed: click")); !strings.HasSuffix(got, "#0f0") {
		t.Errorf("the picture is %s", got)
	}
	a.call("web_interact", `{"action": "scroll"}`, "to 500 of")
	a.call("web_interact", `{"action": "scroll", "direction": "up", "amount": 120}`, "to 380 of")
	a.fails("ambiguous", "More", "web_interact", `{"action": "click", "text": "More"}`)
	a.fails("bad_input", "needs a value", "web_interact", `{"action": "type", "text": "Name"}`)
	a.fails("bad_input", "a selector or a text", "web_interact", `{"action": "click"}`)

	a.call("web_console", `{}`, "[DEBUG     ] name=--New\n[INFO      ] L\n[WARN      ] hovered\n  [log] no entry\n", "[PAGE-ERROR] TypeError")
	rig.Lacks(t, a.call("web_console", `{"level": ["warn", "page-error"]}`, "hovered", "TypeError").Text, "name=")
	a.call("web_console", `{"clear": true}`, "name=")
	a.call("web_console", `{}`, "No console output captured yet.")

	a.call("web_interact", `{"action": "click", "text": "Delete"}`, "Action completed: click", "No picture", "Sure?")
}
