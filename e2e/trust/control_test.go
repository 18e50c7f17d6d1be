package trust

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestStopCancelsEverythingAndHoldsUntilResumed(t *testing.T) {
	a := start(t)
	asked, dropped := make(chan bool, 9), make(chan bool, 9)
	site := a.site("shop.test", rig.Paths{"/": counter, "/slow": func(_ http.ResponseWriter, r *http.Request) {
		asked <- true
		<-r.Context().Done()
		dropped <- true
	}})
	a.does("open", site)
	other := a.another()
	other.does("open", site)
	waiting := a.begins("wait", "--text", "never", "--timeout", "600000")
	popup := a.chrome.Popup(t)
	popup.Shows("Working", "Wait on shop.test")
	asking, reading := other.begins("click", "Add"), other.begins("read", site+"/slow")
	<-asked
	popup.Shows("wants to click")
	popup.Press("Stop")
	for _, call := range []<-chan outcome{waiting, asking, reading} {
		if ended := <-call; ended.err == nil || !strings.Contains(ended.err.Error(), "pressed Stop") {
			t.Errorf("a call under way gave %+v", ended)
		}
	}
	rig.Eventually(t, "the request is dropped", func() bool { return len(dropped) > 0 })
	popup.Shows("Agents are stopped")
	popup.Drops("wants to click")
	popup.Close()

	a.restartWorker()
	a.badgeIs("off")
	for _, command := range [][]string{{"read", site}, {"search", "tides"}, {"browser", "snapshot"}, {"browser", "open", site}} {
		a.isDenied("pressed Stop", command...)
	}
	a.userAnswers("Resume", "Agents are stopped")
	if count := other.does("get", "title"); count != "0" {
		t.Errorf("the page counted %s clicks", count)
	}
	a.badgeIs("")
}

// login reloads its form on a wrong password, and logs what was typed.
var login = rig.Paths{
	"/": func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("word") == "right"+token {
			http.Redirect(w, r, "/home", http.StatusSeeOther)
			return
		}
		complaint := map[string]string{http.MethodPost: "Wrong password."}[r.Method]
		rig.Reply(http.StatusUnauthorized, "text/html", `<title>Sign in</title><p>`+complaint+`<form method=post><input type=password name=word aria-label=Password></form>`)(w, r)
	},
	"/home": rig.HTML(`<title>Home</title><p>Welcome back.<form onsubmit="console.log(this.code.value); this.outerHTML = 'Confirmed.'; return false"><input name=code aria-label=Code></form>`),
}

func TestHandOverLastsUntilDone(t *testing.T) {
	a := start(t)
	a.chrome.Grant(t, "script", "club.test")
	site := a.site("club.test", login)
	rig.Contains(t, a.gets("http_status", "read", site), "handover")
	rig.Contains(t, a.gets("login_required", "browser", "open", site), "handover")
	a.does("network", "har", "start")
	front := a.frontTab()
	handedOver := a.begins("handover", "Sign in <b>please</b>")
	popup := a.chrome.Popup(t)
	popup.Shows("asks you to take over on club.test", "Sign in <b>please</b>")
	if now := a.frontTab(); now != front {
		t.Errorf("asking moved the user to %s", now)
	}
	popup.Press("Take over")
	rig.Eventually(t, "the tab is in front", func() bool { return a.frontTab() == site+"/" })
	popup.Close()

	tab := a.chrome.ScreenAt(t, site)
	tab.Enter("Password", "wrong"+token)
	tab.Shows("Wrong password.")
	a.looksEverywhere("needs_approval")
	a.mustAsk("fill", "Password", "guess")
	a.mustAsk("tab", "close")
	tab.Enter("Password", "right"+token)
	tab.Enter("Code", "code"+token)
	tab.Shows("Confirmed.")
	rig.Contains(t, a.mustAsk("snapshot"), "until they press Done")
	rig.Lacks(t, a.does("tab"), "Home", "/home")
	if len(handedOver) > 0 {
		t.Fatalf("the agent went on before Done: %+v", <-handedOver)
	}

	a.userAnswers("Done", "is waiting while you use club.test")
	if ended := <-handedOver; ended.err != nil || !strings.Contains(ended.text, site+"/home") {
		t.Errorf("the hand-over gave %+v", ended)
	}
	rig.Contains(t, a.does("snapshot"), "Welcome back.")
	a.does("eval", "console.log('afterwards')")
	rig.Contains(t, a.does("console"), "afterwards")
	a.readsLogs()
	a.neverLearnt(token)
}

func TestAHandOverCanBeDeclinedOrBegunByTheUser(t *testing.T) {
	a := start(t)
	a.does("open", a.site("blog.test", article("A <i>post</i>", "Words.")))
	a.mustAsk("handover", "Pass the check")
	a.userAnswers("No", "Pass the check")
	a.isDenied("declined", "browser", "handover", "Pass the check")

	waiting := a.begins("wait", "--text", "never", "--timeout", "600000")
	popup := a.chrome.Popup(t)
	popup.Shows("Wait on blog.test")
	popup.Press("Take over A <i>post</i>")
	if ended := <-waiting; ended.err == nil || !strings.Contains(ended.err.Error(), "took the tab over") {
		t.Errorf("the step under way gave %+v", ended)
	}
	popup.Close()
	a.restartWorker()
	a.mustAsk("snapshot")
	a.userAnswers("Done", "is waiting while you use blog.test")
	a.does("snapshot")
}

func TestTheLogHasDecisionsAndNothingTyped(t *testing.T) {
	a := start(t)
	a.does("open", a.site("shop.test", rig.HTML(`<input aria-label=Note>`))+"/orders/"+letter+"?q="+letter)
	a.mustAsk("fill", "Note", letter)
	a.userAnswers("Allow this time", "wants to click and type on shop.test")
	a.does("fill", "Note", letter)
	const want = "shop.test open allowed, shop.test fill asked, shop.test act this time, shop.test fill granted"
	if got := strings.Join(a.logged("shop.test fill granted"), ", "); got != want {
		t.Errorf("the log has %s", got)
	}
	table := a.chrome.OK(t, "log", "-n", "1")
	rig.Contains(t, strings.Join(strings.Fields(table), " "), "TIME PROFILE AGENT SESSION SITE OPERATION DECISION", a.session+" shop.test fill granted")
	a.chrome.Fails(t, "bad_input", "number of entries", "log", "-n", "-1")

	options := a.options()
	options.Shows("shop.test\tfill\tgranted")
	rig.Lacks(t, options.Text(), letter)
	a.heard.Reset()
	a.neverLearnt(letter)
}
