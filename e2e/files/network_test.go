package files

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func api() rig.Paths {
	return rig.Paths{
		"/":          page(""),
		"/api/tides": rig.Reply(http.StatusOK, "application/json", `{"high":"06:12","token":"t0ps3cret"}`),
		"/api/moved": http.RedirectHandler("/api/tides", http.StatusFound).ServeHTTP,
		"/blob":      rig.Reply(http.StatusOK, "image/png", string(noise(300))),
	}
}

// ask fetches from within the page, and prints the status and the body.
func ask(url string) []string {
	return []string{"eval", fmt.Sprintf(`fetch(%q).then(async r => r.status + " " + await r.text(), () => "failed")`, url)}
}

func TestRequestsAreListedFilteredAndShown(t *testing.T) {
	t.Parallel()
	a := onSite(t, api())
	origin := strings.TrimSuffix(a.OK("get", "url"), "/")
	a.OK("eval", `await (await fetch("/api/tides?api_key=hunter2", { method: "POST", headers: { Authorization: "Bearer hunter2" }, body: '{"port":"Brest","password":"hunter2"}' })).text();
		for (const path of ["/api/moved", "/none", "/blob"]) await (await fetch(path)).text()`)
	a.Is(strings.ReplaceAll(`[1] GET ~/ (Document) 200
[2] POST ~/api/tides?api_key=[hidden] (Fetch) 200
[3] GET ~/api/moved (Fetch) 302
[4] GET ~/api/tides (Fetch) 200
[5] GET ~/none (Fetch) 404
[6] GET ~/blob (Fetch) 200`, "~", origin), "network", "requests")
	a.Is("[5] GET "+origin+"/none (Fetch) 404", "network", "requests", "--status", "4xx")
	a.Is("[4] GET "+origin+"/api/tides (Fetch) 200", "network", "requests", "--filter", "**/tides", "--method", "get", "--type", "xhr,fetch")
	a.Fails("bad_input", "--status", "network", "requests", "--status", "499-400")

	shown := a.OK("network", "request", "2")
	rig.Contains(t, shown, `"port":"Brest"`, `"high":"06:12"`, "Authorization: [hidden]")
	rig.Lacks(t, shown, "hunter2", "t0ps3cret")
	if saved := a.tool("auto", "network", "request", "6").Details.SavedFilePath; string(a.read(saved)) != string(noise(300)) {
		t.Error("the binary body differs")
	}
	a.OK("network", "requests", "--clear")
	a.Is("No requests.", "network", "requests")
	a.Fails("not_found", "no request 2", "network", "request", "2")
}

func TestRoutesBlockAndAnswer(t *testing.T) {
	t.Parallel()
	a := onSite(t, api())
	a.OK("network", "route", "**/api/*", "--abort")
	a.Is(`"failed"`, ask("/api/tides")...)
	a.Says("/api/tides", "network", "requests", "--status", "failed")
	a.OK("network", "route", "**/api/tides", "--body", "marée", "--status", "503")
	a.OK("reload")
	a.Is(`"503 marée"`, ask("/api/tides")...)
	a.OK("network", "route", "https://mock.test/**", "--body", "{}", "--allow-origin", "*")
	a.Is(`"200 {}"`, ask("https://mock.test/v1")...)

	a.Fails("not_found", "**/api/tides", "network", "unroute", "**/other")
	a.Fails("bad_input", "either --abort", "network", "route", "**")
	a.Is("✓ Removed 1 route", "network", "unroute", "**/api/tides")
	a.Is(`"failed"`, ask("/api/tides")...)
	a.Is("✓ Removed 2 routes", "network", "unroute")
	a.Says("06:12", ask("/api/tides")...)
}

func TestAHARKeepsBodiesAcrossANavigation(t *testing.T) {
	t.Parallel()
	a := newAgent(t, rig.Shared(t))
	origin := rig.Loopback(t, api())
	a.OK("network", "har", "start")
	a.Fails("bad_input", "recording already", "network", "har", "start")
	a.OK("open", origin)
	a.OK(ask("/api/tides?port=Brest")...)
	a.OK("open", origin+"/?again")
	a.write("file", nil)
	a.Fails("bad_input", "Cannot save", "network", "har", "stop", "file/n.har")
	a.Says("Recorded 3 requests.", "network", "har", "stop", "n.har")
	var har struct {
		Log struct {
			Entries []struct {
				Request  struct{ URL string }
				Response struct {
					Status  int
					Content struct{ Text string }
				}
			}
		}
	}
	a.must(json.Unmarshal(a.read("n.har"), &har))
	if got, want := fmt.Sprint(har.Log.Entries[1]), `{{`+origin+`/api/tides?port=Brest} {200 {{"high":"06:12","token":"[hidden]"}}}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	a.Fails("not_found", "not recording", "network", "har", "stop")
}

func TestTraceAndProfilerNameThePagesWork(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<script>function churnTheTides() { for (const end = Date.now() + 300; Date.now() < end;); performance.mark("churned") }</script>
		<button onclick="churnTheTides()">Work</button>`)
	// The profiler goes first: V8 can lose the name of a function that it optimised before the sampling began.
	for _, kind := range [][3]string{{"profiler", "trace", `"functionName":"churnTheTides"`}, {"trace", "profiler", `"churned"`}} {
		a.OK(kind[0], "start")
		a.Fails("bad_input", kind[0]+" stop", kind[1], "start")
		a.OK("click", "Work")
		a.Says(a.path("t.json"), kind[0], "stop", "t.json")
		if recorded := a.read("t.json"); !json.Valid(recorded) || !strings.Contains(string(recorded), kind[2]) {
			t.Errorf("the %s is not JSON with %s", kind[0], kind[2])
		}
	}
}
