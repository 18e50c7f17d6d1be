package develop

import (
	"encoding/base64"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

// mapTo sends the first generated line to line 9 of the file, and says nothing of the other lines.
func mapTo(file string) string {
	return `{"version":3,"sources":["` + file + `"],"names":[],"mappings":"AAQA"}`
}

func inlined(sourceMap string) string {
	return "data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(sourceMap))
}

func script(code, mapURL string) http.HandlerFunc {
	return rig.Reply(http.StatusOK, "text/javascript; charset=utf-8", code+"\n//# sourceMappingURL="+mapURL)
}

func jsonReply(text string) http.HandlerFunc {
	return rig.Reply(http.StatusOK, "application/json", text)
}

func TestAScriptWithNoMapKeepsItsOwnPosition(t *testing.T) {
	t.Parallel()
	a := onPage(t, "<script>\n\n  null.x</script>")
	a.Says(a.OK("get", "url")+":3:8", "errors")
}

func TestEachKindOfMapIsFollowed(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{
		"/": page(`<script src=/js/linked.js></script><script src=/header.js></script><script src=/index.js></script><script src=/gap.js></script>
			<script>console.log("in the page")
			//# sourceMappingURL=` + inlined(mapTo("page.ts")) + `
			</script><script>debugger; const run = (text, map) => eval("console.error(new Error('" + text + "'))\n//# sourceURL=hot:///a.js\n//# sourceMappingURL=" + map)
			run("old", "` + inlined(mapTo("webpack://shop/./src/old.js")) + `"); run("new", "` + inlined(mapTo("webpack://shop/./src/new.js")) + `")</script>`),
		"/js/linked.js":     script(`console.trace("linked é")`, "linked.js.map"),
		"/js/linked.js.map": jsonReply(")]}'\n" + mapTo("../src/my file.ts")),
		"/header.js": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("SourceMap", "/header.map")
			_, _ = io.WriteString(w, `throw "plain"`)
		},
		"/header.map": jsonReply(mapTo("header.ts")),
		"/index.js": script("0\nconsole.log('second')", inlined(`{"version":3,"sections":[
			{"offset":{"line":0,"column":0},"map":`+mapTo("one.ts")+`},{"offset":{"line":1,"column":0},"map":`+mapTo("two.ts")+`}]}`)),
		"/gap.js": script("0\nnull.x", inlined(mapTo("gap.ts"))),
	})
	out := a.OK("console")
	rig.Contains(t, out, "at <anonymous> (src/my file.ts:9:1)", "plain (header.ts:9:1)", "second (two.ts:9:1)", "/gap.js:2:6",
		"in the page (page.ts:9:1)", "Error: old\n      at eval (src/old.js:9:1)", "Error: new\n      at eval (src/new.js:9:1)")
	rig.Lacks(t, out, "gap.ts", "generated code")
	a.OK("open", rig.Loopback(t, page("Another")))
	a.Says("plain (header.ts:9:1)", "errors")
}

func TestAMapIsNotFetchedFromElsewhereNorTrustedWhenStale(t *testing.T) {
	t.Parallel()
	var strays, builds atomic.Int32
	other := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".map") {
			strays.Add(1)
		}
		jsonReply(mapTo("wrong.ts"))(w, r)
	}))
	site := rig.Paths{
		"/far.js":    script("null.x", other+"/a.map"),
		"/named.js":  script("null.x\n//# sourceURL="+other+"/named.js", "named.map"),
		"/moved.js":  script("null.x", "moved.map"),
		"/moved.map": http.RedirectHandler(other+"/a.map", http.StatusFound).ServeHTTP,
		"/bad.js":    script("null.x", "/"),
		"/vast.js":   script("null.x", inlined(`{"version":3,"sections":[{"offset":{"line":2e9,"column":0},"map":`+mapTo("wrong.ts")+`}]}`)),
		"/stale.js": func(w http.ResponseWriter, r *http.Request) {
			script("null.x"+strings.Repeat(";", int(builds.Add(1))), "stale.map")(w, r)
		},
		"/stale.map": func(w http.ResponseWriter, r *http.Request) {
			strays.Add(int32(len(r.Cookies())))
			jsonReply(mapTo("wrong.ts"))(w, r)
		},
	}
	tags := `<script>document.cookie = "mapped=1; path=/stale.map"</script>`
	for _, name := range strings.Fields("far named moved bad vast stale") {
		tags += "<script src=/" + name + ".js></script>"
	}
	site["/"] = page(tags)
	a := newAgent(t)
	// The session has been there, so nothing but the rule for maps keeps it away.
	a.OK("open", other)
	a.OK("open", rig.Loopback(t, site))
	out := a.OK("errors")
	rig.Contains(t, out, "/far.js:1:6", "/stale.js:1:6", "not on its file's own server", "answered 404", "redirects",
		"not a valid source map", "too large", "not what the page loaded")
	rig.Lacks(t, out, "wrong.ts")
	if strays.Load() > 0 {
		t.Error("another server was asked for a map, or a cookie was sent")
	}
}
