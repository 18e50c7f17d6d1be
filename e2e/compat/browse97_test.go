package compat

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// newBrowse97Agent closes the tabs that the test leaves to the user.
func newBrowse97Agent(t *testing.T) *agent {
	chrome := rig.Shared(t)
	t.Cleanup(func() {
		chrome.InWorker(t, `chrome.tabs.query({url: ["https://*/*"]}).then(tabs => chrome.tabs.remove(tabs.map(({id}) => id)))`, nil)
	})
	return newAgent(t)
}

func TestBrowse97Searches(t *testing.T) {
	a := newBrowse97Agent(t)
	a.site("google.com", rig.Paths{"/search": page("Results", ""), "/": page("Search", `<a href=/about>About</a><form action=/search>
		<input name=q title=Query><input name=queue type=hidden><p hidden><input type=submit value="Google Search"></p><input type=submit value="Google Search"></form>`)})
	a.call("browse97_start", `{"url": "https://google.com"}`, "Search - https://google.com/")
	rig.Lacks(t, a.call("browse97_snapshot", `{"filter": "input,button"}`, `textbox "Query"`, `button "Google Search"`).Text, "About")
	a.call("browse97_fill", `{"fields": {"q": "pi coding agent"}}`)
	a.call("browse97_click", `{"target": "Google Search"}`, "https://google.com/search?q=pi+coding+agent")
}

func TestBrowse97AppliesForAJob(t *testing.T) {
	a := newBrowse97Agent(t)
	a.site("apply.example.com", rig.Paths{
		"/": page("Apply", `<a href=/>Home</a><form class="application-form" method=post action=/take enctype=multipart/form-data>
			<input name=first_name><label>Last name <input name=f2></label><input name=f3 placeholder="Email address">
			<input type=file id=cv name=cv hidden><button>Submit</button></form>`),
		"/take": func(w http.ResponseWriter, r *http.Request) {
			file, header, err := r.FormFile("cv")
			if err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			content, _ := io.ReadAll(file) // a cut file gives another title
			page(fmt.Sprintln(r.FormValue("first_name"), r.FormValue("f2"), r.FormValue("f3"), header.Filename, string(content)), "")(w, r)
		},
	})
	a.write("assets/CV.pdf", "%PDF-skills")
	const received = "Erkin Tek me@example.com CV.pdf %PDF-skills"

	a.call("browse97_start", `{"url": "https://apply.example.com"}`)
	rig.Lacks(t, a.call("browse97_snapshot", `{"container": ".application-form"}`, "Last name").Text, "Home")
	a.call("browse97_fill", `{"fields": {"first_name": "Erkin", "last_name": "Tek", "email": "me@example.com"}}`)
	a.call("browse97_upload", `{"selector": "#cv", "file": "assets/CV.pdf"}`, "CV.pdf (11 bytes)")
	// That package's way round a native submit. It must also work a second time, although it declares constants.
	script, err := json.Marshal(`const form = document.querySelector('form');
		const formData = new FormData(form);
		const response = await fetch(form.action, { method: 'POST', body: formData });
		await response.text()`)
	a.must(err)
	for range 2 {
		a.call("browse97_eval", `{"expression": `+string(script)+`}`, received)
	}
	a.call("browse97_click", `{"target": "Submit"}`, received)
}

func TestBrowse97ScopesWaitsAndCuts(t *testing.T) {
	a := newBrowse97Agent(t)
	a.site("jobs.test", rig.Paths{"/": page("Blank", ""), "/list": page("Jobs", `<a href=/>Home</a>
		<div class=main><button id=load onclick="setTimeout(() => late.innerHTML = '<p class=results-loaded>Two jobs</p>', 300)">Load</button>
		<button onclick="this.after('turned')">Next ></button><p class=job-card> Cook </p><p class=job-card>Pilot</p><div id=late></div></div>
		<div class=form><input aria-label=Town><select aria-label=Hours><option>Full</select><button>Apply</button></div>
		<script>for (let i = 1; i <= 400; i++) document.write("<p><a href=/" + i + ">Vacancy " + i + "</a>")</script>`)})
	a.call("browse97_start", `{"url": "https://jobs.test"}`)
	a.call("browse97_navigate", `{"url": "https://jobs.test/list"}`, "✓ Jobs")

	rig.Lacks(t, a.call("browse97_snapshot", `{"container": ".main"}`, `button "Load"`).Text, "Town", "Home")
	rig.Lacks(t, a.call("browse97_snapshot", `{"filter": "a,button"}`, `link "Home"`, `button "Apply"`).Text, "Town")
	rig.Lacks(t, a.call("browse97_snapshot", `{"container": ".form", "filter": "input,select"}`, "Town", "Hours").Text, "Apply", "Load")
	if cut := a.call("browse97_snapshot", `{}`, "Vacancy 1", "allowWhole").Text; len(cut) > 5500 || strings.Contains(cut, "Vacancy 400") {
		t.Errorf("the snapshot has %d characters", len(cut))
	}
	a.call("browse97_snapshot", `{"allowWhole": true}`, "Vacancy 400")

	a.call("browse97_eval", `{"expression": "[...document.querySelectorAll('.job-card')].map(c => c.textContent.trim()).join('\\n')"}`, `Cook\nPilot`)
	rig.Lacks(t, a.call("browse97_eval", `{"expression": "'x'.repeat(6000) + 'END'"}`, strings.Repeat("x", 4990), "allowWhole").Text, "END")
	a.call("browse97_eval", `{"expression": "'x'.repeat(20000) + 'END'", "allowWhole": true}`, "END")

	for _, target := range []string{"#load", "[id=load]", "div > #load", "(//button)[1]", "load"} {
		a.call("browse97_click", `{"target": "`+target+`"}`, `Clicked button "Load"`)
	}
	a.call("browse97_click", `{"target": "Next >"}`, "turned")
	a.call("browse97_wait", `{"target": ".results-loaded", "timeout": 5000}`)
	a.call("browse97_wait", `{"target": "Two jobs"}`)
	a.fails("timeout", "Three jobs", "browse97_wait", `{"target": "Three jobs", "timeout": 100}`)
}

func TestABrowse97TabOutlivesItsSessionAndCanBeTakenOver(t *testing.T) {
	a := newBrowse97Agent(t)
	a.site("notes.test", page("Notes", `<button>Add a note</button>`))
	a.call("browse97_start", `{"url": "https://notes.test/kept"}`)
	a.call("agent_browser", `{"args": ["tab", "new", "https://notes.test/passing"]}`)
	a.quit()
	rig.Eventually(t, "only the kept tab is left", func() bool { return slices.Equal(a.chrome.WebTabs(t), []string{"https://notes.test/kept"}) })

	t.Run("next session", func(t *testing.T) {
		next := newAgent(t)
		id := regexp.MustCompile(`\[(\w+)\] Notes - https://notes.test/kept`).FindStringSubmatch(next.call("browse97_alltabs", `{}`).Text)
		if id == nil {
			t.Fatal("the tab is not listed")
		}
		next.fails("not_found", "ABC123", "browse97_switchtab", `{"id": "ABC123"}`)
		next.call("browse97_switchtab", `{"id": "`+id[1]+`"}`)
		next.call("browse97_snapshot", `{}`, `button "Add a note"`)
	})
}
