package files

import (
	"net/http"
	"testing"

	"tabwire/e2e/rig"
)

func echoHeader(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	rig.Reply(http.StatusOK, "text/plain", r.Header.Get(r.FormValue("name")))(w, r)
}

func TestViewportDeviceAndMediaLastAndStayInTheirTab(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{"/header": echoHeader, "/": page(`<meta name=viewport content="width=device-width"><button onclick="document.title='tapped'">Tap</button>`)})
	state := []string{"eval", `[innerWidth, innerHeight, devicePixelRatio, navigator.maxTouchPoints,
		...["color-scheme:dark", "reduced-motion"].map(query => matchMedia("(prefers-" + query + ")").matches)].join(" ")`}
	usual, url := a.ok(state...), a.ok("get", "url")

	a.ok("set", "viewport", "700", "500", "2")
	a.ok("set", "media", "dark", "reduced-motion")
	a.is(`"700 500 2 0 true true"`, state...)
	a.ok("set", "device", "iphone", "14")
	a.ok("reload")
	a.is(`"390 844 3 5 true true"`, state...)
	a.says("iPhone OS", ask("/header?name=User-Agent")...)
	a.ok("click", "Tap")
	a.is("tapped", "get", "title")

	a.ok("tab", "new", url)
	a.is(usual, state...)
	a.ok("tab", "close")
	a.ok("set", "device", "none")
	a.ok("set", "media")
	a.ok("reload")
	a.is(usual, state...)
	rig.Lacks(t, a.ok(ask("/header?name=User-Agent")...), "iPhone")

	a.fails("bad_input", "Pixel 7", "set", "device", "Toaster")
	a.fails("bad_input", "The width", "set", "viewport", "0", "10")
	a.fails("bad_input", "once", "set", "media", "dark", "light")
}

func TestEmulationAndLogsOutlastTheDebuggersAbsence(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<body style="background:#00f"><script>console.log("before")</script>`)
	a.ok("set", "viewport", "400", "300")
	rig.Lacks(t, a.ok("network", "requests"), "missing")
	a.chrome.InWorker(t, `chrome.tabs.query({}).then(async tabs => {
		const tabId = tabs.find(({ url }) => url === "`+a.ok("get", "url")+`").id;
		await chrome.debugger.detach({ tabId });
		await chrome.scripting.executeScript({ target: { tabId }, world: "MAIN", func: () => console.log("meanwhile") });
	})`, nil)

	a.ok("screenshot", "a.png")
	wantSolid(t, a.picture("a.png"), 400, 300, "#00f")
	a.is("[log] before\n[log] meanwhile", "console")
	a.says("requests of that time are missing", "network", "requests")
	a.says("missing", "network", "requests", "--clear")
	a.is("No requests.", "network", "requests")
}

func TestOfflineAndPosition(t *testing.T) {
	t.Parallel()
	a := onSite(t, api())
	a.ok("set", "offline", "on")
	a.is("false", "eval", "navigator.onLine")
	a.is(`"failed"`, ask("/api/tides")...)
	a.ok("set", "offline", "off")
	a.says("06:12", ask("/api/tides")...)

	where := []string{"eval", `new Promise((ok, no) => navigator.geolocation.getCurrentPosition(({ coords }) => ok(coords.latitude + " " + coords.longitude), no))`}
	a.ok("set", "geo", "48.39", "-4.49")
	a.is(`"48.39 -4.49"`, where...)
	a.ok("set", "geo", "-33.86", "151.2")
	a.ok("reload")
	a.is(`"-33.86 151.2"`, where...)
	a.fails("bad_input", "latitude", "set", "geo", "91", "0")
}

func TestHeadersGoToOneOriginOnly(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{"/header": echoHeader, "/": page("")})
	other := rig.Loopback(t, http.HandlerFunc(echoHeader))
	a.ok("set", "headers", `{"X-Team":"blue"}`)
	a.ok("set", "credentials", "ada", "pw")
	a.is(`"200 blue"`, ask("/header?name=X-Team")...)
	a.is(`"200 Basic YWRhOnB3"`, ask("/header?name=Authorization")...)
	a.is(`"200 "`, ask(other+"?name=X-Team")...)
	a.ok("set", "headers", "{}")
	a.is(`"200 "`, ask("/header?name=X-Team")...)
	a.fails("bad_input", "line break", "set", "headers", `{"X-Team":"a\r\nX-Other: b"}`)
	a.fails("unsupported", "cookies set", "set", "headers", `{"Cookie":"a=b"}`)
}
