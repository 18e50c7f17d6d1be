package trust

import (
	"fmt"
	"image"
	_ "image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// letter stands for whatever a private page holds: its title, text, messages, addresses and headers.
const letter = "DEARADA"

// inbox is a red page that puts its letter everywhere.
func inbox(root string) rig.Paths {
	page := rig.HTML(`<title>` + letter + ` title</title><body style="background:red"><article><h1>` + letter + `</h1>` +
		strings.Repeat("<p>"+letter+" the tide tables say that high water is at noon today.</p>", 12) + `</article><button>Delete</button>
		<script>console.log("` + letter + ` logged"); fetch("` + root + `/api?from=` + letter + `"); throw new Error("` + letter + ` thrown")</script>`)
	return rig.Paths{
		root + "/":         redirect(root + "/inbox?user=" + letter),
		root + "/inbox":    func(w http.ResponseWriter, r *http.Request) { w.Header().Set("X-User", letter); page(w, r) },
		root + "/api":      rig.Reply(http.StatusOK, "application/json", `{"subject":"`+letter+`"}`),
		root + "/gone":     redirect(root + "/missing?user=" + letter),
		root + "/question": rig.HTML(`<script>onload = () => setTimeout(() => confirm("` + letter + `?"))</script>`),
		root + "/export": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename="+letter+".txt")
			_, _ = io.WriteString(w, letter)
		},
	}
}

// onBothKinds runs a test with a private site, and with a private path of the very site that the agent may script.
func onBothKinds(t *testing.T, test func(a *agent, blog rig.Paths, private string)) {
	t.Parallel()
	for kind, entry := range map[string]string{"site": "mail.test", "path": "blog.test/account"} {
		t.Run(kind, func(t *testing.T) {
			a := start(t)
			a.userLists(entry)
			a.chrome.Grant(t, "script", "blog.test")
			blog := inbox("/account")
			if kind == "site" {
				blog = rig.Paths{}
				a.site("mail.test", inbox(""))
			}
			blog["/hop"] = redirect("https://" + entry + "/")
			test(a, blog, "https://"+entry)
			a.neverLearnt(letter)
		})
	}
}

// looksEverywhere tries each way of looking at the current tab. Each must give the code or, given none, succeed.
func (a *agent) looksEverywhere(code string) {
	a.Helper()
	for _, command := range [][]string{
		{"snapshot", "-u"}, {"get", "text", "body"}, {"get", "html", "body"}, {"get", "title"}, {"read"},
		{"eval", "document.title"}, {"screenshot", "shot.png"}, {"pdf", "page.pdf"},
		{"console"}, {"errors"}, {"network", "requests"}, {"cookies"}, {"storage", "local"},
	} {
		a.gets(code, append([]string{"browser"}, command...)...)
	}
	a.try("browser", "get", "url")
	a.does("tab", "list", "--all")
}

// readsLogs goes through what the tab has recorded, request by request.
func (a *agent) readsLogs() {
	a.Helper()
	a.does("console")
	a.does("errors")
	a.does("network", "requests")
	for id := 1; ; id++ {
		if code, _ := a.try("browser", "network", "request", fmt.Sprint(id)); code == "not_found" {
			break
		}
	}
	a.does("network", "har", "stop", "traffic.har")
}

func TestReadingStopsAtARedirectOrFrame(t *testing.T) {
	onBothKinds(t, func(a *agent, blog rig.Paths, private string) {
		blog["/script"] = rig.HTML(`<script>location = "` + private + `/"</script>`)
		blog["/gone"] = redirect(private + "/gone")
		blog["/framed"] = rig.HTML(`<p>Around the frame.</p><iframe src="` + private + `/"></iframe>`)
		site := a.site("blog.test", blog)
		for _, path := range []string{"/hop", "/script", "/gone"} {
			a.gets("needs_approval", "read", site+path)
			a.gets("needs_approval", "read", site+path, "--render")
		}
		a.mustAsk("read", site+"/hop")
		rig.Contains(a.T, a.gets("", "read", site+"/framed", "--render", "--full"), "Around the frame.")
		a.badgeIs("1")
	})
}

func TestResearchLeavesOutAPrivateResult(t *testing.T) {
	a := start(t)
	a.userLists("mail.test")
	results, err := os.ReadFile(rig.Root("testdata", "search", "google.html"))
	if err != nil {
		t.Fatal(err)
	}
	a.site("www.google.com", rig.HTML(string(results)))
	a.site("tides.test", redirect(a.site("mail.test", inbox(""))))
	a.site("moon.test", article("Moon", "The tide tables follow the moon."))
	rig.Contains(t, a.gets("", "search", "tide tables", "--engine", "google", "--content"), "follow the moon", "allow you to read mail.test")
	a.neverLearnt(letter)
}

func TestADrivenTabStopsAtARedirect(t *testing.T) {
	onBothKinds(t, func(a *agent, blog rig.Paths, private string) {
		blog["/"] = rig.HTML(`<a href="/hop">Onwards</a> <a href="` + private + `/question">Question</a>`)
		site := a.site("blog.test", blog)
		a.does("open", site)
		a.does("network", "har", "start")
		a.try("browser", "click", "Onwards")
		a.looksEverywhere("needs_approval")
		a.mustAsk("click", "Delete")
		a.mustAsk("open", site+"/hop")
		a.does("open", site)
		a.readsLogs()

		a.try("browser", "click", "Question")
		a.mustAsk("snapshot")
		a.try("browser", "dialog", "status")
	})
}

func TestAPopupInheritsNothing(t *testing.T) {
	onBothKinds(t, func(a *agent, blog rig.Paths, _ string) {
		blog["/"] = rig.HTML(`<a href="/hop" target=_blank>Link</a><button onclick="window.open('/hop')">Window</button>`)
		a.does("open", a.site("blog.test", blog))
		for i, control := range []string{"Link", "Window"} {
			a.does("tab", "t1")
			a.does("click", control)
			rig.Eventually(a.T, "the popup has loaded", func() bool {
				return strings.Count(strings.Join(a.chrome.WebTabs(a.T), " "), letter) == i+1
			})
			a.does("tab", fmt.Sprint("t", i+2))
			a.looksEverywhere("needs_approval")
		}
	})
}

func TestAFrameOrARequestInheritsNothing(t *testing.T) {
	onBothKinds(t, func(a *agent, blog rig.Paths, private string) {
		blog["/start"] = rig.HTML("<p>Start")
		blog["/"] = rig.HTML(`<style>iframe { filter: none !important } @media screen { .printed { display: none } }</style>
			<p>Around the frame.</p><iframe src="/hop" width=600 height=300></iframe><iframe class=printed src="/hop"></iframe>
			<object data="/hop" type=text/html></object><img src="` + private + `/gone">`)
		site := a.site("blog.test", blog)
		a.does("open", site+"/start")
		a.does("network", "har", "start")
		a.does("open", site)
		a.does("wait", "--load", "load")
		a.looksEverywhere("")
		rig.Contains(a.T, a.does("snapshot"), "Around the frame.", "not read")
		if hasRed(a.T, filepath.Join(a.chrome.Dir, "shot.png")) {
			a.Error("the screenshot shows the private frame")
		}
		rig.Contains(a.T, a.readsPDF("page.pdf"), "Around the frame.")
		rig.Lacks(a.T, a.does("get", "html", "body"), "style=")
		a.badgeIs("")
		if code, printed := a.try("browser", "batch", "--bail", "frame iframe", "snapshot"); code == "" {
			a.Errorf("entering the frame gave %s", printed)
		}
		a.does("frame", "main")
		a.readsLogs()
		a.does("trace", "start")
		a.isDenied("recording was dropped", "browser", "trace", "stop", "trace.json")
	})
}

func hasRed(t *testing.T, path string) bool {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, _, err := image.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r == 0xffff && g == 0 && b == 0 {
				return true
			}
		}
	}
	return false
}

func TestADownloadInheritsNothing(t *testing.T) {
	onBothKinds(t, func(a *agent, blog rig.Paths, private string) {
		blog["/"] = rig.HTML(`<a href="/file">Export</a> <a href="/file" target=_blank>Apart</a>`)
		blog["/file"] = redirect(private + "/export")
		site := a.site("blog.test", blog)
		a.does("open", site)
		a.mustAsk("download", "Export", "export.txt")
		a.mustAsk("download", "Apart", "export.txt")
		a.does("open", site+"/file")
		a.mustAsk("wait", "--download", "export.txt")
		a.gets("needs_approval", "read", site+"/file", "--render")
		rig.Eventually(a.T, "Downloads is empty", func() bool {
			files, _ := os.ReadDir(a.downloads()) // there may be no such folder
			return len(files) == 0
		})
	})
}

func TestARevokedPageLeavesTheCache(t *testing.T) {
	a := start(t)
	a.userLists("mail.test")
	mail := a.site("mail.test", inbox("")) + "/inbox"
	a.chrome.Grant(t, "script", "test")
	a.gets("needs_approval", "read", mail)
	for _, answer := range []string{"Allow this time", "Always"} {
		a.userAnswers(answer, "wants to read mail.test", "on your private list")
		a.gets("", "read", mail, "--max-chars", "300")
		rig.Contains(t, a.gets("", "read", mail, "--offset", "300"), letter)
		options := a.options()
		options.Press("Revoke read on mail.test")
		rig.Eventually(t, "the rest of the page is refused", func() bool {
			code, _ := a.try("read", mail, "--offset", "300")
			return code == "needs_approval"
		})
		options.Close()
	}
}

func TestADownloadThatIsAllowedOrTheUsersOwnIsKept(t *testing.T) {
	a := start(t)
	a.userLists("mail.test")
	a.chrome.Grant(t, "act", "blog.test")
	export := a.site("mail.test", inbox("")) + "/export"
	site := a.site("blog.test", rig.HTML(`<a href="`+export+`">Export</a>`))
	a.does("open", site)
	a.mustAsk("handover", "Fetch it")
	popup := a.chrome.Popup(t)
	popup.Press("Take over")
	rig.Eventually(t, "the tab is in front", func() bool { return a.frontTab() == site+"/" })
	popup.Close()
	a.chrome.ScreenAt(t, site).Press("Export")
	usersFile := filepath.Join(a.downloads(), letter+".txt")
	rig.Eventually(t, "the user has their file", func() bool { _, err := os.Stat(usersFile); return err == nil })
	// Chrome's bubble of downloads would close the popup.
	options := a.options()
	options.Press("Done")
	options.Drops("is waiting while you use")

	downloaded := a.begins("download", "Export", "export.txt")
	options.Shows("wants to read mail.test")
	options.Press("Allow this time")
	if ended := <-downloaded; ended.err == nil || !strings.Contains(ended.err.Error(), "download it again") {
		t.Errorf("the waiting download gave %+v", ended)
	}
	a.does("download", "Export", "export.txt")
	if text, err := os.ReadFile(filepath.Join(a.chrome.Dir, "export.txt")); string(text) != letter {
		t.Errorf("the file holds %q, %v", text, err)
	}
	if err := os.Remove(usersFile); err != nil {
		t.Errorf("the user's file has gone: %v", err)
	}
}

func (a *agent) downloads() string { return filepath.Join(filepath.Dir(a.chrome.Home), "Downloads") }
