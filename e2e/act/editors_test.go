package act

import (
	"fmt"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// codeEditor keeps its document in a model, draws five lines of it, and indents what is typed, as real ones do.
const codeEditor = `<script>
function editor(input, view, text, locked) {
  let from = 0, to = 0
  const draw = () => view.replaceChildren(...text.split("\n").slice(0, 5).map(line => Object.assign(document.createElement("div"), {textContent: line || "\u200b"})))
  const put = added => { if (!locked) text = text.slice(0, from) + added + text.slice(to); from = to = from + added.length; draw() }
  const take = (type, handle) => input.addEventListener(type, event => handle(event) === false || event.preventDefault())
  take("keydown", ({key, ctrlKey, metaKey}) =>
    (ctrlKey || metaKey) && key == "a" ? [from, to] = [0, text.length] : key == "ArrowRight" ? from = to : key == "Backspace" ? put("") : false)
  take("paste", event => put(event.clipboardData.getData("text/plain")))
  take("copy", event => to > from && event.clipboardData.setData("text/plain", text.slice(from, to)))
  take("beforeinput", event => put((event.data ?? "\n").replaceAll("\n", "\n    ")))
  draw()
  return () => text
}
const old = Array.from({length: 200}, (_, i) => "old_" + i).join("\n")
</script>
<div id=proxy style="position:relative;height:100px"><textarea aria-label=Proxy style="position:absolute;width:1px;height:1px;padding:0"></textarea><pre style="position:absolute;inset:0"></pre></div>
<div id=locked style="position:relative;height:100px"><textarea aria-label=Locked style="position:absolute;width:1px;height:1px;padding:0"></textarea><pre></pre></div>
<div id=context style="height:100px"><div role=textbox aria-label=Context tabindex=0 style="height:1px"></div><pre></pre></div>
<div id=editable role=textbox aria-label=Editable contenteditable style="font-family:monospace;white-space:pre"></div>
<script>
context.firstChild.editContext = new EditContext()
const model = {Proxy: editor(...proxy.children, old), Context: editor(...context.children, old), Editable: editor(editable, editable, old)}
editor(...locked.children, old, true)
addEventListener("copy", event => event.isTrusted && log("clipboard"), true)
</script>`

func TestCodeEditorsHoldExactlyTheText(t *testing.T) {
	a := onPage(t, codeEditor)
	const program = "def f(x):\n\tif x:  \n\n        return [1]\n"
	for _, name := range []string{"Proxy", "Context", "Editable"} {
		holds := func(want string) { a.Helper(); a.Is(fmt.Sprintf("%q", want), "eval", "model."+name+"()") }
		a.Says("✓", "type", name, " # end")
		whole := a.Says("old_0\nold_1\n", "get", "value", name)
		if !strings.HasSuffix(whole, "old_198\nold_199 # end") {
			t.Errorf("%s ends with %q", name, whole[len(whole)-30:])
		}
		a.Says("✓", "fill", name, strings.ReplaceAll(program, "\n", "\r\n"))
		holds(program)
		a.Says("✓", "fill", name, "")
		holds("")
	}
	a.Says("✓", "fill", "#proxy pre", "through its lines")
	a.Fails("not_actionable", "unchanged", "fill", "Locked", "new")
	a.logged("")
}

func TestAnEditorWithNoCopyOfItsOwnIsScrolledThrough(t *testing.T) {
	a := onPage(t, `<div id=pane style="height:300px;overflow:auto"><div id=code aria-label=Code contenteditable style="box-sizing:border-box;height:2000px;font:14px/20px monospace"></div></div><script>
		const draw = () => { const top = Math.min(pane.scrollTop / 20 | 0, 80); code.style.paddingTop = top * 20 + "px"
			code.innerHTML = Array.from({length: 20}, (_, i) => "<div>n = " + ((top + i) >> 1) + "</div>").join("") };
		(pane.onscroll = draw)()</script>`)
	var want []string
	for i := range 100 {
		want = append(want, fmt.Sprint("n = ", i/2))
	}
	a.Is(strings.Join(want, "\n"), "get", "value", "Code")
	a.Is("0", "eval", "pane.scrollTop")
	a.Says(strings.Join(want, "\n"), "read")
	a.Is("0", "eval", "pane.scrollTop")
	a.Says("draws only the lines in view", "get", "text", "#pane")

	a.OK("eval", `pane.onscroll = () => { clearTimeout(window.late); window.late = setTimeout(draw, 120) }; 0`)
	a.Is(strings.Join(want, "\n"), "get", "value", "Code")
	a.OK("eval", `pane.onscroll = () => { if (pane.scrollTop < 400 || pane.scrollTop > 900) draw() }; 0`)
	rig.Lacks(t, a.Says("Only the first", "get", "value", "Code"), "n = 49")
}

func TestAHiddenTextAreaAloneIsNoEditorToAReader(t *testing.T) {
	a := onPage(t, `<main><textarea style="position:absolute;width:1px;height:1px;padding:0"></textarea><p>The terms of sale.</p>
		<div style="height:100px;overflow:auto"><p style="height:900px">All sales are final.</p></div></main>`)
	rig.Lacks(t, a.Says("All sales are final.", "read"), "editor")
}

func TestRichEditorsMakeTheirOwnParagraphs(t *testing.T) {
	a := onPage(t, `<div id=chat aria-label=Chat contenteditable><p>Old</p></div><div id=plain aria-label=Plain contenteditable>Old</div>
		<div id=post><p contenteditable>Kept</p><p id=block aria-label=Block contenteditable>Old</p></div><script>
		const pasted = event => (event.preventDefault(), [...new DOMParser().parseFromString(event.clipboardData.getData("text/html"), "text/html").body.children])
		chat.onkeydown = event => event.key == "Enter" && log("sent")
		chat.onpaste = event => chat.replaceChildren(...pasted(event))
		block.onpaste = event => block.replaceWith(...pasted(event).map(p => Object.assign(p, {contentEditable: true})))</script>`)
	const note = "Dear <Ada>,\nSee you at 5."
	for _, name := range []string{"Chat", "Plain", "Block"} {
		a.Says("✓", "fill", name, note)
	}
	a.Is(`"Dear <Ada>,|See you at 5.|Kept|Dear <Ada>,|See you at 5."`, "eval", `[...chat.children, ...post.children].map(p => p.textContent).join("|")`)
	a.Is(note, "get", "value", "Plain")
	a.logged("")
}

func TestATerminalTakesKeysAndIsReadOffItsCanvas(t *testing.T) {
	a := onPage(t, `<div id=box><canvas width=400 height=60></canvas><textarea aria-label=Input style="position:absolute;left:-999em;width:0;height:0;opacity:0"></textarea></div><script>
		const [canvas, input] = box.children
		let screen = "$ ", line = "", from, selected
		input.onkeydown = event => { event.preventDefault()
			if (event.key.length == 1) { line += event.key; screen += event.key }
			if (event.key == "Enter") { log(line); line = ""; setTimeout(() => screen += "\nnotes.txt\n$ ", 100) } }
		canvas.onmousedown = event => from = event.clientY
		canvas.onmouseup = event => selected = event.clientY - from > 50
		box.oncopy = event => selected && event.clipboardData.setData("text/plain", screen)</script>`)
	a.Fails("not_actionable", "is a terminal", "fill", "#box", "rm notes.txt")
	a.Says("✓", "type", "#box", "ls -l")
	a.Says("✓", "keyboard", "type", "a\n")
	a.OK("wait", "--text", "notes.txt")
	a.Says("$ ls -la\nnotes.txt", "get", "value", "#box")
	a.Says("draws on a canvas", "read")
	a.Is("false", "eval", "selected")
	a.logged("ls -la")
}

func TestKeysAtWhatTakesNoTextAreNoSuccess(t *testing.T) {
	a := onPage(t, `<button>Inert</button><div id=game tabindex=0 onkeydown="log(event.key)">Game</div>`)
	a.Fails("not_actionable", "takes no text", "type", "Inert", "abc")
	rig.Lacks(t, a.Says("takes no text", "type", "#game", "ab"), "✓")
	rig.Lacks(t, a.Says("takes no text", "keyboard", "type", "c"), "✓")
	a.logged("a b c")
}
