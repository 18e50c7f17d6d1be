package trust

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestAFirstSearchAndReadAskNothing(t *testing.T) {
	a := start(t)
	results, err := os.ReadFile(rig.Root("testdata", "search", "google.html"))
	if err != nil {
		t.Fatal(err)
	}
	a.site("www.google.com", rig.HTML(string(results)))
	tides := a.site("tides.test", article("Tides", "High water is at noon."))
	rig.Contains(t, a.gets("", "search", "tide tables", "--engine", "google"), "tides.test/tables")
	rig.Contains(t, a.gets("", "read", tides), "High water")
	rig.Contains(t, a.gets("", "read", tides, "--render"), "High water")
	a.does("open", tides)
	rig.Contains(t, a.does("snapshot"), "High water")
	a.does("open", rig.Loopback(t, counter))
	a.does("click", "Add")
	a.does("eval", "document.title")

	for _, line := range a.logged("127.0.0.1 eval allowed") {
		if !strings.HasSuffix(line, " allowed") {
			t.Errorf("the log has %q", line)
		}
	}
	a.badgeIs("")
}

func TestFiftyActionsAskOnceAcrossAWorkerRestart(t *testing.T) {
	a := start(t)
	a.does("open", a.site("www.shop.test", counter))
	front := a.frontTab()
	clicked := a.begins("click", "Add")
	a.badgeIs("1")
	a.notificationsAre(1)
	if now := a.frontTab(); now != front {
		t.Errorf("asking moved the user from %s to %s", front, now)
	}
	a.userAnswers("Allow this time", "wants to click and type on shop.test", "A test in "+folder)
	if first := <-clicked; first.err != nil {
		t.Fatal(first.err)
	}
	a.does(append([]string{"batch", "--bail"}, slices.Repeat([]string{"click Add"}, 24)...)...)
	a.restartWorker()
	a.does(append([]string{"batch", "--bail"}, slices.Repeat([]string{"click Add"}, 25)...)...)

	if count := a.does("get", "title"); count != "50" {
		t.Errorf("the page counted %s clicks", count)
	}
	lines := a.logged("shop.test get allowed")
	if asked := strings.Count(strings.Join(lines, "\n"), "asked"); asked != 1 {
		t.Errorf("asked %d times: %q", asked, lines)
	}
	a.badgeIs("")
}

func (a *agent) notificationsAre(want int) {
	a.Helper()
	rig.Eventually(a.T, fmt.Sprintf("there are %d notifications", want), func() bool {
		var count int
		a.chrome.InWorker(a.T, "chrome.notifications.getAll().then((all) => Object.keys(all).length)", &count)
		return count == want
	})
}

// Chrome loads a notification's icon first, which this test draws out.
func TestANotificationThatComesAfterTheAnswerIsTakenAway(t *testing.T) {
	a := start(t)
	a.does("open", a.site("shop.test", counter))
	a.chrome.InWorker(t, `{
		const { create } = chrome.notifications;
		globalThis.held = new Promise((hold) => chrome.notifications.create = (...words) => new Promise((shown) => {
			chrome.notifications.create = create;
			hold(async () => shown(await chrome.notifications.create(...words)));
		}));
		0 }`, nil)
	a.mustAsk("click", "Add")
	a.userAnswers("Allow this time", "click and type on shop.test")
	a.badgeIs("")
	a.chrome.InWorker(t, "held.then((show) => show())", nil)
	a.notificationsAre(0)
}

func (a *agent) restartWorker() {
	a.Helper()
	before := a.chrome.Hosts()[0].PID
	page := a.options()
	defer page.Close()
	page.Do("ServiceWorker.enable", nil, nil)
	page.Do("ServiceWorker.stopAllWorkers", nil, nil)
	rig.Eventually(a.T, "a new worker has connected", func() bool {
		// A message wakes the worker sooner than its alarm would.
		page.Value(`void chrome.runtime.sendMessage({ name: "activeTab", args: [] })`)
		hosts := a.chrome.Hosts()
		return len(hosts) == 1 && hosts[0].PID != before
	})
}

func TestThisTimeIsForOneSessionAndOneSite(t *testing.T) {
	a := start(t)
	shop := a.site("shop.test", counter)
	a.does("open", shop)
	rig.Contains(t, a.mustAsk("click", "Add"), "click and type on shop.test", "toolbar button")
	a.mustAsk("click", "Add")
	a.badgeIs("1")
	a.restartWorker()
	a.userAnswers("Allow this time", "click and type on shop.test")
	a.does("click", "Add")
	if count := a.does("get", "title"); count != "1" {
		t.Errorf("the page counted %s clicks", count)
	}

	other := a.another()
	other.does("open", shop)
	other.mustAsk("click", "Add")
	a.does("open", a.site("notshop.test", counter))
	a.mustAsk("click", "Add")
	a.end()
	a.does("open", shop)
	a.mustAsk("click", "Add")
}

func TestAlwaysIsForEveryAgentUntilRevoked(t *testing.T) {
	a := start(t)
	shop := a.site("shop.test", counter)
	a.does("open", shop)
	a.mustAsk("click", "Add")
	a.userAnswers("Always", "click and type on shop.test")
	other := a.another()
	other.does("open", shop)
	other.does("click", "Add")

	options := a.options()
	options.Press("Revoke click and type on shop.test")
	options.Shows("No grants yet")
	other.mustAsk("click", "Add")
}

func TestNoIsRememberedUntilForgotten(t *testing.T) {
	a := start(t)
	a.does("open", a.site("shop.test", counter))
	clicked := a.begins("click", "Add")
	// The window that a click on the notification opens.
	approval := a.chrome.Visit(t, rig.Extension+"/approval.html")
	approval.Press("No")
	if refused := <-clicked; refused.err == nil || !strings.Contains(refused.err.Error(), "did not allow") {
		t.Errorf("the waiting click gave %+v", refused)
	}
	rig.Eventually(t, "the window closes itself", func() bool { return !approval.IsOpen() })
	a.isDenied("did not allow", "browser", "click", "Add")
	a.isDenied("did not allow", "browser", "eval", "document.title++")
	a.badgeIs("")
	if count := a.does("get", "title"); count != "0" {
		t.Errorf("the page counted %s clicks", count)
	}

	options := a.options()
	options.Press("Forget click and type on shop.test")
	options.Shows("No grants yet")
	a.mustAsk("click", "Add")
}

func TestScriptsCookiesAndBodiesNeedTheirOwnGrant(t *testing.T) {
	a := start(t)
	options := a.options()
	options.Enter("Site to grant", "https://www.shop.test/basket?item=1")
	options.Shows("Added shop.test.")
	a.does("open", a.site("shop.test", counter))
	a.does("click", "Add")

	scripts := [][]string{
		{"eval", "1"}, {"wait", "--fn", "true"}, {"cookies"}, {"storage", "local"}, {"network", "request", "1"},
		{"network", "har", "start"}, {"network", "route", "**/ads", "--abort"}, {"set", "headers", `{"X-A":"b"}`},
	}
	for _, command := range scripts {
		rig.Contains(t, a.mustAsk(command...), "run scripts on shop.test")
	}
	a.badgeIs("1")
	options.Press("Allow this time")
	options.Shows("This session")
	for _, command := range scripts {
		a.does(command...)
	}
}

func TestEachUploadIsConfirmedWithItsFiles(t *testing.T) {
	a := start(t)
	folder := t.TempDir()
	receipt, diary := filepath.Join(folder, "receipt.txt"), filepath.Join(folder, "diary.txt")
	for _, path := range []string{receipt, diary} {
		if err := os.WriteFile(path, []byte("some words"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	a.chrome.Grant(t, "script", "shop.test")
	a.does("open", a.site("shop.test", counter))
	uploaded := a.begins("upload", "Receipt", receipt)
	popup := a.chrome.Popup(t)
	popup.Shows("wants to upload a file to shop.test", receipt)
	rig.Lacks(t, popup.Text(), "Always")
	popup.Press("Allow this time")
	if first := <-uploaded; first.err != nil || a.does("get", "title") != "receipt.txt" {
		t.Fatalf("the waiting upload gave %+v", first)
	}
	popup.Close()

	a.mustAsk("upload", "Receipt", receipt)
	a.userAnswers("Allow this time", receipt)
	a.mustAsk("upload", "Receipt", diary)
	a.userAnswers("No", diary)
	a.isDenied("did not allow", "browser", "upload", "Receipt", diary)
	a.does("upload", "Receipt", receipt)

	a.does("open", rig.Loopback(t, counter))
	a.does("upload", "Receipt", diary)
}

func TestStrictAndOpen(t *testing.T) {
	a := start(t)
	a.userLists("mail.test")
	mail, shop := a.site("mail.test", article("Inbox", "A letter.")), a.site("shop.test", counter)
	wiki := a.site("wiki.internal", article("Wiki", "A page."))
	rig.Contains(t, a.gets("needs_approval", "read", wiki), "read wiki.internal")
	a.userAnswers("No", "on your own network")

	options := a.options()
	choose := func(mode, value string) {
		options.Press(mode)
		rig.Eventually(t, "the mode is saved", func() bool {
			var saved string
			a.chrome.InWorker(t, `chrome.storage.local.get("settings").then(({ settings }) => settings.mode)`, &saved)
			return saved == value
		})
	}
	choose("Strict", "strict")
	a.gets("needs_approval", "read", shop)
	a.mustAsk("open", shop)
	a.does("open", rig.Loopback(t, counter))

	choose("Open", "open")
	a.does("open", shop)
	a.does("click", "Add")
	a.does("eval", "1")
	a.gets("", "read", wiki)
	a.gets("needs_approval", "read", mail)
}

func TestTheNeverListBeatsEveryGrant(t *testing.T) {
	a := start(t)
	a.chrome.SetMode(t, "open")
	a.chrome.Grant(t, "script", "payroll.test")
	payroll := a.site("payroll.test", article("Payroll", "SALARY-TABLE"))
	hop := a.site("hop.test", redirect(payroll))
	a.does("open", payroll)
	a.heard.Reset()

	options := a.options()
	options.Enter("Site to refuse", "payroll test")
	options.Shows("is not a site")
	options.Enter("Site to refuse", "payroll.test")
	options.Shows("Added payroll.test.")
	for _, command := range [][]string{{"read", payroll}, {"read", hop}, {"browser", "snapshot"}, {"browser", "eval", "1"}, {"browser", "open", hop}} {
		a.isDenied("never list", command...)
	}
	a.badgeIs("")
	a.neverLearnt("SALARY-TABLE")

	options.Press("Remove payroll.test")
	options.Shows("No sites.")
	a.gets("", "read", payroll)
}
