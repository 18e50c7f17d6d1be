package act

import (
	"io"
	"net/http"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

func TestClickIsJudgedByWhereItWent(t *testing.T) {
	icon := func(delay time.Duration) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(delay)
			w.Header().Set("Content-Type", "image/svg+xml")
			_, _ = io.WriteString(w, `<svg xmlns="http://www.w3.org/2000/svg" width="14" height="14"><rect width="14" height="14"/></svg>`)
		}
	}
	a := onSite(t, rig.Paths{"/off.svg": icon(0), "/on.svg": icon(150 * time.Millisecond), "/": page(`
		<style>#like{content:url(off.svg);height:14px} #like:hover{content:url(on.svg)} #shrinks:active{scale:0}</style>
		<p><span id=like role=button aria-label=Like onclick="log('like')"></span>
		<p><button id=star onmouseenter="setTimeout(() => innerHTML = '<b>Lit</b>')" onclick="log('star')"><i>Star</i></button>
		<p><button id=shrinks onclick="log('shrunk')">Shrinks</button>
		<p><button id=opens onpointerdown="menu.hidden = false">Opens</button><div id=menu hidden style="position:fixed;inset:0">Menu</div>`)})
	a.Says("✓", "click", "#like")
	a.Says("✓", "click", "#star")
	a.Fails("not_actionable", "missed it", "click", "#shrinks")
	a.Says("✓", "click", "#opens")
	a.logged("like star")
}

func TestClickAtAPositionWithKeysHeld(t *testing.T) {
	a := onPage(t, `<body onkeydown="log(event.key)"><div id=pad style="width:300px;height:3000px"
		onclick="log([event.offsetX, event.offsetY, event.shiftKey, event.altKey])" onmousemove="event.ctrlKey && log(event.offsetX)"></div>`)
	a.OK("click", "#pad", "--position", "10, 2500", "--modifiers", "Shift,Alt")
	a.OK("click", "#pad", "--position", "0,0")
	a.OK("hover", "#pad", "--position", "7,7", "--modifiers", "Control")
	a.logged("Shift Alt 10,2500,true,true 0,0,false,false Control 7")
	a.Fails("bad_input", "300 by 3000", "click", "#pad", "--position", "300,5")
	a.Fails("bad_input", "two numbers", "dblclick", "#pad", "--position", "5")
	a.Fails("bad_input", "shift", "click", "#pad", "--modifiers", "Enter")
}

func TestATextTargetMeansThoseWords(t *testing.T) {
	a := onPage(t, `<p>The cathedral's cat sleeps (mostly) in the Café all day</p><p>Alone</p>
		<div style="height:60px;width:80px;overflow:auto">one two three four five six seven eight nine ten eleven twelve thirteen last</div>
		<button title="Others cannot see this yet. To submit it, choose Review, then Approve or Request changes.">&#8203;</button>
		<div aria-label="Nobody else can see this yet. To send it, choose Review, then Approve or Request changes.">Pending</div>
		<div role=tooltip>This will stay a draft until you open the menu above and choose Publish now.</div>`)
	for _, word := range []string{"cat", "Café", "Alone", "last"} {
		a.OK("dblclick", "text="+word)
		a.Is(`"`+word+`"`, "eval", "String(getSelection()).trim()")
	}
	a.Fails("not_found", "matches nothing", "click", "Request changes", "--timeout", "50")
	a.Fails("not_found", "tooltip", "click", "Publish now", "--timeout", "50")
}

func TestControlsBehindAModalAreNoMatch(t *testing.T) {
	a := onPage(t, `<body onclick="log(event.target.id)"><button id=page>Save</button><button>Quit</button>
		<dialog id=native><button id=inner onclick="native.close(); shade.hidden = false">Save</button></dialog>
		<div id=shade hidden style="position:fixed;inset:0"><div role=dialog style="margin:99px">
		<button id=drawn onclick="shade.hidden = true">Save</button><button>Quit all</button></div></div><script>native.showModal()</script>`)
	a.OK("click", "Save")
	a.Fails("not_actionable", "covered", "click", "Quit", "--timeout", "50")
	a.OK("click", "Save")
	a.OK("click", "Save")
	a.logged("inner drawn page")
}

func TestShapesAreClickedWhereTheyAreDrawn(t *testing.T) {
	a := onPage(t, `<body onclick="log(event.target.id); return false"><svg width=400 height=200 fill=none stroke=black stroke-width=2>
		<path id=level d="M20 10 H380"/><path id=bend d="M0 20 H130 V190 H399" /></svg>
		<p style="margin-top:2000px"><img usemap=#plan width=300 height=200 src="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E">
		<map name=plan><area id=pond shape=circle coords=250,50,20 href=#a alt=Pond><area id=lane shape=poly coords=0,0,200,190,190,200 href=#b alt=Lane></map>`)
	a.OK("batch", "--bail", "click #level", "click #bend", "click Pond", "click Lane")
	a.logged("level bend pond lane")
}
