package act

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

// listKit draws a list whose input is a sliver in a box, with the choice beside it. `held` has each list's own state.
const listKit = `<style>.box{border:1px solid;display:flex;flex-wrap:wrap;gap:6px;width:300px;padding:4px;margin-bottom:8px;cursor:pointer}
	.box input{border:0;width:40px;outline:0}.pop{position:absolute;background:#eee;width:300px;max-height:120px;overflow:auto}.pop>*{height:24px}</style>
<body><script>const held = {}
function list(id, all, {chosen = [], many, roles = true, search = true, virtual, remote, veto, free, native} = {}) {
	const add = (parent, html) => (parent.insertAdjacentHTML("beforeend", html), parent.lastElementChild)
	const select = native && add(document.body, '<select hidden id=' + id + '-native>' + all.map(name => '<option>' + name).join("") + '</select>')
	const box = add(document.body, '<div class=box id=' + id + '><span style="display:contents"></span><input aria-label=' + id + '></div>')
	const [face, input] = box.children, pop = add(document.body, '<div class=pop hidden></div>')
	let rows = all
	input.readOnly = !search
	if (roles) Object.assign(input, {role: "combobox", ariaExpanded: false, autocomplete: "new-password"})
	const show = open => { pop.hidden = !open; if (roles) input.ariaExpanded = open; draw() }
	const keep = now => {
		held[id] = chosen = now
		if (select) select.value = now[0]
		face.innerHTML = now.map(name => '<span><span>' + name + '</span>' + (many ? '<b>×</b>' : '') + '</span>').join("")
	}
	function draw() {
		const offered = rows.filter(name => !many || !chosen.includes(name)), from = virtual ? Math.floor(pop.scrollTop / 24) : 0
		const drawn = virtual ? offered.slice(from, from + 6) : offered, gap = count => '<p style="margin:0;height:' + count * 24 + 'px"></p>'
		pop.innerHTML = gap(from) + drawn.map(name => '<div' + (roles ? ' role=option>' : '>') + name + '</div>').join("") + gap(offered.length - from - drawn.length)
	}
	if (virtual) pop.onscroll = draw
	pop.style.overflowAnchor = "none"
	box.onmousedown = pop.onmousedown = event => event.preventDefault()
	box.onclick = ({target}) => target.matches("b") ? keep(chosen.filter(name => name != target.previousSibling.textContent)) : (input.focus(), show(true))
	input.oninput = async () => {
		rows = remote ? await (await fetch("/find?q=" + input.value)).json() : all.filter(name => name.includes(input.value))
		show(true)
	}
	input.onkeydown = ({key}) => { if (key == "Escape") show(false) }
	input.onblur = () => { if (!free) input.value = ""; rows = all; show(false) }
	pop.onclick = ({target: {textContent: name}}) => {
		const before = chosen
		input.value = free ? name : ""
		if (!free) keep(many ? [...chosen, name] : [name])
		if (veto) setTimeout(() => keep(before), 150)
		rows = all
		show(false)
	}
	keep(chosen)
}
const teas = ["Assam", "Ceylon", "Oolong", "Sencha"]</script>`

func (a *agent) holds(list, want string) {
	a.Helper()
	a.Is(fmt.Sprintf("%q", want), "eval", "held."+list+".join()")
}

func TestSelectLeavesExactlyTheChoice(t *testing.T) {
	t.Parallel()
	a := onPage(t, listKit+`<script>list("Chips", teas, {many: true, chosen: ["Assam", "Ceylon"]}); list("One", teas, {chosen: ["Assam"]})
		list("Described", teas, {many: true, chosen: ["Assam"]})
		Object.assign(Described.firstChild, {id: "tags", role: "listbox"})
		Described.lastChild.setAttribute("aria-describedby", "tags")</script>`)
	a.Says("✓", "select", "Described", "Oolong")
	a.holds("Described", "Oolong")
	a.Says("✓", "select", "Chips", "Ceylon", "Sencha")
	a.holds("Chips", "Ceylon,Sencha")
	a.Is("Ceylon, Sencha", "get", "value", "Chips")
	a.Says("Ceylon, Sencha", "snapshot", "-i")
	a.Fails("not_actionable", "takes one option, not 2", "select", "One", "Ceylon", "Oolong")
	a.holds("One", "Assam")
}

func TestAFailedSelectLeavesTheListAsItWas(t *testing.T) {
	t.Parallel()
	a := onPage(t, listKit+`<script>list("Chips", teas, {many: true, search: false, chosen: ["Assam"]}); list("Firm", teas, {veto: true, chosen: ["Assam"]})</script>`)
	a.Fails("not_found", "as it was", "select", "Chips", "Oolong", "Mate", "--timeout", "300")
	a.holds("Chips", "Assam")
	a.Fails("not_actionable", `the page set it to "Assam"`, "select", "Firm", "Oolong")
	a.Is("0", "get", "count", "[aria-expanded=true]")
}

func TestSelectFindsOptionsThatAreNotDrawnOrHaveNoRole(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{
		"/": page(listKit + `<script>list("Long", Array.from({length: 60}, (_, n) => "Lot " + n), {virtual: true, search: false, roles: false})
			list("Remote", [], {remote: true}); list("Styled", teas, {native: true, chosen: ["Assam"]})</script>
			<div id=plain style="cursor:pointer;width:200px" onclick="menu.hidden = !menu.hidden"><span id=shown>Size</span>
			<ul id=menu style="position:absolute;margin:0" onclick="shown.textContent = event.target.textContent"><li>Small<li>Large</ul></div>`),
		"/find": func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(200 * time.Millisecond)
			fmt.Fprintf(w, `["%[1]s Bay", "%[1]s"]`, r.URL.Query().Get("q"))
		},
	})
	a.Says("✓", "select", "#Long", "Lot 47")
	a.holds("Long", "Lot 47")
	a.Says("✓", "select", "Remote", "Oban")
	a.holds("Remote", "Oban")
	a.Says("✓", "select", "#Styled-native", "Sencha")
	a.holds("Styled", "Sencha")
	a.Says("✓", "select", "#plain", "Large")
	a.Is("Large", "get", "text", "#shown")
}

func TestFormChoosesWhereFillOnlyTypes(t *testing.T) {
	t.Parallel()
	a := onPage(t, listKit+`<script>list("Strict", teas); list("Free", teas, {free: true})</script>`)
	a.OK("fill", "Strict", "Oolong")
	a.holds("Strict", "")
	a.Says("✓", "form", "Strict=Oolong", "Free=Nettle")
	a.holds("Strict", "Oolong")
	a.Is("Nettle", "get", "value", "Free")
	a.Fails("not_found", `no option "Nettle"`, "form", "Strict=Nettle")
	a.Is("Oolong", "get", "value", "Strict")
}

func TestSelectUsesTheTargetsOwnListAndKeepsItsRef(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<ul role=listbox onclick="log('wrong')"><li role=option>Fig</ul>
		<button aria-haspopup=listbox onclick="setTimeout(() => own.hidden = false, 120)" id=fruit>Choose</button>
		<ul role=listbox id=own hidden onclick="fruit.textContent = event.target.textContent; hidden = true"><li role=option>Fig<li role=option>Kiwi</ul>
		<button aria-haspopup=listbox onclick="mute.hidden = false">Export</button><ul role=listbox id=mute hidden onclick="hidden = true"><li role=option>CSV</ul>
		<button onclick="log('deleted')">Delete</button>`)
	ref := a.Ref(a.OK("snapshot", "-i"), "Choose")
	a.Says("✓", "select", ref, "Fig")
	a.Is("Fig", "get", "value", ref)
	if said := a.OK("select", "Export", "CSV"); strings.Contains(said, "✓") {
		t.Errorf("a choice that shows nowhere was confirmed: %s", said)
	}
	a.Fails("not_actionable", "is not a list", "select", "Delete", "Fig")
	a.logged("")
}

func TestSelectSeesAChoiceThatIsListedBesideItsList(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<div><button aria-haspopup=listbox onclick="menu.hidden = !menu.hidden">Labels</button>
		<ul role=listbox id=menu hidden><li role=option>bug<li role=option>docs<li role=option>locked</ul><div id=beside></div></div><script>
		menu.onclick = ({target: {textContent: name}}) => { menu.hidden = true
			const listed = [...beside.children].find(chip => chip.textContent === name)
			if (listed) return listed.remove()
			const chip = beside.appendChild(Object.assign(document.createElement("p"), {textContent: name}))
			if (name === "locked") fetch("/").then(() => chip.remove()) }</script>`)
	a.Says("✓", "select", "Labels", "bug")
	a.Says("earlier choices may remain", "select", "Labels", "docs")
	rig.Lacks(t, a.OK("select", "Labels", "locked"), "✓")
	rig.Lacks(t, a.Says("may have taken a choice off", "select", "Labels", "bug"), "✓")
	a.Is("docs", "get", "text", "#beside")
}

func TestSelectOpensTheBranchesOfATree(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<style>[aria-expanded=false]>ul{display:none}li>*{display:inline-block}li>ul{display:block}</style>
		<ul role=tree aria-label=Places onclick="const row = event.target.closest('li'); event.target.matches('i') ? row.ariaExpanded = true : row.ariaSelected = true">
		<li role=treeitem aria-expanded=false><i>▸</i><span>Spain</span><ul role=group><li role=treeitem><span>Vigo</span></ul>
		<li role=treeitem aria-expanded=false><i>▸</i><span>France</span><ul role=group><li role=treeitem><span>Lyon</span></ul></ul>`)
	a.Says("✓", "select", "Places", "Lyon")
	a.Is("Lyon", "get", "text", "[aria-selected=true]")
	a.Is("Lyon", "get", "value", "Places")
}

func TestCheckSeesALateVeto(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{
		"/": page(`<input type=checkbox id=timer onchange="setTimeout(() => checked = false, 150)">
			<input type=checkbox id=server onchange="fetch('/save').then(() => checked = false)">`),
		"/save": func(http.ResponseWriter, *http.Request) { time.Sleep(600 * time.Millisecond) },
	})
	a.Fails("not_actionable", "left it unchecked", "check", "#timer")
	a.Fails("not_actionable", "left it unchecked", "check", "#server")
}

func TestChipsWithNoButtonAreTakenOffToo(t *testing.T) {
	a := onPage(t, `<div id=box style="display:flex;gap:6px;border:1px solid;width:300px"><div class=item>Assam</div><input id=tea style="border:0;background:none;width:40px" role=combobox aria-label=Tea aria-controls=menu aria-expanded=false></div>
		<div id=menu role=listbox hidden></div><script>
		const chosen = () => [...box.querySelectorAll(".item")].map(item => item.textContent)
		const show = open => { menu.hidden = !open; tea.ariaExpanded = open
			menu.innerHTML = ["Assam", "Ceylon", "Oolong"].filter(name => !chosen().includes(name)).map(name => "<div role=option>" + name + "</div>").join("") }
		box.onclick = () => show(true)
		menu.onclick = ({target}) => { tea.insertAdjacentHTML("beforebegin", "<div class=item>" + target.textContent + "</div>"); tea.focus(); show(true) }
		tea.onkeydown = ({key}) => { if (key == "Backspace") tea.previousElementSibling?.remove(); show(key != "Escape") }</script>`)
	a.Says("✓", "select", "Tea", "Ceylon", "Oolong")
	a.Is(`"Ceylon,Oolong"`, "eval", "chosen().join()")
}

func TestSelectSearchesInAnEditableElement(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<div id=box style="display:flex;gap:6px;border:1px solid;width:300px"><span><span>Assam</span><b onclick="parentNode.remove()">×</b></span>
		<span id=tea contenteditable role=textbox aria-autocomplete=both aria-multiline=false style="flex:1"></span></div><div id=menu role=listbox></div><script>
		tea.onclick = tea.oninput = () => menu.innerHTML = ["Ceylon", "Oolong", "Sencha"].filter(name => name.includes(tea.textContent))
			.slice(0, 2).map(name => "<div role=option>" + name + "</div>").join("")
		menu.onclick = ({target: {textContent: name}}) => {
			tea.insertAdjacentHTML("beforebegin", "<span><span>" + name + "</span><b onclick=parentNode.remove()>×</b></span>")
			menu.innerHTML = tea.textContent = "" }</script>`)
	a.Says("✓", "select", "#tea", "Ceylon", "Sencha")
	a.Is(`"Ceylon×Sencha×"`, "eval", "box.textContent.replace(/\\s/g, '')")
}
