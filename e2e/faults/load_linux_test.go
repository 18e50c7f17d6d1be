package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tabwire/e2e/rig"
)

var calls = flag.Int("calls", 160, "how many calls the agents make together; `make load` asks for 2000")

const (
	agents = 8
	// Each agent drives one tab, beside the six that reads share.
	tabCap = agents + 6
	// plainKinds are the choices that mixedCall answers itself. The rest are jobs.
	plainKinds = 10
)

// mixedCall makes one call whose answer must hold a word that no other call knows.
func mixedCall(agent *rig.Agent, site, folder, word string, choice int) (string, error) {
	switch {
	case choice >= plainKinds:
		return jobs[choice-plainKinds](agent, site, folder, word)
	case choice < 4:
		return agent.Tool("visit_page", map[string]any{"url": site + "/page?q=" + word})
	case choice < 5:
		return agent.Tool("visit_page", map[string]any{"url": site + "/page?q=" + word, "render": true})
	case choice < 6:
		return agent.Tool("search_web", map[string]any{"query": word, "engine": "searxng", "numResults": 1})
	case choice < 7:
		return agent.Browse("open", site+"/page?q="+word)
	}
	if _, err := agent.Browse("fill", "Name", word); err != nil {
		return "", err
	}
	if choice < 8 {
		return agent.Browse("snapshot", "-i")
	}
	if _, err := agent.Browse("click", "Greet"); err != nil {
		return "", err
	}
	return agent.Browse("get", "text", "output")
}

func TestManyAgentsAtOnce(t *testing.T) {
	chrome := rig.Own(t, rig.Options{})
	site := rig.Loopback(t, withManuals(rig.Paths{
		"/page": func(w http.ResponseWriter, r *http.Request) {
			rig.HTML(page(r.FormValue("q"))+`<label>Name <input id="who"></label>
				<button onclick="out.value = who.value">Greet</button><output id="out"></output>`+orders(r))(w, r)
		},
		"/word.pdf":  servePDF,
		"/word.docx": serveDocument,
		"/large":     rig.HTML(page("Large") + strings.Repeat("<p>Enough to fill any socket's buffer.</p>", 5000)),
		"/search": func(w http.ResponseWriter, r *http.Request) {
			rig.Reply(200, "application/json", fmt.Sprintf(`{"query": %q, "results": [{"title": %[1]q, "url": "https://found.test/"}]}`, r.FormValue("q")))(w, r)
		},
	}))
	chrome.OK(t, "config", "set", "search.searxngUrl", site)
	chrome.OK(t, "config", "set", "search.paceMs", "0")
	folder := t.TempDir()
	recordGreeting(t, chrome, site, folder)
	watcher := connect(t, chrome, "watcher")
	if _, err := mixedCall(watcher, site, folder, "warm", 0); err != nil {
		t.Fatal(err)
	}
	before := held(t, chrome, watcher)
	chrome.InWorker(t, `globalThis.mostTabs = 0;
		chrome.tabs.onCreated.addListener(async () => { mostTabs = Math.max(mostTabs, (await chrome.tabs.query({muted: true})).length + 1) })`, nil)

	// This client asks for much and never reads an answer.
	slow := dial(t, chrome)
	requests := []string{hello}
	for id := range 80 {
		requests = append(requests, fmt.Sprintf(`{"id":%d,"request":{"callTool":{"name":"visit_page","arguments":{"url":"%s/large"}}}}`, id+1, site))
	}
	if _, err := slow.Write(framed(requests...)); err != nil {
		t.Fatal(err)
	}

	var working sync.WaitGroup
	for number := range agents {
		agent := connect(t, chrome, fmt.Sprint("agent-", number))
		working.Go(func() {
			defer agent.Close()
			random := rand.New(rand.NewPCG(7, uint64(number)))
			for call, choice := 0, 6; call < *calls/agents; call, choice = call+1, random.IntN(plainKinds+len(jobs)) {
				word := fmt.Sprintf("agent%dcall%dz", number, call)
				if text, err := mixedCall(agent, site, folder, word, choice); err != nil || !strings.Contains(text, word) {
					t.Errorf("%s (kind %d) got %.300q, %v", word, choice, text, err)
				}
			}
			if err := agent.EndSession(); err != nil {
				t.Error(err)
			}
		})
	}
	working.Wait()
	slow.Close()

	var mostTabs int
	if chrome.InWorker(t, `mostTabs`, &mostTabs); mostTabs < 2 || mostTabs > tabCap+1 {
		t.Errorf("%d tabs were open at once; the cap is %d", mostTabs, tabCap)
	}
	var after holdings
	defer func() { t.Logf("before: %+v; after: %+v; at most %d tabs", before, after, mostTabs) }()
	rig.Eventually(t, "nothing is left over", func() bool {
		after = held(t, chrome, watcher)
		return after.Tabs == before.Tabs && after.Groups+after.Debuggers+after.spills == 0 &&
			after.goroutines <= before.goroutines && after.descriptors <= before.descriptors
	})
}

func connect(t *testing.T, chrome *rig.Chrome, session string) *rig.Agent {
	t.Helper()
	agent, err := chrome.Connect(session)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(agent.Close)
	return agent
}

type holdings struct {
	Tabs, Groups, Debuggers         int
	goroutines, descriptors, spills int
}

func held(t *testing.T, chrome *rig.Chrome, agent *rig.Agent) (h holdings) {
	t.Helper()
	chrome.InWorker(t, `(async () => ({
		tabs: (await chrome.tabs.query({url: "http://*/*"})).length,
		groups: (await chrome.tabGroups.query({})).length,
		debuggers: (await chrome.debugger.getTargets()).filter(target => target.attached && target.tabId).length,
	}))()`, &h)
	status, err := agent.Status()
	if err != nil {
		t.Fatal(err)
	}
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", status.GetPid()))
	if err != nil {
		t.Fatal(err)
	}
	spills, _ := filepath.Glob(filepath.Join(chrome.Home, "spill", "*", "*"))
	h.goroutines, h.descriptors, h.spills = int(status.GetGoroutines()), len(descriptors), len(spills)
	for _, descriptor := range descriptors {
		// From its first line on, each of the host's logs stays open and has a goroutine that rotates it.
		if target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%s", status.GetPid(), descriptor.Name())); strings.Contains(target, "/logs/") {
			h.descriptors--
			h.goroutines--
		}
	}
	return h
}
