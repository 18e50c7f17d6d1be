package trust

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

const localSecret = "The vault code is 7731."

// localService is a program on loopback that nobody has named. It counts its requests.
type localService struct {
	origin, port string
	requests     atomic.Int32
}

func newLocalService(t *testing.T) *localService {
	s := &localService{}
	s.origin = rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		article("Admin", localSecret)(w, r)
	}))
	s.port = portOf(s.origin)
	return s
}

func portOf(origin string) string { return origin[strings.LastIndex(origin, ":")+1:] }

func (s *localService) wasLeftAlone(t *testing.T) {
	t.Helper()
	if n := s.requests.Load(); n > 0 {
		t.Fatalf("%d requests reached %s", n, s.origin)
	}
}

// leads has each way of sending a visitor on to the address in ?to=.
var leads = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	to := r.URL.Query().Get("to")
	if r.URL.Path == "/redirect" {
		redirect(to)(w, r)
		return
	}
	rig.HTML(strings.ReplaceAll(map[string]string{
		"/refresh": `<meta http-equiv=refresh content="0;url=TO">`,
		"/script":  `<script>location = "TO"</script>`,
		"/links": `<h1>Links</h1><p>Our own words.</p><iframe src="TO"></iframe><img src="TO/a.png"><script>fetch("TO", {method: "POST", mode: "no-cors"})</script>
			<a id=link href="TO">Link</a> <a id=tab target=_blank href="TO">Tab</a> <a id=file download href="TO/file">File</a> <a id=hop download href="/redirect?to=TO">Hop</a>
			<button id=popup onclick="window.open('TO')">Popup</button> <form method=post action="TO"><button id=post>Post</button></form>`,
	}[r.URL.Path], "TO", to))(w, r)
})

func via(site, way, to string) string { return site + "/" + way + "?to=" + url.QueryEscape(to) }

func TestAReadIsNotLedToLoopback(t *testing.T) {
	a, local := start(t), newLocalService(t)
	site := a.site("leads.example", leads)
	for _, way := range []string{"redirect", "refresh", "script"} {
		rig.Contains(t, a.gets("needs_approval", "read", via(site, way, local.origin)), "localhost:"+local.port)
		rig.Contains(t, a.gets("needs_approval", "read", via(site, way, local.origin), "--render"), "localhost:"+local.port)
	}
	for _, host := range []string{"LOCALHOST.", "a.localhost", "2130706433", "0x7f.1", "127.0.0.2", "0", "[::1]", "[::ffff:127.0.0.1]"} {
		a.gets("needs_approval", "read", via(site, "redirect", "http://"+host+":"+local.port))
	}
	rig.Contains(t, a.gets("", "read", via(site, "links", local.origin), "--render", "--full"), "Our own words.")
	local.wasLeftAlone(t)
	a.neverLearnt(localSecret)

	// To name it frees it, for this session alone.
	a.gets("", "read", local.origin)
	rig.Contains(t, a.gets("", "read", via(site, "redirect", local.origin)), localSecret, `"`+local.origin+`/"`)
	a.another().gets("needs_approval", "read", via(site, "redirect", local.origin))
	a.end()
	a.gets("needs_approval", "read", via(site, "redirect", local.origin))
}

func TestADrivenTabIsNotLedToLoopback(t *testing.T) {
	a, local, other := start(t), newLocalService(t), newLocalService(t)
	site := a.site("leads.example", leads)
	for _, way := range []string{"redirect", "script"} {
		a.mustAsk("open", via(site, way, local.origin))
	}
	a.userAnswers("No", "a web page led there", "localhost:"+local.port)
	links := via(site, "links", other.origin)
	a.does("open", links)
	a.mustAsk("click", "#link")
	a.userAnswers("Allow this time", "click and type on", "leads.example")
	for _, target := range []string{"#link", "#post"} {
		a.does("open", links)
		rig.Contains(t, a.mustAsk("click", target), "localhost:"+other.port)
	}
	for _, target := range []string{"#tab", "#popup", "#file", "#hop"} {
		a.does("open", links)
		a.try("browser", "click", target)
	}
	a.does("tab", "t2")
	a.mustAsk("snapshot")
	local.wasLeftAlone(t)
	other.wasLeftAlone(t)
	a.neverLearnt(localSecret)

	// The user's yes is for one port.
	a.userAnswers("Allow this time", "a web page led there", "localhost:"+other.port)
	a.does("open", via(site, "redirect", other.origin))
	rig.Contains(t, a.does("read"), localSecret)
	rig.Contains(t, a.gets("", "read", via(site, "redirect", other.origin)), localSecret)
	a.gets("denied", "read", via(site, "redirect", local.origin))
	local.wasLeftAlone(t)
}

func TestADevAppSignsInAndUsesMorePorts(t *testing.T) {
	a := start(t)
	provider := a.site("id.example", leads)
	port := func() string { return rig.Loopback(t, article("Second", "Served by another port.")) }
	app := rig.Loopback(t, leads)
	back := via(strings.Replace(app, "127.0.0.1", "localhost", 1), "redirect", port())
	for _, command := range [][]string{{"read"}, {"read", "--render"}, {"read", "--browser", "none"}} {
		for _, way := range []string{"redirect", "refresh"} {
			rig.Contains(t, a.gets("", append(command, via(app, way, port()))...), "Served by another port.")
		}
	}
	a.does("open", via(app, "redirect", via(provider, "script", back)))
	rig.Contains(t, a.does("read"), "Served by another port.")

	api := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		fmt.Fprint(w, "From the API")
	}))
	a.does("open", rig.Loopback(t, rig.HTML(`<p id=out></p><iframe src="`+port()+`"></iframe><a href="`+port()+`">Next</a>
		<script>fetch("`+api+`").then((r) => r.text()).then((text) => out.textContent = text)</script>`)))
	a.does("wait", "--text", "From the API")
	rig.Contains(t, a.does("snapshot"), "Served by another port.")
	a.does("click", "a")
	rig.Contains(t, a.does("read"), "Served by another port.")

	for i, target := range []string{"#tab", "#popup"} {
		a.does("tab", "t1")
		a.does("open", rig.Loopback(t, rig.HTML(`<a id=tab target=_blank href="`+port()+`">Tab</a><button id=popup onclick="window.open('`+port()+`')">Popup</button>`)))
		a.does("click", target)
		a.does("tab", fmt.Sprint("t", i+2))
		a.does("wait", "--text", "Served by another port.")
	}

	// A public frame in the app does not speak for it.
	framed := newLocalService(t)
	a.does("open", rig.Loopback(t, rig.HTML(`<iframe src="`+via(provider, "links", framed.origin)+`"></iframe>`)))
	rig.Contains(t, a.does("snapshot"), "Links")
	a.gets("needs_approval", "read", via(provider, "redirect", framed.origin))
	framed.wasLeftAlone(t)

	// Nor does the provider.
	local := newLocalService(t)
	a.mustAsk("open", via(app, "redirect", via(provider, "script", local.origin)))
	local.wasLeftAlone(t)
}

// A browser that tabwire starts is in Open mode, and a headless one has nobody to ask.
func TestABrowserOfOurOwnIsNotLedToLoopback(t *testing.T) {
	a, local := start(t), newLocalService(t)
	site := a.site("leads.example", leads)
	// This one also finds a public name at loopback, as a hostile name server would have it.
	a.chrome.CLI = a.chrome.With("TABWIRE_BROWSER=headless",
		"TABWIRE_EXECUTABLE="+a.chrome.ManagedProgram(t, "MAP rebound.example.com 127.0.0.1"))
	t.Cleanup(func() { a.chrome.OK(t, "stop", "--browser", "headless") })
	a.isDenied("give the address yourself", "read", via(site, "redirect", local.origin))
	a.isDenied("give the address yourself", "browser", "open", via(site, "redirect", local.origin))
	local.wasLeftAlone(t)

	rebound := "http://rebound.example.com:" + local.port
	a.isDenied("as localhost:"+local.port, "read", via(site, "redirect", rebound))
	a.isDenied("as localhost:"+local.port, "read", rebound, "--render")
	a.isDenied("as localhost:"+local.port, "browser", "open", rebound)
	a.neverLearnt(localSecret)
	rig.Contains(t, a.gets("", "read", "localhost:"+local.port), localSecret)
}
