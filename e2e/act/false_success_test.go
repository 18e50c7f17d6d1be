package act

import (
	"net/http"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

func TestShadowRootsThatComeLateAreSeen(t *testing.T) {
	a := onPage(t, `<div id=old></div><button>One</button>`)
	a.Is("1", "get", "count", "button")
	a.OK("eval", `old.attachShadow({mode: "closed"}).innerHTML = "<p>Grown</p>"`)
	a.OK("wait", "--text", "Grown", "--timeout", "2000")
	a.OK("eval", `window.root = document.body.appendChild(document.createElement("div")).attachShadow({mode: "open"})
		root.innerHTML = "<button>Two</button><input type=password value=late-secret>"`)
	a.Is("2", "get", "count", "button")
	a.Says("[hidden]", "eval", `root.querySelector("input").value`)
}

func TestAButtonRedrawnUnderThePressIsNoClick(t *testing.T) {
	a := onPage(t, `<p id=bar onmousedown="this.innerHTML += ''"><button onclick="log('saved')">Save</button></p>
		<p><button onmousedown="log('picked'); this.remove()">Pick</button></p>
		<p onclick="log('counted'); this.innerHTML += ''"><button>Count</button></p>`)
	a.Fails("outcome_unknown", "no click", "click", "Save")
	a.OK("click", "Pick")
	a.OK("click", "Count")
	a.logged("picked counted")
}

func TestAFieldThatHandsItsTextOnGetsItOnce(t *testing.T) {
	a := onPage(t, `<input oninput="seen.append(this.value + ';'); this.value = ''"><p id=seen></p>`)
	a.Fails("outcome_unknown", "may have used the text", "fill", "input", "4006381")
	a.Is("4006381;", "get", "text", "#seen")
}

func TestARenamedElementIsNotGone(t *testing.T) {
	a := onPage(t, `<button onclick="this.textContent = 'Saving'">Save</button><button onclick="this.remove()">Close</button>`)
	snapshot := a.OK("snapshot", "-i")
	renamed, removed := a.Ref(snapshot, "Save"), a.Ref(snapshot, "Close")
	a.OK("batch", "--bail", "click "+renamed, "click "+removed)
	a.Fails("stale_ref", `now button "Saving"`, "wait", renamed, "--state", "hidden")
	a.Fails("stale_ref", `now button "Saving"`, "is", "visible", renamed)
	a.OK("wait", removed, "--state", "hidden")
	a.Is("false", "is", "visible", removed)
}

func TestSelectKeepsAnOptionThatIsChosenAlready(t *testing.T) {
	a := onPage(t, `<ul role=listbox aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected != 'true'">
		<li role=option aria-selected=true>Tea<li role=option>Milk</ul>`)
	a.OK("select", "ul", "Tea", "Milk")
	a.Is("2", "get", "count", "[aria-selected=true]")
}

func TestHistoryNeverSendsAFormAgain(t *testing.T) {
	var orders atomic.Int32
	a := onSite(t, rig.Paths{
		"/": page(`<form method=post action=/order><button>Order</button></form>`),
		"/order": func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				orders.Add(1)
			}
			w.Header().Set("Cache-Control", "no-store")
			page(`<a href=/>Home</a>`)(w, r)
		},
	})
	a.OK("click", "Order")
	url := a.OK("get", "url")
	a.Fails("not_actionable", "send the form again", "reload")
	a.OK("click", "Home")
	a.Try("back")
	a.Try("reload")
	a.OK("open", url)
	a.OK("reload")
	if orders.Load() != 1 {
		t.Errorf("the form was sent %d times", orders.Load())
	}
}

func TestAnUnreadResponseDoesNotKeepTheNetworkBusy(t *testing.T) {
	a := onSite(t, rig.Paths{
		"/": page(`<script>fetch("/data").then(response => window.kept = response)</script>`),
		"/data": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			_, _ = w.Write(make([]byte, 4<<20)) // the page may hang up
		},
	})
	a.Says("networkidle", "wait", "--load", "networkidle", "--timeout", "10000")
}

func TestAClickThatOpensNoNewTabIsNoSuccess(t *testing.T) {
	a := onPage(t, `<button onclick="this.after('More')">Show</button>`)
	rig.Lacks(t, a.Says("opened no new tab", "click", "Show", "--new-tab"), "✓")
	rig.Contains(t, a.OK("--json", "click", "Show", "--new-tab"), `"confirmed":false`, "opened no new tab")
}

func TestANewTabPastTheLimitIsReported(t *testing.T) {
	a := onPage(t, `<a href=/ target=_blank>More</a>`)
	for range 29 {
		a.OK("tab", "new")
	}
	a.OK("tab", "t1")
	a.Says("which is the limit", "click", "More")
}

func TestReadTakesFramesWithNoAddress(t *testing.T) {
	a := onPage(t, `<iframe src="data:text/html,<p>From data"></iframe>`)
	a.Says("From data", "read")
}
