package act

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// ends runs a command, and checks how its first line begins and what else it says.
func (a *agent) ends(prefix, part string, args ...string) string {
	a.Helper()
	out := a.Says(part, args...)
	if !strings.HasPrefix(out, prefix) {
		a.Errorf("%q should begin with %q:\n%s", args, prefix, out)
	}
	return out
}

// heldUntil answers once the channel yields.
func heldUntil(release <-chan struct{}, answer http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			answer(w, r)
		case <-r.Context().Done():
		}
	}
}

func attachment(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+name)
		rig.Reply(http.StatusOK, "text/csv", "a,b")(w, r)
	}
}

func TestReportsNameTroubledWrites(t *testing.T) {
	release := make(chan struct{})
	broken := rig.Reply(http.StatusInternalServerError, "text/plain", "no")
	a := onSite(t, rig.Paths{
		"/": page(`<script>const post = path => fetch(path, {method: "POST"}).then(answer => answer.text())</script>
			<button onclick="post('/broken?access_token=abcdef0123456789abcdef')">Refused</button><button onclick="post('/slow')">Slow</button>
			<button onclick="post('/fine'); post('/telemetry'); navigator.sendBeacon('/broken'); fetch('/broken')">Fine</button>
			<form method=post action=/broken><button>Send</button></form>`),
		"/broken": broken, "/telemetry": broken,
		"/fine": rig.Reply(http.StatusNoContent, "text/plain", ""),
		"/slow": heldUntil(release, rig.Reply(http.StatusConflict, "text/plain", "taken")),
	})
	a.ends("⚠ Unconfirmed", "/broken failed: HTTP 500", "click", "Refused")
	a.Is(`✓ Clicked button "Fine"`, "click", "Fine")
	a.ends("⚠ Unconfirmed", "/slow has no answer yet", "click", "Slow")
	close(release)
	a.Says("/slow failed: HTTP 409 (from an earlier step)", "wait", "--load", "networkidle")
	a.ends("⚠ Unconfirmed", "/broken failed: HTTP 500", "click", "Send")
}

func TestReportsNameTheFieldThatStoppedASubmit(t *testing.T) {
	a := onPage(t, `<form onsubmit="log('sent'); return false"><input aria-label=Postcode pattern="[0-9]{5}" value=12><button>Send</button></form>
		<form onsubmit="mail.ariaInvalid = true; why.hidden = false; return false">
		<input id=mail aria-label=Mail aria-describedby=why><p id=why hidden>Taken</p><button>Join</button></form>`)
	field := a.Ref(a.ends("⚠ Unconfirmed", `Invalid: textbox "Postcode"`, "click", "Send"), "Postcode")
	a.ends("⚠ Unconfirmed", `Invalid: textbox "Postcode"`, "press", "Enter")
	a.OK("fill", field, "12345")
	a.ends("✓", "Send", "click", "Send")
	a.logged("sent")
	a.ends("⚠ Unconfirmed", `The page says "Taken"`, "click", "Join")
}

func TestReportsDoubtInputWithNoEffect(t *testing.T) {
	a := onPage(t, `<button>Dead</button><input id=text aria-label=Text><button onclick="text.value = 'set'">Set</button>
		<button onclick="setTimeout(log, 100, 'late')">Late</button><canvas id=board hidden></canvas>`)
	a.ends("⚠ Unconfirmed", "nothing was seen to change", "click", "Dead")
	a.ends("⚠ Unconfirmed", "nothing was seen to change", "press", "x")
	for _, step := range [][]string{{"press", "Tab"}, {"click", "Set"}, {"click", "#text"}, {"press", "Home"}, {"click", "Late"}} {
		a.ends("✓", "", step...)
	}
	a.OK("eval", "board.hidden = false")
	a.ends("⚠ Unconfirmed", "canvas", "click", "#board")
}

func TestReportsPutFirstWhatMatters(t *testing.T) {
	a := onPage(t, `<style>.shut{display:none}</style><button onclick="box.className = ''">Reply</button><button onclick="menu.className = ''">More</button>
		<form id=box class=shut><p>`+strings.Repeat("Be kind. ", 60)+`</p>`+strings.Repeat(`<button type=button aria-label=Tool>·</button>`, 14)+`
		<textarea aria-label=Comment></textarea><button>Send</button><p role=alert>Draft lost</p></form>
		<div id=menu class=shut><div style="cursor:pointer" onclick="log('archived')">Archive</div><div role=menuitem><a href=#a>Rename</a></div></div>`)
	lines := strings.Split(a.OK("click", "Reply"), "\n")
	for index, want := range []string{"Draft lost", "Be kind", `textbox "Comment"`, `button "Send"`, `button "Tool"`} {
		rig.Contains(t, lines[index+2], want)
	}
	menu := a.OK("click", "More")
	if strings.Count(menu, "Rename") != 1 || strings.Count(menu, "Archive") != 1 {
		t.Errorf("each entry should be listed once:\n%s", menu)
	}
	a.OK("click", a.Ref(menu, "Archive"))
	a.logged("archived")
}

func TestReportsKeepEventsWithTheirStep(t *testing.T) {
	release := make(chan struct{})
	a := onSite(t, rig.Paths{
		"/": page(`<a href=/one>Plain</a> <a href=/two download>Marked</a> <a href=/three target=_blank>Apart</a> <a href=/next target=_blank>Beside</a>
			<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['a'])), download: 'made.txt'}).click()">Make</button>
			<button onclick="sink.src = '/late'">Export</button><iframe id=sink hidden></iframe>`),
		"/one": attachment("one.csv"), "/two": attachment("two.csv"), "/three": attachment("three.csv"),
		"/late": heldUntil(release, attachment("late.csv")),
		"/next": rig.HTML(`<title>Next</title>`),
	})
	a.Is("✓ Clicked link \"Plain\"\nDownload started: one.csv", "click", "Plain")
	a.Is("✓ Clicked link \"Marked\"\nDownload started: two.csv", "click", "Marked")
	a.Is("✓ Clicked button \"Make\"\nDownload started: made.txt", "click", "Make")
	a.Is("✓ Clicked link \"Apart\"\nDownload started: three.csv", "click", "Apart")
	if out := a.Says("New tab", "click", "Beside"); strings.Contains(out, "earlier") {
		t.Errorf("the tab is this step's:\n%s", out)
	}
	a.OK("click", "Export")
	close(release)
	var out string
	for tries := 0; tries < 100 && !strings.Contains(out, "late.csv"); tries++ {
		out = a.OK("hover", "Plain")
	}
	rig.Contains(t, out, "late.csv (from an earlier step)")
}
