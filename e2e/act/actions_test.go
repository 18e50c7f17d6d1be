package act

import (
	"crypto/rand"
	"net/http"
	"testing"

	"tabwire/e2e/rig"
)

func TestTargets(t *testing.T) {
	a := onPage(t, `<body onclick="log(event.target.id)">
		<button id=save>Save</button><button id=all>Save all</button><button id=never hidden>Save</button>
		<search><button id=find>Search</button></search><p><b id=quote>Don’t   stop</b></p>
		<button id=icon aria-label="Close panel">×</button><input id=mail placeholder="Your mail" data-testid='a"b'>
		<div id=card style="width:200px;height:60px;display:grid;place-items:center">Card<button id=inner style="position:absolute">Remove</button></div>`)
	a.OK("batch", "--bail", "click Save", "click all", "click Search", `click "don't stop"`, "click 'close panel'",
		"click //button[2]", "click #card",
		"find role button --name panel", "find last body>button", "find nth 1 body>button", `find testid a"b`, "find placeholder mail fill x")
	a.logged("save all find quote icon all card icon icon all mail")
	message := a.Fails("ambiguous", "matches 2 elements", "click", "sav")
	a.OK("click", a.Ref(message, "Save all"))
	a.Fails("not_found", "matches nothing", "click", "#absent", "--timeout", "50")
	a.Fails("not_found", "matches nothing", "find", "text", "sav", "--exact", "--timeout", "50")
	a.Fails("not_actionable", "is hidden", "click", "#never", "--timeout", "50")
	a.Fails("bad_input", "valid CSS", "click", "css=a[")
}

func TestClickWaitsAndNeverLandsElsewhere(t *testing.T) {
	a := onPage(t, `<body onclick="log(event.target.id)">
		<button id=late disabled>Late</button><button id=shy onpointerover="veil.hidden = false">Shy</button>
		<button id=jumpy onpointerdown="this.style.marginTop = '200px'" style="display:block">Jumpy</button>
		<div id=slider role=button style="position:absolute;top:90px;left:0">Slider</div>
		<div id=veil hidden role=dialog aria-label=Cookies style="position:fixed;inset:0"><button id=agree style="margin:300px" onclick="veil.hidden = true">Agree</button></div>`)
	a.OK("eval", `setTimeout(() => late.disabled = false, 200)`)
	a.OK("click", "#late")
	a.OK("eval", `let x = 0; slider.onclick = () => log(x); const timer = setInterval(() => { slider.style.left = (x += 10) + "px"; if (x == 300) clearInterval(timer) }, 13)`)
	a.OK("click", "#slider")
	a.logged("late 300 slider")

	message := a.Fails("not_actionable", `covered by dialog "Cookies"`, "click", "#shy", "--timeout", "1000")
	a.OK("click", a.Ref(message, "Agree"))
	a.logged("late 300 slider agree")
	a.Fails("not_actionable", "moved away", "click", "#jumpy")
}

func TestFillChecksWhatTheFieldTook(t *testing.T) {
	a := onPage(t, `<input id=plain value=old><textarea id=area>old</textarea><div id=rich contenteditable><p>old <b>text</b></div>
		<input id=phone oninput="this.value = this.value.replace(/\D/g, '').replace(/(\d{3})(\d{3})(\d+)/, '($1) $2-$3')">
		<input id=whole oninput="this.value = this.value.replace(/\D/g, '')">
		<input id=stuck value=fixed oninput="this.value = 'fixed'"><input id=short maxlength=3 value=abc>
		<input id=keys onbeforeinput="return false" onkeydown="if (event.key.length == 1) this.value += event.key">
		<input id=day type=date value=2030-01-01><input id=count type=number><input id=mail type=email value=a@b><p id=prose>Text</p>`)
	for _, field := range []string{"#plain", "#area", "#rich"} {
		a.OK("fill", field, "Zoë <b> 😀")
		a.OK("type", field, "é!")
		a.Is("Zoë <b> 😀é!", "get", "value", field)
		a.OK("fill", field, "")
		a.Is("", "get", "value", field)
	}
	a.OK("fill", "#area", "one\ntwo")
	a.Is("one\ntwo", "get", "value", "#area")
	a.OK("type", "#mail", ".test")
	a.Is("a@b.test", "get", "value", "#mail")
	a.Says(`shows it as "(555) 123-4567"`, "fill", "#phone", "5551234567")
	a.Fails("not_actionable", `holds "15"`, "fill", "#whole", "1.5")
	a.Fails("not_actionable", `holds "fixed"`, "fill", "#stuck", "new")
	a.Fails("not_actionable", "at most 3", "fill", "#short", "wxyz")
	a.Fails("not_actionable", `holds "abc"`, "type", "#short", "d")
	a.OK("fill", "#keys", "42")
	a.Fails("not_actionable", "2031-03-09", "fill", "#day", "3/9/2031")
	a.Is("2030-01-01", "get", "value", "#day")
	a.OK("fill", "#count", "-5")
	a.Fails("not_actionable", "only a number", "fill", "#count", "five")
	a.Fails("not_actionable", "not a text field", "fill", "#prose", "x")
}

func TestChoices(t *testing.T) {
	a := onPage(t, `<form><label>First name * <input name=fn></label><input name=post_code><label><input type=checkbox id=news> News</label>
		<fieldset><legend>Size</legend><label><input type=radio name=s value=s checked>Small</label><label><input type=radio name=s value=l>Large</label></fieldset>
		<label>Land <select name=land><option value=fr>France<option value=pt>Portugal</select></label></form>
		<select id=firm onchange="this.value = 'a'"><option>a<option>b</select><input type=checkbox id=veto onclick="return false">
		<div role=switch aria-checked=false id=dark onclick="setTimeout(() => this.ariaChecked = true, 100)">Dark</div>
		<div role=combobox id=fruit aria-controls=menu onclick="menu.hidden = false">Fruit</div>
		<div role=listbox id=menu hidden onclick="log(event.target.innerText); this.hidden = true"><div role=option>Fig</div><div role=option>Kiwi</div></div>`)
	a.OK("form", `{"first name": "Ada", "Post code": 1815, "news": true, "Size": "large", "land": "Portugal"}`)
	a.Is(`"fn=Ada&post_code=1815&s=l&land=pt true"`, "eval", `new URLSearchParams(new FormData(document.forms[0])) + " " + news.checked`)
	a.Fails("not_found", "Stopped at field 2 of 2", "form", "fn=Bo", "age=3", "--timeout", "300")
	a.Says("already", "check", "News")
	a.Fails("not_actionable", "another button", "uncheck", "Large")
	a.Fails("not_found", `It offers "France", "Portugal"`, "select", "Land", "Spain", "--timeout", "50")
	a.OK("click", a.Ref(a.OK("snapshot", "-i"), `option "France"`))
	a.Is("fr", "get", "value", "Land")
	a.Fails("not_actionable", "did not keep", "select", "#firm", "b")
	a.Fails("not_actionable", "left it unchecked", "check", "#veto")
	a.OK("check", "#dark")
	a.Is("true", "is", "checked", "#dark")
	a.OK("select", "#fruit", "kiwi")
	a.logged("Kiwi")
}

func TestKeysMouseAndScroll(t *testing.T) {
	a := onPage(t, `<body style="margin:0"><div id=pad style="height:100px" ondblclick="log('double')" oncontextmenu="log('menu'); return false" onmouseup="event.shiftKey && log(event.x)"></div>
		<input id=text value=old><div id=pane style="height:50px;overflow:auto"><p style="height:500px">Pane</div>
		<div id=card draggable=true>Card</div><div id=wall>Wall</div>
		<div id=bin style="margin-top:2000px" ondragover="return false" ondrop="log('dropped')">Bin</div>`)
	a.OK("batch", "--bail", "focus #text", "press Control+A", "press Shift+x", "keyboard inserttext yz", "press backspace")
	a.Is("Xy", "get", "value", "#text")
	a.Fails("bad_input", "not a key", "press", "Entr")
	a.OK("batch", "--bail", "dblclick #pad", "click #pad --button right", "keydown Shift", "mouse move 33 40", "mouse down", "mouse up", "keyup Shift")
	a.Fails("not_actionable", "did not accept", "drag", "#card", "#wall")
	a.OK("drag", "#card", "#bin")
	a.logged("double menu 33 dropped")
	a.Says("Scrolled down to 4", "scroll", "down", "9000", "-s", "#pane")
	a.Says("Nothing moved", "scroll", "-s", "#pane")
	a.Says("Scrolled up to 0", "scroll", "up", "9000")
	a.OK("scrollintoview", "Bin")
	a.Is("true", "eval", "scrollY > 1000")
}

func TestActionsSayWhatChanged(t *testing.T) {
	// A session goes on counting refs and tabs, so each run under -count needs its own.
	a := newAgent(t, rig.Shared(t), "changes-"+rand.Text()[:8])
	a.OK("open", rig.Loopback(t, rig.Paths{
		"/": page(`<button onclick="fetch('/data').then(r => r.text()).then(text => out.innerHTML = text)">Load</button><div id=out></div>
			<style>#menu{position:fixed;right:0} #menu a{display:none} #menu:hover a{display:block}</style><div id=menu>Menu<a href=#x>Settings</a></div>
			<button onclick="missing()">Break</button><button onclick="alert('Saved')">Alert</button>
			<button onclick="log(prompt('Name?', 'old')); out.innerHTML = '<button>Undo</button>'">Rename</button>
			<button onclick="history.pushState(0, '', '/?step=2')">Route</button>
			<a href=/file>File</a><a href=/next target=_blank>Beside</a><form action=/next><input aria-label=Query name=q></form><a href=/lost>Lost</a>`),
		"/data": rig.HTML(`<p>Two left</p><button onclick="this.remove()">Buy</button>`),
		"/next": rig.HTML(`<title>Next</title><button onclick="window.close()">Done</button>`),
		"/file": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
			rig.Reply(http.StatusOK, "text/csv", "a,b")(w, r)
		},
	}))
	a.Is("✓ Clicked button \"Load\"\nAppeared:\n- StaticText \"Two left\"\n- button \"Buy\" [ref=e1]", "click", "Load")
	a.Says("Gone: 1 element", "click", "@e1")
	a.Says(`link "Settings" [ref=`, "hover", "#menu")
	a.Says("Page error: ReferenceError: missing is not defined", "click", "Break")
	a.Says(`Alert, dismissed: "Saved"`, "click", "Alert")

	a.Says(`Dialog (prompt): "Name?"`, "click", "Rename")
	a.Fails("dialog_open", "dialog accept", "snapshot")
	a.Says("Name?", "dialog", "status")
	a.Says(`button "Undo"`, "dialog", "accept", "new")
	a.logged("new")
	a.Fails("not_found", "No dialog", "dialog", "dismiss")

	a.Says("/?step=2", "click", "Route")
	a.Says("Download started: report.csv", "click", "File")
	a.Says("New tab, not switched to: [t2]", "click", "Beside")
	a.OK("tab", "t2")
	a.Says("\"Done\"\nTab t2 closed.\nCurrent tab: [t1]", "click", "Done")
	a.OK("fill", "Query", "tea")
	a.Says(`/next?q=tea (HTTP 200) "Next"`, "press", "Enter")
	a.Says("/?step=2", "back")
	a.Says("Navigated to an error page", "click", "Lost")
}
