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
	usual, url := a.OK(state...), a.OK("get", "url")

	a.OK("set", "viewport", "700", "500", "2")
	a.OK("set", "media", "dark", "reduced-motion")
	a.Is(`"700 500 2 0 true true"`, state...)
	a.OK("set", "device", "iphone", "14")
	a.OK("reload")
	a.Is(`"390 844 3 5 true true"`, state...)
	a.Says("iPhone OS", ask("/header?name=User-Agent")...)
	a.OK("click", "Tap")
	a.Is("tapped", "get", "title")

	a.OK("tab", "new", url)
	a.Is(usual, state...)
	a.OK("tab", "close")
	a.OK("set", "device", "none")
	a.OK("set", "media")
	a.OK("reload")
	a.Is(usual, state...)
	rig.Lacks(t, a.OK(ask("/header?name=User-Agent")...), "iPhone")

	a.Fails("bad_input", "Pixel 7", "set", "device", "Toaster")
	a.Fails("bad_input", "The width", "set", "viewport", "0", "10")
	a.Fails("bad_input", "once", "set", "media", "dark", "light")
}

func TestEmulationAndLogsOutlastTheDebuggersAbsence(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<body style="background:#00f"><script>console.log("before")</script>`)
	a.OK("set", "viewport", "400", "300")
	rig.Lacks(t, a.OK("network", "requests"), "missing")
	a.chrome.InWorker(t, `chrome.tabs.query({}).then(async tabs => {
		const tabId = tabs.find(({ url }) => url === "`+a.OK("get", "url")+`").id;
		await chrome.debugger.detach({ tabId });
		await chrome.scripting.executeScript({ target: { tabId }, world: "MAIN", func: () => console.log("meanwhile") });
	})`, nil)

	a.OK("screenshot", "a.png")
	wantSolid(t, a.picture("a.png"), 400, 300, "#00f")
	a.Is("[log] before\n[log] meanwhile", "console")
	a.Says("requests of that time are missing", "network", "requests")
	a.Says("missing", "network", "requests", "--clear")
	a.Is("No requests.", "network", "requests")
}

func TestOfflineAndPosition(t *testing.T) {
	t.Parallel()
	a := onSite(t, api())
	a.OK("set", "offline", "on")
	a.Is("false", "eval", "navigator.onLine")
	a.Is(`"failed"`, ask("/api/tides")...)
	a.OK("set", "offline", "off")
	a.Says("06:12", ask("/api/tides")...)

	where := []string{"eval", `new Promise((ok, no) => navigator.geolocation.getCurrentPosition(({ coords }) => ok(coords.latitude + " " + coords.longitude), no))`}
	a.OK("set", "geo", "48.39", "-4.49")
	a.Is(`"48.39 -4.49"`, where...)
	a.OK("set", "geo", "-33.86", "151.2")
	a.OK("reload")
	a.Is(`"-33.86 151.2"`, where...)
	a.Fails("bad_input", "latitude", "set", "geo", "91", "0")
}

func TestHeadersGoToOneOriginOnly(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{"/header": echoHeader, "/": page("")})
	other := rig.Loopback(t, http.HandlerFunc(echoHeader))
	a.OK("set", "headers", `{"X-Team":"blue"}`)
	a.OK("set", "credentials", "ada", "pw")
	a.Is(`"200 blue"`, ask("/header?name=X-Team")...)
	a.Is(`"200 Basic YWRhOnB3"`, ask("/header?name=Authorization")...)
	a.Is(`"200 "`, ask(other+"?name=X-Team")...)
	a.OK("set", "headers", "{}")
	a.Is(`"200 "`, ask("/header?name=X-Team")...)
	a.Fails("bad_input", "line break", "set", "headers", `{"X-Team":"a\r\nX-Other: b"}`)
	a.Fails("unsupported", "cookies set", "set", "headers", `{"Cookie":"a=b"}`)
}
