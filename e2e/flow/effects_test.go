package flow

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestARunStopsWhereTheEffectDiffers(t *testing.T) {
	a, site := newAgent(t), newApp(t, itemForm, nil)
	job := recordItem(a, site)
	const odd = `--json {{kind}} "$1" #x @e1`
	a.Says("/items/98", "flow", "run", job, "title="+odd, "kind=plain")
	site.got(t, odd)

	rig.Contains(t, a.stops("flow", "run", job, "title=", "kind=plain"), "step 4 of 4", "a field is invalid", `textbox "Title"`)
	site.answer(func(w http.ResponseWriter, r *http.Request) bool {
		page(`<p role=alert>That title is taken</p>`+itemForm)(w, r)
		return true
	})
	out := a.stops("batch", "--bail", "flow run "+job+" title=Again kind=plain", "click Create")
	rig.Contains(t, out, `The page says "That title is taken"`, "Step 4 may have changed something", "Not run: the last 1 command")
	site.got(t, "Again")
}

func TestAMessageMayVaryOnlyInItsValues(t *testing.T) {
	notes := func(message string) string {
		return `<input aria-label=Note><button onclick="const note = document.querySelector('input').value; out.textContent = ` + message + `">Add</button><p id=out>`
	}
	a, site := newAgent(t), newApp(t, notes("`Saved ${note} as R-${Date.now()}, 1 note`"), nil)
	a.OK("flow", "start")
	a.OK("batch", "open "+site.URL, "fill Note milk", "click Add")
	job := a.save("note=milk")
	site.show(notes("`Saved ${note} as R-${Date.now()}, 12 notes`"))
	a.Says("✓ Ran", "flow", "run", job, "note=tea (green)")
	site.show(notes("`Not saved: ${note}`"))
	a.Fails("changed_layout", `should have said "Saved tea as`, "flow", "run", job, "note=tea", "--timeout", "1000")
}

func TestASlowEffectAndACodeInBoxes(t *testing.T) {
	body := func(delay string) string {
		const boxes = `<input maxlength=1 oninput="this.nextElementSibling.focus()">`
		return `<button onclick="setTimeout(() => code.hidden = false, ` + delay + `)">Start</button><p id=code hidden>` + strings.Repeat(boxes, 4) +
			`<button onclick="send([...code.querySelectorAll('input')].map(box => box.value).join(''))">Check</button>`
	}
	a, site := newAgent(t), newApp(t, body("0"), nil)
	a.OK("flow", "start")
	a.OK("batch", "--bail", "open "+site.URL, "click Start", "find first input type 4821", "click Check")
	job := a.save()
	rig.Lacks(t, strings.ReplaceAll(a.read("job.json"), site.URL, ""), "4821")
	site.show(body("2000"))
	a.OK("flow", "run", job, "code=7730")
	site.got(t, "4821", "7730")
}

func TestAMistakeIsRefusedBeforeAnyStep(t *testing.T) {
	a, site := newAgent(t), newApp(t, "", rig.Paths{"/": func(http.ResponseWriter, *http.Request) { t.Error("a step was run") }})
	a.Fails("bad_input", "not recording", "flow", "save", a.path("job.json"))
	flowWith := func(step string) string {
		return a.write("job.json", `{"format": 1, "params": ["who"], "steps": [{"do": "open", "args": ["`+site.URL+`/?q={{who}}"]}, `+step+`]}`)
	}
	for step, want := range map[string]string{
		`{"do": "clik"}`:                   `Did you mean "click"`,
		`{"do": "click", "args": ["@e3"]}`: `needs a "target"`,
		`{"do": "click", "target": {"role": "button", "title": "Go"}}`:           `unknown field "title"`,
		`{"do": "click", "target": {"css": "#{{who}}"}}`:                         `cannot stand in "css"`,
		`{"do": "click", "target": {"text": "Go"}, "flags": ["--button=third"]}`: "must be one of",
		`{"do": "back", "flags": ["--session=other"]}`:                           "has no flag --session",
		`{"do": "fill", "target": {"role": "textbox"}, "args": ["{{whom}}"]}`:    "{{whom}} is not among",
		`{"do": "fill", "target": {"role": "textbox"}}`:                          "needs one text",
		`{"do": "wait", "args": ["{{who}}"]}`:                                    "no parameter as a selector",
	} {
		rig.Contains(t, a.Fails("bad_input", want, "flow", "run", flowWith(step), "who=x"), "Nothing was run", "Step 2")
	}
	job := flowWith(`{"do": "back"}`)
	a.Fails("bad_input", "needs who=VALUE", "flow", "run", job)
	a.Fails("bad_input", "has no parameter whom", "flow", "run", job, "who=x", "whom=y")
}

func TestSecretsAreNeverWritten(t *testing.T) {
	const form = `<form onsubmit="send([...new FormData(this).values(), new URLSearchParams(location.search).get('token')].join('|')); return false">
<label>User <input name=u></label><label>Password <input name=p type=password></label><label>Card <input name=c></label>
<label>Code <input name=o autocomplete=one-time-code></label><label>Remark <input name=r></label><button>Pay</button></form>`
	recorded := []string{"Tr0ub4dor&3x", "4111 1111 1111 1111", "902117", "aZ3kQ9mX2pL7vB5n"}
	given := []string{"c0rrect-H0rse#9", "5555555555554444", "331908", "Yh6/Tg8+Rf4eD2wS"}
	a, site := newAgent(t), newApp(t, form, nil)
	a.OK("flow", "start")
	a.OK("open", site.URL+"/?token="+recorded[3])
	a.OK("form", "User=ada", "Password="+recorded[0], "Card="+recorded[1], "Remark=it is "+recorded[0])
	a.OK("focus", "Code")
	a.OK("keyboard", "type", recorded[2])
	a.OK("click", "Pay")
	site.got(t, "ada|Tr0ub4dor&3x|4111 1111 1111 1111|902117|it is Tr0ub4dor&3x|aZ3kQ9mX2pL7vB5n")
	written := a.OK("batch", "--json", "flow save "+a.path("job.json")+" --param pw="+recorded[0]+" --param user=ada")
	job := a.path("job.json")
	a.Log(a.read("job.json"))
	a.Fails("bad_input", "pw=VALUE, token=VALUE, card=VALUE, code=VALUE", "flow", "run", job, "user=bob")

	rows := a.write("rows.csv", "pw,user,card,code\n"+given[0]+",bob,"+given[1]+","+given[2])
	written += a.OK("flow", "run", job, "--each", rows, "token="+given[3])
	site.got(t, "bob|c0rrect-H0rse#9|5555555555554444|331908|it is c0rrect-H0rse#9|Yh6/Tg8+Rf4eD2wS")
	site.show(strings.Replace(form, "Pay", "Send", 1) + `<script>document.write("<h1>" + location.search + "</h1>")</script>`)
	written += a.stops("--json", "--timeout", "1000", "flow", "run", job, "user=bob", "pw="+given[0], "card="+given[1], "code="+given[2], "token="+given[3])

	written += a.read("job.json") + a.read("rows.csv.job.progress.json") + a.CLI.OK(t, "log")
	for _, secret := range append(recorded, given...) {
		rig.Lacks(t, written, secret, url.QueryEscape(secret))
	}
}
