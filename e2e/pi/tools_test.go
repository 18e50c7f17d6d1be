package pi

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwire/e2e/rig"
)

const (
	googleResults = `<title>herons - Google Search</title><div id="search"><div id="rso"><div class="g" data-hveid="1">
		<a href="https://birds.test/heron"><h3>Grey heron</h3></a><div class="VwiC3b">A wading bird of rivers.</div></div></div></div>`
	onePixel = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
)

func article(text string) http.HandlerFunc {
	return rig.HTML("<title>Herons</title><article><h1>Herons</h1><p>" + text +
		strings.Repeat("<p>The heron stands still in shallow water, and waits for a fish to pass.", 12) + "</article>")
}

// hanging is a page that never answers. It signals when it is asked for and when the asker gives up.
func hanging() (page http.HandlerFunc, asked, abandoned chan struct{}) {
	asked, abandoned = make(chan struct{}, 10), make(chan struct{}, 10)
	return func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
		abandoned <- struct{}{}
	}, asked, abandoned
}

func await(t *testing.T, what string, signal chan struct{}) {
	t.Helper()
	rig.Eventually(t, what, func() bool { return len(signal) > 0 })
	<-signal
}

func TestPiSearchesAndReadsInChrome(t *testing.T) {
	chrome := rig.Shared(t)
	slow, asked, abandoned := hanging()
	chrome.Site(t, "www.google.com", rig.HTML(googleResults))
	site := chrome.Site(t, "birds.test", rig.Paths{
		"/enter": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes"})
			article("Welcome.")(w, r)
		},
		"/heron":     func(w http.ResponseWriter, r *http.Request) { article("Cookie: "+r.Header.Get("Cookie"))(w, r) },
		"/heron.gif": rig.Reply(http.StatusOK, "image/gif", onePixel),
		"/slow":      slow,
	})
	chrome.Read(t, site+"/enter", "--render")
	pi := install(t, chrome.CLI).start(t)

	pi.begin(call{"search_web", map[string]any{"query": "herons"}}, call{"visit_page", map[string]any{"url": site + "/heron"}})
	results := map[string]string{}
	for _, end := range pi.finish() {
		results[end.ToolName] = end.Result.text()
	}
	rig.Contains(t, results["search_web"], "Grey heron", site+"/heron")
	rig.Contains(t, results["visit_page"], "member=yes", "shallow water")
	rig.Contains(t, pi.footers(), "○ idle · openai-style/main", "● "+chrome.Hosts()[0].Label)

	pi.fails("visit_page", map[string]any{"url": site + "/gone"}, "visit_page failed (http_status)", "404")
	if content := pi.use("visit_page", map[string]any{"url": site + "/heron.gif"}).Content; content[len(content)-1].Type != "image" {
		t.Errorf("an image came back as %+v", content)
	}

	pi.begin(call{"visit_page", map[string]any{"url": site + "/slow"}})
	pi.until(func(e event) bool { return strings.Contains(e.PartialResult.text(), "birds.test") })
	await(t, "the page is asked for", asked)
	pi.send(map[string]any{"type": "abort"})
	rig.Contains(t, pi.finish()[0].Result.text(), "cancelled")
	await(t, "the browser drops the request", abandoned)
}

func TestChromeMayStartAfterPiAndRestart(t *testing.T) {
	chrome := rig.Own(t, rig.Options{})
	page := map[string]any{"url": chrome.Site(t, "birds.test", article("Back again."))}
	quit := func() {
		chrome.Quit()
		rig.Eventually(t, "the host has gone", func() bool { return len(chrome.Hosts()) == 0 })
	}
	quit()
	pi := install(t, chrome.CLI).start(t)
	for range 2 {
		pi.fails("visit_page", page, "no_browser")
		if err := chrome.Launch(); err != nil {
			t.Fatal(err)
		}
		rig.Contains(t, pi.use("visit_page", page).text(), "Back again.")
		quit()
	}
}

func TestTheUsersBrowserTakesOverFromAStandIn(t *testing.T) {
	chrome := rig.Own(t, rig.Options{})
	chrome.Quit()
	rig.Eventually(t, "the host has gone", func() bool { return len(chrome.Hosts()) == 0 })
	// With nothing on PATH there is no browser for auto to start.
	pi := install(t, chrome.With("TABWIRE_BROWSER=auto", "PATH=")).start(t)
	page := map[string]any{"url": rig.Loopback(t, article("Anywhere."))}
	rig.Contains(t, pi.use("visit_page", page).text(), "Route: http")
	rig.Contains(t, pi.footers(), "● plain HTTP")
	if err := chrome.Launch(); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, pi.use("visit_page", page).text(), "Route: fetch")
}

func TestPrintModeExitsAndATakenNameIsPrefixed(t *testing.T) {
	t.Parallel()
	pi := install(t, rig.WithoutBrowser(t))
	pi.model.willCall(call{"tabwire_visit_page", map[string]any{"url": rig.Loopback(t, article("Ours."))}}, call{"visit_page", map[string]any{}})
	out, err := pi.command(t, "-e", rig.Root("e2e", "pi", "testdata", "rival.ts"), "--mode", "json", "-p", "go").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	conversation, _ := pi.model.take()
	rig.Contains(t, conversation[1].body, "Ours.", "The rival answered.", "from tabwire_visit_page")
}

func TestTheDefaultToolsFitTheirTokenBudget(t *testing.T) {
	t.Parallel()
	const budget = 1400
	pi := install(t, rig.WithoutBrowser(t))
	// Skills are left out of both runs: they are not tool text, and they carry the checkout's path.
	cost := func(args ...string) (int, request) {
		if out, err := pi.command(t, append(args, "--no-skills", "-p", "go")...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		conversation, _ := pi.model.take()
		count := exec.Command(node, rig.Root("e2e", "pi", "testdata", "count-tokens.ts"))
		count.Stdin = strings.NewReader(conversation[0].body)
		out, err := count.CombinedOutput()
		tokens, _ := strconv.Atoi(strings.TrimSpace(string(out)))
		if err != nil || tokens == 0 {
			t.Fatalf("%v\n%s", err, out)
		}
		return tokens, conversation[0]
	}
	with, sent := cost()
	without, bare := cost("--no-extensions")
	if len(sent.Tools) != len(bare.Tools)+3 || !sent.offers("search_web") || !sent.offers("visit_page") || !sent.offers("agent_browser") {
		t.Errorf("the default tools are not the three expected: %s", sent.Tools)
	}
	t.Logf("the default tools and their prompt text cost %d of %d tokens", with-without, budget)
	if with-without > budget {
		t.Fail()
	}
}

func TestTheCatalogueIsCurrent(t *testing.T) {
	saved, err := os.ReadFile(rig.Root("bridge", "pi", "catalogue.json"))
	if err != nil {
		t.Fatal(err)
	}
	var got, want any
	if json.Unmarshal(saved, &got) != nil || json.Unmarshal([]byte(rig.WithoutBrowser(t).OK(t, "tools", "--all", "--json")), &want) != nil {
		t.Fatal("the catalogue is not JSON")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("run `make generate`: %s", diff)
	}
}
