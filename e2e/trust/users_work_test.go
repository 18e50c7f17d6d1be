package trust

import (
	"testing"

	"tabwire/e2e/rig"
)

func TestWhatTheUserTypedInAHandOverOutlastsTheWorkerAndTheSession(t *testing.T) {
	a := start(t)
	site := a.site("notes.test", rig.HTML(`<title>Notes</title><input aria-label=Note>`))
	a.does("open", site)
	popup := a.chrome.Popup(t)
	popup.Press("Take over Notes")
	rig.Eventually(t, "the tab is in front", func() bool { return a.frontTab() == site+"/" })
	popup.Close()
	tab := a.chrome.ScreenAt(t, site)
	tab.Enter("Note", "Half a thought")
	a.userAnswers("Done", "is waiting while you use notes.test")
	a.restartWorker()

	a.gets("not_actionable", "browser", "reload")
	rig.Contains(t, a.does("open", site+"/next"), "this is a new tab, t2")
	rig.Contains(t, a.does("close"), "Closed 1 tab. Left open for the user: t1.")
	if note := tab.Value(`document.querySelector("input").value`); note != "Half a thought" {
		t.Errorf("the user's field holds %q", note)
	}
}
