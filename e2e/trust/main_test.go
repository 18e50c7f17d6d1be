// Package trust tests what an agent may do, with a user who presses the real buttons of the extension's pages.
package trust

import (
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// browsers is how many tests run at once. Each has a browser to itself, since the settings and the popup are the browser's.
const browsers = 3

var idle = make(chan *rig.Chrome, browsers)

// pdfReader serves all tests, because each host takes seconds to compile its PDF engine.
var pdfReader *rig.CLI

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", strconv.Itoa(browsers)) // the testing package has defined it
	for range browsers {
		idle <- nil
	}
	var err error
	if pdfReader, err = rig.NewCLI("none"); err != nil {
		log.Fatal(err)
	}
	defer pdfReader.Close()
	m.Run()
	for range browsers {
		if chrome := <-idle; chrome != nil {
			chrome.Close()
		}
	}
}

// borrow takes a browser for the length of a test, and afterwards closes the pages left open and puts its settings back.
func borrow(t *testing.T) *rig.Chrome {
	chrome := <-idle
	t.Cleanup(func() { idle <- chrome })
	if chrome == nil {
		var err error
		if chrome, err = rig.Start(rig.Options{Flags: []string{"--screen-info={1400x1000}"}}); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() {
		chrome.InWorker(t, `chrome.tabs.query({ url: "*://*/*" }).then((tabs) => Promise.allSettled(tabs.map(({ id }) => chrome.tabs.remove(id))))`, nil)
		chrome.InWorker(t, `Promise.all([chrome.storage.session.remove("ledger"), chrome.storage.local.remove("settings")])`, nil)
		// The host hears of the change a moment later.
		rig.Eventually(t, "the host has lost its label", func() bool { return labelOf(t, chrome) != "work" })
	})
	return chrome
}

const folder = "trip-planner"

// agent is one unattended agent session at the command line.
type agent struct {
	*testing.T
	chrome  *rig.Chrome
	session string
	// heard is all that its commands have printed.
	heard strings.Builder
}

// start gives a test an agent that works, and saves its files, in a folder of its own.
func start(t *testing.T) *agent {
	t.Parallel()
	chrome := *borrow(t)
	chrome.CLI = chrome.With()
	chrome.Dir = filepath.Join(t.TempDir(), folder)
	if err := os.Mkdir(chrome.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return newAgent(t, &chrome, t.Name())
}

func newAgent(t *testing.T, chrome *rig.Chrome, session string) *agent {
	a := &agent{T: t, chrome: chrome, session: strings.ReplaceAll(session, "/", "-")}
	t.Cleanup(a.end)
	return a
}

func (a *agent) another() *agent { return newAgent(a.T, a.chrome, a.session+"-other") }

// end does what Pi does when it quits.
func (a *agent) end() {
	client, err := a.chrome.Connect(a.session)
	if err == nil {
		defer client.Close()
		err = client.EndSession()
	}
	if err != nil {
		a.Error(err)
	}
}

// try runs a command of tabwire with --json, and returns its error code and all that it printed.
func (a *agent) try(args ...string) (code, printed string) {
	a.Helper()
	out := a.chrome.Run(a.T, slices.Concat(args[:1], []string{"--session", a.session, "--json"}, args[1:])...)
	printed = out.Stdout + out.Stderr
	a.heard.WriteString(printed)
	if out.Status == 0 {
		return "", printed
	}
	var ofBrowser struct{ Code string }
	var ofBatch []struct{ Code string }
	if json.Unmarshal([]byte(out.Stdout), &ofBatch) == nil {
		return ofBatch[len(ofBatch)-1].Code, printed
	}
	var ofOthers struct{ Error struct{ Code string } }
	if json.Unmarshal([]byte(out.Stdout), &ofBrowser) == nil && ofBrowser.Code != "" {
		return ofBrowser.Code, printed
	}
	if json.Unmarshal([]byte(out.Stdout), &ofOthers) == nil && ofOthers.Error.Code != "" {
		return ofOthers.Error.Code, printed
	}
	return "failed", printed
}

// gets runs a command that must fail with the code or, given none, succeed.
func (a *agent) gets(want string, args ...string) string {
	a.Helper()
	code, printed := a.try(args...)
	if code != want {
		a.Fatalf("%q should give %q, and printed:\n%.2000s", args, want, printed)
	}
	return printed
}

// does runs a browser command that must succeed, and returns its text.
func (a *agent) does(args ...string) string {
	a.Helper()
	printed := a.chrome.OK(a.T, append([]string{"browser", "--session", a.session}, args...)...)
	a.heard.WriteString(printed)
	return printed
}

// mustAsk runs a browser command that the user has yet to allow.
func (a *agent) mustAsk(args ...string) string {
	a.Helper()
	return a.gets("needs_approval", append([]string{"browser"}, args...)...)
}

func (a *agent) isDenied(words string, args ...string) {
	a.Helper()
	rig.Contains(a.T, a.gets("denied", args...), words)
}

func (a *agent) readsPDF(name string) string {
	a.Helper()
	text := pdfReader.Read(a.T, filepath.Join(a.chrome.Dir, name)).Markdown
	a.heard.WriteString(text)
	return text
}

type outcome struct {
	text string
	err  error
}

// begins starts a browser command of the same session with a user at the terminal, so that it waits for them.
func (a *agent) begins(args ...any) <-chan outcome {
	client, err := a.chrome.ConnectAttended(a.session)
	if err != nil {
		a.Fatal(err)
	}
	ended := make(chan outcome, 1)
	go func() {
		defer client.Close()
		text, err := client.Browse(args...)
		ended <- outcome{text, err}
	}()
	return ended
}

func (a *agent) site(host string, site http.Handler) string { return a.chrome.Site(a.T, host, site) }

func (a *agent) options() *rig.Screen { return a.chrome.Visit(a.T, rig.Extension+"/options.html") }

// userAnswers presses a button of the request that the popup shows with those words.
func (a *agent) userAnswers(button string, words ...string) {
	a.Helper()
	popup := a.chrome.Popup(a.T)
	defer popup.Close()
	popup.Shows(words...)
	popup.Press(button)
	popup.Drops(words[0])
}

// userLists adds sites to the private list.
func (a *agent) userLists(sites ...string) {
	a.Helper()
	options := a.options()
	defer options.Close()
	options.Enter("Site to make private", strings.Join(sites, " "))
	options.Shows("Added " + sites[0])
}

// badgeIs waits for the toolbar button's badge.
func (a *agent) badgeIs(want string) {
	a.Helper()
	rig.Eventually(a.T, "the badge reads "+want, func() bool {
		var badge string
		a.chrome.InWorker(a.T, "chrome.action.getBadgeText({})", &badge)
		return badge == want
	})
}

// frontTab returns the URL of the tab that the user is looking at.
func (a *agent) frontTab() string {
	var url string
	a.chrome.InWorker(a.T, `chrome.tabs.query({ active: true, windowType: "normal" }).then(([tab]) => tab.url)`, &url)
	return url
}

// logged returns the session's lines of the activity log as "site operation decision", once the last has come.
func (a *agent) logged(last string) []string {
	a.Helper()
	var lines []string
	rig.Eventually(a.T, "the log has "+last, func() bool {
		var journal struct {
			Entries []struct{ Site, Operation, Decision string }
		}
		if err := json.Unmarshal([]byte(a.chrome.OK(a.T, "log", "--session", a.session, "-n", "0", "--json")), &journal); err != nil {
			a.Fatal(err)
		}
		lines = nil
		for _, entry := range journal.Entries {
			lines = append(lines, entry.Site+" "+entry.Operation+" "+entry.Decision)
		}
		return slices.Contains(lines, last)
	})
	return lines
}

// neverLearnt checks all that the agent was told, the files that it saved, and tabwire's own: spills and logs.
func (a *agent) neverLearnt(secrets ...string) {
	a.Helper()
	check := func(where, text string) {
		for _, secret := range secrets {
			if at := strings.Index(text, secret); at >= 0 {
				a.Errorf("%s is in %s: …%.400s", secret, where, text[max(0, at-200):])
			}
		}
	}
	check("a result", a.heard.String())
	visit := func(path string, entry fs.DirEntry, err error) error {
		if path == filepath.Join(a.chrome.Home, "bin") || path == filepath.Join(a.chrome.Home, "cache") {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			text, _ := os.ReadFile(path) // a file may go while we walk
			check(path, string(text))
		}
		return nil
	}
	if err := errors.Join(filepath.WalkDir(a.chrome.Dir, visit), filepath.WalkDir(a.chrome.Home, visit)); err != nil {
		a.Fatal(err)
	}
}

// article is a page that the reader takes without a tab.
func article(title, sentence string) http.HandlerFunc {
	return rig.HTML("<title>" + title + "</title><article><h1>" + title + "</h1>" + strings.Repeat("<p>"+sentence+" The harbour office opens at nine and closes when the last boat is in.</p>", 12) + "</article>")
}

func redirect(target string) http.HandlerFunc {
	return http.RedirectHandler(target, http.StatusFound).ServeHTTP
}

var counter = rig.HTML(`<title>0</title><button onclick="document.title++">Add</button><input type=file aria-label=Receipt onchange="document.title = this.files[0].name">`)

// labelOf passes over a host with no browser, which an earlier test may have left in the same home.
func labelOf(t *testing.T, chrome *rig.Chrome) string {
	for _, host := range chrome.JSON(t, "status").Browsers {
		if host.Kind == "everyday" {
			return host.Label
		}
	}
	return ""
}
