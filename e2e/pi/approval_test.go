package pi

import (
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestPiShowsThatItWaitsForTheUserAndGoesOn(t *testing.T) {
	chrome := rig.Shared(t)
	site := chrome.Site(t, "wiki.internal", rig.HTML(`<title>Wiki</title><p>The rota for March.</p><button onclick="document.title = 'Saved'">Save</button>`))
	pi := install(t, chrome.CLI).start(t)
	allowed := func(question string, what call) string {
		t.Helper()
		pi.begin(what)
		pi.until(func(e event) bool {
			return strings.Contains(e.PartialResult.text(), "Waiting for you in Chrome: may the agent "+question)
		})
		popup := chrome.Popup(t)
		defer popup.Close()
		popup.Shows("Pi in", "wants to "+question)
		popup.Press("Allow this time")
		ends := pi.finish()
		if len(ends) != 1 || ends[0].IsError {
			t.Fatalf("the call ended with %+v", ends)
		}
		return ends[0].Result.text()
	}
	rig.Contains(t, allowed("read wiki.internal", call{"visit_page", map[string]any{"url": site}}), "The rota for March.")
	pi.use("agent_browser", line("open", site))
	allowed("click and type on wiki.internal", call{"agent_browser", line("click", "Save")})
	rig.Contains(t, pi.use("agent_browser", line("get", "title")).text(), "Saved")
}
