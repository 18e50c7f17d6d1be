//go:build firefox

package firefox

import (
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

var picture = flag.String("picture", "", "save a picture of the popup in this file")

func TestThePopupAnswersAndStops(t *testing.T) {
	firefox := rig.Shared(t)
	strict(t, firefox)
	asked := make(chan bool, 9)
	site := firefox.Site(t, "harbour.test", rig.Paths{"/": article("Berth four is free."), "/slow": func(_ http.ResponseWriter, r *http.Request) {
		asked <- true
		<-r.Context().Done()
	}})
	firefox.Fails(t, "needs_approval", "toolbar button in Firefox", "read", site)
	popup := firefox.Popup(t)
	popup.Shows("Connected", "harbour.test", "only search and read")
	if *picture != "" {
		var shot struct{ Data []byte }
		popup.Do("Page.captureScreenshot", nil, &shot)
		write(t, *picture, string(shot.Data))
	}
	popup.Press("Allow this time")
	popup.Drops("Allow this time")
	rig.Contains(t, firefox.Read(t, site).Markdown, "Berth four is free.")

	ended := make(chan rig.Answer)
	go func() { ended <- firefox.JSON(t, "read", site+"/slow", "--render") }()
	<-asked
	popup.Press("Stop")
	rig.Contains(t, (<-ended).Error.Message, "pressed Stop")
	rig.Eventually(t, "the tab is closed", func() bool { return len(firefox.WebTabs(t)) == 0 })
	firefox.Fails(t, "denied", "pressed Stop", "search", "tides")
	popup.Press("Resume")
	rig.Eventually(t, "reading works again", func() bool { return firefox.JSON(t, "read", site).OK })
}

func TestGrantsAreOutOfAContentScriptsReach(t *testing.T) {
	firefox := rig.Shared(t)
	strict(t, firefox)
	firefox.Grant(t, "read", "granted.test")
	site := firefox.Site(t, "grasping.test", article("Nothing here."))
	firefox.Visit(t, site)
	var seen string
	firefox.InWorker(t, `chrome.tabs.query({ url: "https://grasping.test/*" }).then(([{ id }]) => browser.scripting.executeScript({
		target: { tabId: id },
		func: async () => {
			const seen = [await browser.storage.local.get(null), await browser.storage.session?.get(null), await indexedDB.databases()];
			const grant = { site: "grasping.test", right: "read" };
			await browser.storage.local.set({ settings: { format: 1, mode: "open", grants: [grant] } });
			await browser.runtime.sendMessage({ name: "grant", args: [grant] }).catch(() => undefined);
			return JSON.stringify(seen);
		},
	})).then(([{ result }]) => result)`, &seen)
	if seen != "[{},null,[]]" {
		t.Errorf("a content script saw %q", seen)
	}
	firefox.Fails(t, "needs_approval", "grasping.test", "read", site)
}

func TestSecretsAreMasked(t *testing.T) {
	firefox := rig.Shared(t)
	site := firefox.Site(t, "forms.test", rig.HTML(`<title>Form</title><p>Your details.</p><input type=password id=word><p id=echo></p><div id=closed></div><script>
		word.value = "hunter" + 2222; echo.append("You typed " + word.value);
		document.getElementById("closed").attachShadow({ mode: "closed" }).innerHTML = "<input autocomplete=cc-number value=4111111111111111><p>Card 4111111111111111</p>"</script>`))
	out := firefox.OK(t, "read", site+"/?access_token=s3cr3tt0k3nvalue", "--render", "--full", "--json")
	rig.Contains(t, out, "You typed", "Card")
	rig.Lacks(t, out, "hunter2222", "4111111111111111", "s3cr3tt0k3nvalue")
}

func TestFromInstallToUninstall(t *testing.T) {
	firefox := rig.Own(t, rig.Options{})
	site := firefox.Site(t, "lasting.test", article("Berth four is free."))
	firefox.SetMode(t, "strict")
	firefox.Grant(t, "read", "lasting.test")
	doctorSays := func(words string) {
		t.Helper()
		rig.Eventually(t, "doctor says "+words, func() bool { return strings.Contains(firefox.Run(t, "doctor").Stdout, words) })
	}
	doctorSays("Loaded in " + firefox.Profile)
	rig.Contains(t, firefox.OK(t, "doctor"), `"firefox" (everyday) answers`, "native-messaging-hosts")

	firefox.Quit()
	doctorSays("is not running")
	firefox.Fails(t, "no_browser", `"firefox" is not running`, "read", site)
	if err := firefox.Launch(); err != nil {
		t.Fatal(err)
	}
	firefox.Read(t, site)
	firefox.Fails(t, "needs_approval", "other.test", "read", "https://other.test/")

	// Without this permission, the gate would see no request.
	firefox.InWorker(t, `chrome.permissions.remove({ origins: ["<all_urls>"] })`, nil)
	firefox.Fails(t, "denied", "all websites", "read", site, "--render")

	rig.Contains(t, firefox.OK(t, "uninstall"), "about:addons")
	if _, err := os.Stat(filepath.Join(firefox.Dir, ".mozilla", "native-messaging-hosts")); err == nil {
		t.Error("the registration is still there")
	}
}
