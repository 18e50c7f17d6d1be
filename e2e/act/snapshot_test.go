package act

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestSnapshotLines(t *testing.T) {
	a := onPage(t, `<h1>Sign <em>up</em></h1><p>It is <b>free</b>. <a href="/terms">Terms</a></p>
		<label>Name <input value="Ada" required></label>
		<select aria-label="Plan"><option>Free<option disabled>Gold</select>
		<label><input type=checkbox hidden checked> Agree</label>
		<button hidden>Hidden</button><div aria-hidden=true style="height:0;overflow:hidden"><button>Muted</button></div>
		<details><summary>More</summary>Folded <button>Inside</button></details>
		<div style="cursor:pointer"><span>Pointed</span></div><span id=heard>Heard</span>
		<table><tr><td>Tea<td><button>Edit</button><tr><td>Milk<td><button>Edit</button></table>
		<script>heard.addEventListener("mousedown", () => {})</script>`)
	a.Is(`- heading "Sign up" [level=1, ref=e1]
- link "Terms" [ref=e2]
- textbox "Name" [required, ref=e3]: Ada
- combobox "Plan" [expanded=false, ref=e4]: Free
  - option "Free" [selected, ref=e5]
  - option "Gold" [disabled, ref=e6]
- checkbox "Agree" [checked=true, ref=e7]
- button "More" [expanded=false, ref=e8]
- generic "Pointed" [ref=e9] clickable [cursor:pointer]
- generic "Heard" [ref=e10] clickable [listener]
- button "Edit" [ref=e11] (in Tea)
- button "Edit" [ref=e12] (in Milk)`, "snapshot", "-i")

	full := a.Says("- paragraph\n  - StaticText \"It is free.\"\n  - link \"Terms\" [ref=e2]", "snapshot")
	rig.Lacks(t, full, "Folded", "Hidden", "Muted")
	a.Is("- cell \"Milk\"\n- button \"Edit\" [ref=e12] (in Milk)", "snapshot", "--filter", "milk", "-c")
	a.Says("/terms]", "snapshot", "-u", "-s", "p")
	a.Is(`- link "Terms" [ref=e2]`, "snapshot", "--only", "a")
	rig.Lacks(t, a.OK("snapshot", "-i", "-d", "0"), "option")

	a.OK("snapshot", "-i")
	a.Says("unchanged", "snapshot", "-i", "--delta")
	a.OK("uncheck", "@e7")
	a.Says("-- checkbox \"Agree\" [checked=true, ref=e7]\n+- checkbox \"Agree\" [checked=false, ref=e7]", "diff", "snapshot")
}

func TestFramesAndShadowRoots(t *testing.T) {
	chrome := rig.Shared(t)
	chrome.Grant(t, "script", "inner.test")
	chrome.Site(t, "inner.test", page(`<input aria-label=Code><span id=go>Go</span>
		<script>go.addEventListener("click", e => top.postMessage(document.querySelector("input").value + e.isTrusted, "*"))</script>`))
	chrome.Site(t, "middle.test", page(`<div id=host></div><script>
		host.attachShadow({mode: "closed"}).innerHTML = '<iframe name=deep title=Inner src="https://inner.test"></iframe>'</script>`))
	a := onPage(t, `<x-card>Slotted</x-card><div style="height:1500px"></div>
		<iframe title=Outer src="https://middle.test" style="width:500px;height:300px;border:9px solid;transform:scale(.8)"></iframe>
		<script>
		const root = document.querySelector("x-card").attachShadow({mode: "closed"})
		root.innerHTML = "<button><slot></slot></button>"
		root.firstChild.onclick = () => log("card")
		onmessage = e => log(e.data)
		</script>`)
	a.OK("wait", "--text", "Go")
	a.Is(`- button "Slotted" [ref=e1]
- Iframe "Outer" [ref=e2]
  - Iframe "Inner" [ref=e3]
    - textbox "Code" [ref=e4]
    - generic "Go" [ref=e5] clickable [listener]`, "snapshot", "-i")
	a.OK("click", "x-card button")
	a.OK("fill", "@e4", "a")
	a.OK("keyboard", "type", "b")
	a.OK("click", "Go")
	a.OK("wait", "--fn", `document.title.includes("ab")`)
	a.logged("card abtrue")

	a.OK("frame", "deep")
	a.Is(`"inner.test"`, "eval", "location.host")
	a.Is("ab", "get", "value", "input")
	a.OK("frame", "main")
	a.Is(`"127.0.0.1"`, "eval", "location.hostname")
}

func TestRefsKeepTheirMeaning(t *testing.T) {
	a := onPage(t, `<ul id=list></ul><section><h2 id=who>Ann</h2><button onclick="log('fired')">Fire</button></section><script>
		const draw = names => { list.innerHTML = names.map(n => "<li><b>" + n + "</b> <button onclick='log(this.parentNode.firstChild.innerText)'>Delete</button>").join("") }
		draw(["Ann", "Bob"])
		</script>`)
	snapshot := a.OK("snapshot", "-i")
	ann, bob, fire := a.Ref(snapshot, "(in Ann)"), a.Ref(snapshot, "(in Bob)"), a.Ref(snapshot, "Fire")

	a.OK("eval", `draw(["Bob", "Ann"])`)
	a.OK("click", ann)
	a.OK("click", bob)
	a.OK("eval", `list.lastChild.firstChild.textContent = who.textContent = "Cy"`)
	renewed := a.Ref(a.Fails("stale_ref", `now button "Delete" (in Cy)`, "click", ann), "Delete")
	a.Fails("stale_ref", "(in Cy)", "click", fire)
	a.OK("click", renewed)
	a.OK("eval", `draw(["Dee"])`)
	a.Fails("stale_ref", "left the page", "click", bob)
	a.logged("Ann Bob Cy")

	a.OK("reload")
	a.Fails("stale_ref", "not a ref of the page", "click", ann)
	rig.Lacks(t, a.OK("snapshot", "-i"), "ref="+ann[1:]+"]", "ref="+bob[1:]+"]")
}

func TestLongSnapshotSpills(t *testing.T) {
	var html strings.Builder
	html.WriteString("<nav>")
	for i := range 500 {
		fmt.Fprintf(&html, `<a href="/%d" style="display:block">Menu %d</a>`, i, i)
	}
	html.WriteString("</nav><main><h1>Orders</h1><table>")
	for i := range 1000 {
		fmt.Fprintf(&html, "<tr><td>Order %d<td><button onclick='log(%d)'>Ship</button>", i, i)
	}
	a := onPage(t, html.String())
	shown := a.OK("snapshot", "-i")
	if !strings.HasPrefix(shown, `- heading "Orders"`) || len(shown) > 13000 {
		t.Errorf("want main content first and about 12,000 characters, got %d:\n%.300s", len(shown), shown)
	}
	path := regexp.MustCompile(`path: (.*)\]`).FindStringSubmatch(shown)[1]
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	a.OK("click", a.Ref(string(whole), "(in Order 987)"))
	a.logged("987")
	a.Says("(in Order 987)", "snapshot", "-i")
	a.Says("Full output path", "get", "html", "main")
}

func TestSecretFieldsAreNeverShown(t *testing.T) {
	a := onPage(t, `<form><input id=p type=password aria-label=Key oninput="this.setAttribute('value', this.value)">
		<input id=c autocomplete=cc-number aria-label=Number oninput="this.value = this.value.replace(/(\d{4})(?=\d)/g, '$1 ')">
		<input id=o autocomplete=one-time-code aria-label=Token oninput="this.value = this.value.slice(0, 4)"></form>`)
	all := a.OK("batch", "--json", "fill #p hunter22", "fill #c 4111111111111111") + a.Fails("not_actionable", "secret", "fill", "#o", "987654")
	a.OK("eval", `p.type = "text"`)
	all += a.OK("batch", "snapshot", "get value #p", "get attr #p value", "get html form", "get text #c", "read --raw")
	rig.Contains(t, all, `textbox "Key" [ref=e1]: [hidden]`)
	rig.Lacks(t, all, "hunter22", "4111", "9876")
}
