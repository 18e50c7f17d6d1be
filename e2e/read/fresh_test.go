package read

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

func TestOnlyAnOffsetGoesOnFromACopy(t *testing.T) {
	chrome := rig.Shared(t)
	var state atomic.Value
	site := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rig.HTML(article("Build", fmt.Sprintf("<h2>State %s</h2>%s<p>The job is %[1]s.</p>", state.Load(), prose(400))))(w, r)
	}))
	for i, view := range [][]string{{"--find", "job"}, {"--outline"}, {"--offset", "0"}} {
		state.Store("RUNNING")
		chrome.Read(t, site)
		state.Store(fmt.Sprint("FAILED", i))
		page := chrome.Read(t, append(view, site)...)
		rig.Contains(t, page.Markdown, fmt.Sprint("FAILED", i))
		rig.Lacks(t, page.Text, "RUNNING", "From a copy")
	}

	state.Store("PASSED")
	rig.Contains(t, chrome.OK(t, "read", site, "--offset", "19000", "--json"), "The job is FAILED2", "From a copy read ", `"ageSeconds":`)
}
