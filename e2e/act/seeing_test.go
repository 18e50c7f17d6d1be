package act

import (
	"testing"

	"tabwire/e2e/rig"
)

func TestTransparentOrClippedIsNotVisible(t *testing.T) {
	a := onPage(t, `<style>.row a{opacity:0;pointer-events:none}.row:hover a{opacity:1;pointer-events:auto}@keyframes in{to{opacity:1}}</style>
		<div id=toast style="position:fixed;bottom:0;opacity:0;pointer-events:none">Payment <b>received</b><button>Undo</button></div>
		<div style="height:0;overflow:hidden"><p id=folded>Folded words</p><button>Tucked</button><p id=escaped style="position:fixed;right:0;top:0">Escaped</p></div>
		<nav style="position:fixed;left:0;width:200px;transform:translateX(-100%)"><a id=drawer href=#>Drawer</a></nav>
		<div style="width:100px;overflow:hidden"><div style="display:flex;transform:translateX(0)"><p style="flex:0 0 100px">One<p id=slide style="flex:0 0 100px">Two</div></div>
		<div style="height:30px;overflow:auto"><p style="margin-top:200px" id=scrolled>Scrolled away</div>
		<p id=fading style="opacity:0;animation:in 1s 60s">Fading in</p>
		<p class=row>Tea <a href=#>Remove</a></p>
		<p><span><input id=box type=checkbox aria-label=Agree style="opacity:0;position:absolute">☐</span>
		<span><input id=range type=range aria-label=Level style="position:absolute;clip:rect(0 0 0 0)">─</span>
		<button style="opacity:0" onclick="log('ghost')">Ghost</button>
		<button onclick="toast.style.opacity = 1">Pay</button>
		<p id=later style="margin-top:3000px;opacity:0">Shown on scroll`)
	for id, want := range map[string]string{
		"toast": "false", "folded": "false", "drawer": "false", "slide": "false", "later": "false",
		"escaped": "true", "scrolled": "true", "fading": "true", "box": "true", "range": "true",
	} {
		a.Is(want, "is", "visible", "#"+id)
	}
	all := a.OK("snapshot")
	rig.Lacks(t, all, "Payment", "Undo", "Folded", "Tucked", "Drawer")
	for _, want := range []string{"Escaped", "Scrolled away", "Fading in", `link "Remove"`, `"Agree"`, `"Level"`, "Shown on scroll"} {
		rig.Contains(t, all, want)
	}
	a.OK("check", "Agree")
	a.OK("click", "Ghost")
	a.logged("ghost")
	a.Fails("timeout", "in vain", "wait", "--text", "Payment received", "--timeout", "200")
	a.OK("wait", "#toast", "--state", "hidden")
	a.OK("click", "Pay")
	a.OK("wait", "--text", "Payment received")
}

func TestAriaHiddenHidesOnlyDecorationAndWhatIsBehindAModal(t *testing.T) {
	a := onPage(t, `<main id=app><div><div aria-hidden=true style="pointer-events:none"><div>$ make: done</div></div></div>
		<p><span aria-hidden=true style="display:inline-block;width:20px;overflow:hidden">schedule</span> Noon
		<p><span aria-hidden=true>4 of 5</span><span style="position:absolute;width:1px;height:1px;overflow:hidden">Four stars</span>
		<button onclick="app.ariaHidden = foot.ariaHidden = true; layer.hidden = false"><b aria-hidden=true>new offer</b> Book</button></main>
		<footer id=foot style="margin-top:3000px"><a href=#>Imprint</a></footer>
		<div id=layer hidden aria-hidden=true style="position:fixed;inset:0"><p>A fee applies</p><button>Accept</button></div>`)
	before := a.Says("$ make: done", "snapshot")
	rig.Lacks(t, before, "schedule", "4 of 5", "new offer")
	a.OK("click", "Book")
	rig.Lacks(t, a.Says(`button "Accept"`, "snapshot"), "Book", "make", "Imprint")
}

func TestIconsAndShapesAreNamed(t *testing.T) {
	a := onPage(t, `<style>i,svg{display:inline-block;width:16px;height:16px}</style>
		<button data-tip="Add plan" data-tooltip-placement=top><svg></svg></button>
		<button><i class="xy-solid xy-trash-can xy-lg mr-auto" aria-hidden=true></i></button>
		<button><svg><use href="#icon-pencil"/></svg></button>
		<button><svg data-testid=ZoomInIcon></svg></button>
		<button><span aria-hidden=true>more_vert</span></button>
		<button class="btn btn-primary css-1x2y"><svg class="text-red w-4"></svg></button>
		<img usemap=#plan width=100 height=50 src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"><map name=plan><area coords=60,0,100,50 href=#east alt=East></map>
		<svg style="width:99px"><path aria-label=Edge d="M0 8H90" stroke=red stroke-width=4 onclick="log('edge')"/></svg>`)
	a.Is(`- button "Add plan" [ref=e1]
- button "trash can icon" [ref=e2]
- button "pencil icon" [ref=e3]
- button "zoom in icon" [ref=e4]
- button "more vert" [ref=e5]
- button [ref=e6]
- link "East" [ref=e7]
- generic "Edge" [ref=e8] clickable [onclick]`, "snapshot", "-i")
}

func TestRolesAndStatesFromElementInternals(t *testing.T) {
	a := onPage(t, `<x-switch id=alerts>Alerts</x-switch> <x-switch id=stuck>Stuck</x-switch><script>
		customElements.define("x-switch", class extends HTMLElement { connectedCallback() {
			const me = Object.assign(this.attachInternals(), {role: "switch", ariaChecked: "false"})
			this.tabIndex = 0
			if (this.id != "stuck") this.onclick = () => log(me.ariaChecked = me.ariaChecked == "false")
		} })</script>`)
	a.Says("✓", "check", "#alerts")
	a.Says("already", "check", "#alerts")
	a.Says(`switch "Alerts" [checked=true`, "snapshot", "-i")
	a.OK("click", "Alerts")
	a.Is("false", "is", "checked", "#alerts")
	a.logged("true false")
	a.Fails("not_actionable", "left it unchecked", "check", "#stuck")
}

func TestScrollMovesThePaneThatAWheelWould(t *testing.T) {
	a := onPage(t, `<body style="margin:0"><header style="height:24px"><button onclick="terms.showModal()">Terms</button></header>
		<main style="height:100vh;overflow:auto"><div style="height:calc(100vh + 1000px)"></div></main>
		<dialog id=terms style="height:200px;padding:0;border:0"><div style="height:900px;width:200px"></div></dialog>`)
	a.Says("to 600 of 1000", "scroll", "down", "600")
	a.Says("1000 pixels of it are not in the picture", "screenshot", "--full")
	a.Says("to 1000 of 1000", "scroll", "down", "600")
	a.Says("to 24 of 24", "scroll", "down", "600")
	a.OK("click", "Terms")
	a.Says("to 700 of 700", "scroll", "down", "900")
	a.Says("Nothing moved", "scroll", "down", "900")

	a.OK("open", rig.Loopback(t, page(`<div id=list style="height:200px;overflow:hidden" onwheel="scrollTop += event.deltaY"><div style="height:900px"></div></div>`)))
	a.Says("to 300 of 700", "scroll", "down", "300", "--selector", "#list")
}

func TestAFullScreenshotNamesEveryPaneThatHoldsMore(t *testing.T) {
	a := onSite(t, rig.Paths{"/plain": page(`<div style="height:3000px"></div><div style="overflow:auto">Fits</div>`), "/": page(`
		<nav id=side style="height:200px;width:150px;overflow:auto"><div style="height:900px"></div></nav><div style="height:3000px"></div>
		<div class=wide style="width:300px;overflow-x:auto"><div style="width:800px;height:90px"></div></div>
		<div id=shut style="height:90px;overflow:auto;visibility:hidden"><div style="height:900px"></div></div><iframe src=/plain></iframe>`)})
	shot := a.Says("nav#side scrolls, and 700 pixels", "screenshot", "--full")
	rig.Contains(t, shot, "div.wide scrolls sideways, and 500 pixels", "a frame scrolls")
	rig.Lacks(t, shot, "#shut")
	a.OK("open", a.OK("get", "url")+"plain")
	rig.Lacks(t, a.OK("screenshot", "--full"), "⚠")
}

func TestGetTextGivesWhatShows(t *testing.T) {
	a := onPage(t, `<main><p>Paid <span id=toast style="opacity:0">Declined</span><b style="color:rgba(9,9,9,0)">Overdue</b>
		<div style="height:0;overflow:hidden"><p>Folded</div><h2 style="color:transparent;background:red;background-clip:text"><i>Painted</i></h2>
		<pre>a
    b<button style="opacity:0">Copy</button></pre><table><tr><td>One<td>Two<i style="opacity:0">Edit</i></table></main>`)
	text := a.Says("not visible is left out", "get", "text", "main")
	rig.Contains(t, text, "Paid", "Painted", "a\n    b", "One\tTwo")
	rig.Lacks(t, text, "Declined", "Overdue", "Folded", "Copy", "Edit")
	a.Says("not visible on the page", "get", "text", "#toast")
	a.Is("Painted", "get", "text", "h2")
}

func TestReadOnlyNamesTheHiddenTabsOfAnApp(t *testing.T) {
	const tabs = `<button role=tab aria-controls=one>a.txt</button><button role=tab aria-controls=two>b.txt</button><main>
		<div role=tabpanel id=one>Herons wade.</div><div role=tabpanel id=two hidden>Terns dive.</div>
		<div role=tabpanel aria-label=c.txt style="visibility:hidden">Skuas steal.</div></main>`
	a := onSite(t, rig.Paths{"/manual": page(tabs), "/": page(`<style>main{position:relative;height:80vh} main>*{position:absolute;inset:0}</style>` + tabs)})
	text := a.Says("Herons wade", "read")
	rig.Contains(t, text, `"b.txt" is not shown`, `"c.txt" is not shown`)
	rig.Lacks(t, text, "Terns", "Skuas")
	a.OK("open", a.OK("get", "url")+"manual")
	rig.Contains(t, a.OK("read"), "Herons wade", "Terns dive", "Skuas steal")
}
