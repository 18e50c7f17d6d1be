package act

import (
	"strings"
	"testing"
)

// sortedList needs a hold and then a distance. Its rows make way by transforms, and are reordered only at the drop.
const sortedList = `<div id=list style="user-select:none"></div><script>
	let names = ["Ash", "Birch", "Cedar", "Pinned", "Elm"], from, to, pressed, begun
	const draw = () => list.innerHTML = names.map(name => '<div class=row style="height:40px">' + name + '</div>').join("")
	list.onpointerdown = event => { pressed = event; from = to = [...list.children].indexOf(event.target) }
	onpointermove = event => {
		if (!pressed || names[from] == "Pinned") return
		if (!begun && event.timeStamp - pressed.timeStamp < 300) return pressed = null
		if (!(begun ||= Math.abs(event.y - pressed.y) > 8)) return
		to = Math.min(3, Math.floor((event.pageY - list.offsetTop) / 40))
		;[...list.children].forEach((row, at) => row.style.translate = "0 " + (at == from ? event.y - pressed.y : at > from && at <= to ? -40 : at < from && at >= to ? 40 : 0) + "px")
	}
	onpointerup = () => { if (begun) names.splice(to, 0, ...names.splice(from, 1)); pressed = begun = null; draw() }
	draw()</script>`

func TestDragInAListEndsWhereAsked(t *testing.T) {
	t.Parallel()
	a := onPage(t, sortedList)
	order := func(want string) { t.Helper(); a.Is(`"`+want+`"`, "eval", `names.join(" ")`) }
	a.Says("✓", "drag", "Ash", "Cedar", "--before")
	order("Birch Ash Cedar Pinned Elm")
	a.Says("already", "drag", "Ash", "Birch", "--after")
	a.Says("✓", "drag", "Cedar", "Birch")
	order("Cedar Birch Ash Pinned Elm")
	if said := a.OK("drag", "Ash", "Elm", "--after"); strings.Contains(said, "✓") || !strings.Contains(said, `elsewhere, after "Pinned"`) {
		t.Errorf("a drag that fell short said: %s", said)
	}
	a.Fails("not_actionable", "Nothing moved", "drag", "Pinned", "Cedar")
	a.Fails("bad_input", "either a TARGET", "drag", "Ash")
	a.Fails("bad_input", "only one of", "drag", "Ash", "Elm", "--before", "--after")
}

func TestDragBesideACardThatIsAloneInItsColumn(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<style>body { display: flex; user-select: none } .cards { width: 200px; height: 300px } .card { height: 60px; border: solid }</style>
		<div class=column><h2>Open</h2><div class=cards><div class=card><b>Tax</b></div></div></div>
		<div class=column><h2>Done</h2><div class=cards id=done><div class=card><b>Total</b></div></div></div><script>
		let held
		onpointerdown = event => held = event.target.closest(".card")
		onpointerup = event => { const card = event.target.closest(".card"), box = card?.getBoundingClientRect()
			card?.[event.y < box.y + box.height / 2 ? "before" : "after"](held) }</script>`)
	a.Says("✓", "drag", "Tax", "Total", "--after")
	a.Is("Total\nTax", "get", "text", "#done")
}

func TestDragToAPointOrByADistance(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<body style="margin:0"><canvas id=paper width=300 height=100 onpointermove="event.buttons && getContext('2d').fillRect(event.offsetX, event.offsetY, 2, 2)"></canvas>
		<div style="display:flex;height:50px"><div id=pane style="width:200px;max-width:300px"></div><div id=bar style="width:8px;background:gray"
			onpointerdown="setPointerCapture(event.pointerId)" onpointermove="if (event.buttons) pane.style.width = event.x - 4 + 'px'"></div></div>
		<p id=prose>Words that are only words</p>`)
	a.Says("✓", "drag", "#bar", "--by", "-50,0")
	a.Is("150", "eval", "pane.offsetWidth")
	a.Says("did not end where asked: it moved by 150,0", "drag", "#bar", "--to", "504,129")
	a.Says("✓", "drag", "#paper", "#paper", "--from", "10,10", "--position", "200,80")
	a.Is("255", "eval", `paper.getContext("2d").getImageData(200, 80, 1, 1).data[3]`)
	a.Fails("not_actionable", "Nothing moved", "drag", "#prose", "--from", "2,8", "--by", "90,0")
	a.Is(`""`, "eval", "String(getSelection())")
	a.Fails("bad_input", "outside the viewport", "drag", "#bar", "--by", "0,-900")
}

func TestNativeDragIntoAScrolledPane(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<ul><li id=card draggable=true>Card</ul>
		<ul style="height:150px;overflow:auto" ondragover="return false" ondrop="const box = event.target.getBoundingClientRect()
			event.target[event.y < box.y + box.height / 2 ? 'before' : 'after'](card)">`+strings.Repeat(`<li style="height:30px">Row`, 30)+`<li id=far style="height:30px">Far</ul>`)
	a.Says("✓", "drag", "#card", "#far", "--after")
	a.Is(`"card"`, "eval", "far.nextElementSibling.id")
}

func TestDragBetweenColumnsOfOneCard(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<style>.column{width:200px;height:300px;float:left} .card{border:1px solid;padding:9px}</style>
		<body ondragstart="held = event.target" ondragover="return false" ondrop="const card = event.target.closest('.card')
			card ? card.before(held) : event.target.closest('.column').append(held)">
		<div class=column><h2>Todo</h2><div class=card draggable=true id=paint>Paint</div></div>
		<div class=column><h2>Doing</h2><div class=card>Sand</div></div><div class=column id=done><h2>Done</h2></div>`)
	a.Says("✓", "drag", "Paint", "Sand", "--before")
	a.Is(`"Sand"`, "eval", "paint.nextSibling.textContent")
	a.Says("✓", "drag", "Paint", "Done")
	a.Is(`"done"`, "eval", "paint.parentNode.id")
}
