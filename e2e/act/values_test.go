package act

import (
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestFillIsHeardOnceAndJudgedAfterBlur(t *testing.T) {
	a := onPage(t, `<form onsubmit="log('sent'); return false"><label>Name <input onchange="log('change')" onkeyup="event.key == 'a' && log('keyup')"></label></form>
		<label>Guests <input value=1 onblur="value = Math.min(value, 8)"></label>
		<label>Day <input onblur="value = value.split('-').reverse().join('/')"></label>
		<label>Town <input oninput="hint.hidden = false" onblur="hint.hidden = true"></label><div id=hint hidden style="position:absolute;left:0;right:0;height:60px">Oban</div>
		<p style="margin-top:90px"><button onclick="rename.hidden = false; rename.focus()">Rename</button><input id=rename hidden onblur="hidden = true" onchange="log('renamed')">
		<p><input aria-label=Due role=combobox aria-haspopup=grid aria-expanded=false onblur="dataset.kept = value">
		<p><input id=code onfocus="setTimeout(() => setSelectionRange(0, 0), 10)">
		<p><input id=price value=$5.00 onfocus="queueMicrotask(() => { hidden = true; plain.hidden = false; plain.focus() })">
		<input id=plain value=5 hidden onblur="hidden = true; price.hidden = false; price.value = '$' + Math.min(value, 99).toFixed(2)">`)
	a.Says("✓", "fill", "Name", "Ada")
	a.OK("press", "Enter")
	a.logged("keyup change sent")
	a.Fails("not_actionable", `holds "8"`, "fill", "Guests", "12")
	a.Fails("not_actionable", `holds "8"`, "fill", "Guests", "13")
	a.Says(`shows it as "09/03/2031"`, "fill", "Day", "2031-03-09")
	a.Says("✓", "fill", "Due", "3/9/2031")
	a.Is("3/9/2031", "get", "attr", "Due", "data-kept")
	a.Says("✓", "type", "#code", "0123456789")
	a.Says(`shows it as "$12.50"`, "fill", "#price", "12.5")
	a.Fails("not_actionable", `holds "$99.00"`, "fill", "#price", "120")
	a.OK("fill", "Town", "Ob")
	a.Is("true", "is", "visible", "#hint")

	a.OK("click", "Rename")
	a.Says("✓", "fill", "#rename", "notes")
	a.Is("true", "is", "visible", "#rename")
	a.OK("press", "Tab")
	a.logged("keyup change sent renamed")
}

func TestADateIsJudgedByItsOpenCalendar(t *testing.T) {
	for mark, cell := range map[string]string{
		"ARIA":      `"<b aria-selected=" + isChosen + ">" + n + "</b>"`,
		"class":     `"<i class='day " + (isChosen ? "on" : n == 20 ? "today" : "") + "' title=" + n + "><b>" + n + "</b></i>"`,
		"attribute": `"<b data-on=" + isChosen + (n % 7 == 2 ? " class=weekend>" : ">") + n + "</b>"`,
	} {
		t.Run(mark, func(t *testing.T) {
			a := onPage(t, `<input id=due onfocus="month.hidden = false" oninput="draw(.../^\d+\/(\d+)\/(\d{4})$/.exec(value) ?? [])">
				<div id=month hidden style="position:absolute;width:200px"></div><script>
				const cell = (n, isChosen) => `+cell+`
				function draw(_, day, year = 2030) {
					month.innerHTML = "March " + year + " " + Array.from({length: 31}, (_, n) => cell(n + 1, n + 1 == day)).join(" ")
				}
				draw()</script>`)
			a.Says("✓", "fill", "#due", "3/9/2031")
			a.Says("calendar does not show that date", "fill", "#due", "2030-03-09")
		})
	}
}

func TestSlidersAreSetOrLeftAsTheyWere(t *testing.T) {
	a := onPage(t, `<script>function slider(name, max, step, sign) {
		const track = document.body.appendChild(document.createElement("div"))
		track.style = "width:400px;height:20px;margin:20px"
		track.innerHTML = '<span role=slider tabindex=0 aria-valuemin=0 aria-valuenow=10 style="display:block;width:12px;height:20px"></span>'
		const thumb = Object.assign(track.firstChild, {ariaLabel: name, ariaValueMax: max})
		const set = value => thumb.ariaValueNow = Math.max(0, Math.min(max, Math.round(value / step) * step))
		thumb.onkeydown = ({key}) => set(+thumb.ariaValueNow + step * ({ArrowRight: sign, ArrowLeft: -sign}[key] ?? 0))
		track.onpointerdown = event => set((event.clientX - track.offsetLeft) / 400 * max)
	}</script><body><script>slider("Volume", 100, 5, 1); slider("Mirrored", 100, 5, -1); slider("Price", 5000, 1, 1)</script>`)
	for name, value := range map[string]string{"Volume": "70", "Mirrored": "25", "Price": "3777"} {
		a.Says("✓", "fill", name, value)
		a.Is(value, "get", "attr", name, "aria-valuenow")
	}
	a.Fails("not_actionable", "at 70, as before", "fill", "Volume", "42")
	a.Fails("not_actionable", "from 0 to 100", "fill", "Volume", "101")
	a.Says("✓", "form", "Volume=0")
	a.Is("0", "get", "value", "Volume")
}

func TestAFormKeepsItsOrderAndChecksEveryFieldAtTheEnd(t *testing.T) {
	a := onPage(t, `<label>Zone <select onchange="area.value = ''"><option>North<option>South</select></label><label>Area <input id=area></label>`)
	a.Fails("not_actionable", `textbox "Area" now holds nothing`, "form", "Area=Leith", "Zone=South")
	a.chrome.OK(t, "call", "browse97_fill", `{"fields": {"Zone": "North", "Area": "Oban"}}`, "--session", a.session)
	a.Is("Oban", "get", "value", "Area")
}

func TestLongTextComesFromStandardInput(t *testing.T) {
	a := onPage(t, `<textarea id=notes></textarea>`)
	fill := func(input string) (string, error) {
		command := a.chrome.Command(t.Context(), "browser", "--session", a.session, "fill", "#notes", "--stdin")
		command.Stdin = strings.NewReader(input)
		out, err := command.CombinedOutput()
		return string(out), err
	}
	if out, err := fill("\ufeff" + strings.Repeat("  café\r\n", 500)); err != nil {
		t.Fatal(out)
	}
	a.Is("true", "eval", `notes.value === "  café\n".repeat(500)`)
	out, _ := fill("caf\xe9")
	rig.Contains(t, out, "not UTF-8")
	a.Fails("bad_input", "needs one text", "fill", "#notes")
}

func TestControlsThatKeepTheirStateElsewhere(t *testing.T) {
	a := onPage(t, `<input id=drifting type=checkbox role=switch aria-checked=false onclick="ariaChecked = ariaChecked != 'true'; return false">
		<input id=stale type=checkbox role=switch aria-checked=false>
		<p><input type=checkbox style="position:absolute;z-index:-1;opacity:0"><label style="display:block;padding:4px 30px" onclick="previousSibling.click()">Alerts</label></p>
		<p><select aria-label=Port style="position:absolute;width:1px;height:1px;border:0;padding:0;clip:rect(0 0 0 0)"><option>Leith<option>Oban</select><span>
		<span id=port role=combobox aria-label=Port aria-controls=ports tabindex=0 onclick="ports.hidden = false">Leith</span></span></p>
		<ul id=ports role=listbox hidden onmousedown="log(port.textContent = port.parentNode.previousSibling.value = event.target.textContent); innerHTML = innerHTML" onmouseup="hidden = true"><li role=option>Leith<li role=option>Oban</ul>`)
	for _, toggle := range []string{"#drifting", "#stale", "Alerts"} {
		a.Says("✓", "check", toggle)
		a.Is("true", "is", "checked", toggle)
		a.Says("✓", "uncheck", toggle)
	}
	a.Says("✓", "select", "Port", "Oban")
	a.logged("Oban")
}
