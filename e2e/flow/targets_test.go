package flow

import (
	"fmt"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func people(layout string, names ...string) string {
	var rows strings.Builder
	for i, name := range names {
		fmt.Fprintf(&rows, layout, i+1, name)
	}
	return rows.String()
}

func TestATargetIsFoundByItsRow(t *testing.T) {
	for kind, layout := range map[string][2]string{
		"table": {"<table>%s</table>", `<tr class=CLASS><td>%d<td>%s<td><button onclick="send('%[2]s')">Remove</button>`},
		"cards": {"<main>%s</main>", `<div class=CLASS data-n=%d><div><h3>%s</h3></div><div><span>Active</span><button onclick="send('%[2]s')">Remove</button></div></div>`},
	} {
		t.Run(kind, func(t *testing.T) {
			list := func(names ...string) string { return fmt.Sprintf(layout[0], people(layout[1], names...)) }
			a, site := newAgent(t), newApp(t, list("Ada", "Bob", "Cy"), nil)
			a.OK("open", site.URL)
			a.OK("flow", "start")
			a.stops("click", "#nothing", "--timeout", "1")
			a.OK("click", a.ref("Remove", "Bob"))
			site.got(t, "Bob")
			job := a.save("who=Bob")
			rig.Contains(t, a.read("job.json"), `{"role": "button", "name": "Remove", "row": ["{{who}}"]`, `"do": "open"`)
			rig.Lacks(t, a.read("job.json"), "@e", "nothing", "Bob")

			site.show(list("Ada Lee", "Cy", "A* #", "Bob", "Ada"))
			a.Says("✓ Ran 2 steps", "flow", "run", job, "who=Ada")
			a.OK("flow", "run", job, "who=A* #")
			site.got(t, "Ada", "A* #")

			// The one button that is left belongs to someone else.
			site.show(list("Bob", "Ada") + `<script>document.querySelectorAll("button")[1].remove()</script>`)
			rig.Contains(t, a.stops("flow", "run", job, "who=Ada", "--timeout", "1000"), "step 2 of 2", `in the row of "Ada"`, "matches nothing", `button "Remove" [ref=e`)
			site.show(list("Ada", "Ada"))
			a.Fails("ambiguous", "matches 2 elements", "flow", "run", job, "who=Ada")
			site.got(t)
		})
	}
}

func TestANameInAnotherColumnIsNotTheRow(t *testing.T) {
	staff := func(pairs ...string) string {
		table := "<table><tr><th>Name<th>Manager<th>"
		for _, pair := range pairs {
			name, manager, _ := strings.Cut(pair, " ")
			table += fmt.Sprintf(`<tr><td>%s<td>%s<td><button onclick="send('%[1]s')">Remove</button>`, name, manager)
		}
		return table + "</table>"
	}
	a, site := newAgent(t), newApp(t, staff("Ada Cy", "Bob Ada", "Cy Dee"), nil)
	a.OK("flow", "start")
	a.OK("batch", "open "+site.URL, "find first button click")
	job := a.save("who=Ada")
	rig.Contains(t, a.read("job.json"), `"row": ["{{who}}"], "column": "Name"}`)
	a.OK("flow", "run", job, "who=Cy")
	a.Fails("not_found", "matches nothing", "flow", "run", job, "who=Dee", "--timeout", "1000")
	site.got(t, "Ada", "Cy")
}

func TestADialogMayQuoteTheRowThatAParameterPicks(t *testing.T) {
	const row = `<tr><td>10%d<td>%s<td><a href=#ask onclick="who = '%[2]s'; title2.textContent = 'Remove %[2]s?'; ask.showModal()">Remove</a>`
	const dialog = `<dialog id=ask><h2 id=title2></h2><button onclick="ask.close(); send(who); out.textContent = 'Removed ' + who">Yes</button></dialog><p id=out>`
	a, site := newAgent(t), newApp(t, "<table>"+people(row, "Ada Lovelace", "Bob Kahn")+"</table>"+dialog, nil)
	a.OK("flow", "start")
	a.OK("batch", "--bail", "open "+site.URL, "find last a click", "click Yes")
	a.Says("✓ Ran", "flow", "run", a.save("id=102"), "id=101")
	site.got(t, "Bob Kahn", "Ada Lovelace")
}

func TestTargetsOfEveryKind(t *testing.T) {
	const body = `<nav><a href="#in" onclick="send('inbox')">Inbox <span>%d</span></a></nav>
<button onclick="send('outer')">Save</button><iframe title=Editor src=/inner></iframe>
<div class=CLASS style="cursor:pointer" onclick="send('tile')"><b>Blue {{tile}}</b></div>
<button onclick="if (confirm('Empty the bin of %[1]d?')) send('bin')"><i>Empty</i></button>
<label><input type=checkbox onchange="send('box')"> Notify</label>
<input type=file aria-label=Picture onchange="send(this.files[0].name)"><a href=/other target=_blank>Other</a>
<script>setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<button onclick=\"send('late')\">Late</button>"), %[2]d)</script>`
	a := newAgent(t)
	site := newApp(t, fmt.Sprintf(body, 3, 0), rig.Paths{
		"/inner": page(`<button id=in onclick="send('inner')">Save</button>`),
		"/other": page(`<button onclick="send('other')">Go</button>`),
	})
	a.OK("flow", "start")
	a.OK("batch", "--bail", "open "+site.URL, "click Late", "click 'nav a'", "click #in", "find first div click", "click i", "dialog accept",
		"check Notify", "upload [type=file] "+a.write("one.txt", "1"), "eval 1", "click Other", "tab t2", "find role button click --name Go", "tab close")
	site.got(t, "late", "inbox", "inner", "tile", "bin", "box", "one.txt", "other")
	a.Says("Left out: `eval`", "flow", "save", a.path("job.json"))
	job := a.save("file=" + a.path("one.txt"))
	rig.Lacks(t, a.read("job.json"), "css", "t2")

	site.show(fmt.Sprintf(body, 14, 700))
	a.Fails("not_found", "Nothing was run", "flow", "run", job, "file="+a.path("two.txt"))
	a.Says("✓ Ran 13 steps", "flow", "run", job, "file="+a.write("two.txt", "2"))
	site.got(t, "late", "inbox", "inner", "tile", "bin", "box", "two.txt", "other")
}
