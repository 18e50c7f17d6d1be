package trust

import (
	"flag"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"tabwire/e2e/rig"
)

var pictures = flag.String("pictures", "", "a folder in which to save each page, light and dark")

func picture(t *testing.T, screen *rig.Screen, name string) {
	if *pictures == "" {
		return
	}
	screen.Until(`!document.querySelector("[aria-disabled]")`)
	for _, scheme := range []string{"light", "dark"} {
		screen.Do("Emulation.setEmulatedMedia", map[string]any{"features": []map[string]string{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
		screen.Until("document.getAnimations().length === 0")
		var shot struct{ Data []byte }
		screen.Do("Page.captureScreenshot", map[string]any{"captureBeyondViewport": true}, &shot)
		if err := os.WriteFile(filepath.Join(*pictures, name+"-"+scheme+".png"), shot.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// tabTo presses Tab until the control of that name has the focus, and shows it.
func tabTo(t *testing.T, screen *rig.Screen, name string) {
	t.Helper()
	screen.Until(`!document.querySelector("[aria-disabled]")`)
	for range 40 {
		screen.Key("Tab")
		if screen.Value(`((focus) => focus.matches(":focus-visible") && (focus.ariaLabel ?? (focus.innerText || focus.value)))(document.activeElement)`) == name {
			return
		}
	}
	t.Fatalf("the Tab key never reaches %q", name)
}

func TestThePagesShowTheSessionsAndWorkByKeyboard(t *testing.T) {
	a := start(t)
	a.chrome.Grant(t, "read", "mail.test")
	a.does("open", a.site("tides.test", article("Tide tables", "High water.")))
	a.does("tab", "new", a.site("ferries.test", rig.HTML("<title>Book a crossing</title><button>Book</button>")))
	a.chrome.Visit(t, a.site("harbour.test", article("Harbour notices", "Words.")))
	a.mustAsk("click", "Book")

	popup := a.chrome.Popup(t)
	popup.Shows("Connected", "Tide tables", "Book a crossing", "Click on ferries.test", "Waiting for you", "Harbour notices")
	picture(t, popup, "popup")
	popup.Enter("Profile", "work")
	rig.Eventually(t, "the profile has its label", func() bool { return labelOf(t, a.chrome) == "work" })
	popup.Close()

	approval := a.chrome.Visit(t, rig.Extension+"/approval.html")
	approval.Shows("ferries.test")
	picture(t, approval, "approval")
	tabTo(t, approval, "Always")
	approval.Key("Enter")
	a.badgeIs("")
	a.does("click", "Book")

	options := a.options()
	options.Shows("Connected", "ferries.test\tclick\tgranted")
	picture(t, options, "options")
	tabTo(t, options, "balanced")
	options.Key("ArrowUp")
	options.Until(`document.querySelector(":checked").value === "strict"`)
	tabTo(t, options, "Revoke click and type on ferries.test")
	options.Key("Enter")
	options.Until(`document.activeElement.ariaLabel === "Revoke read on mail.test"`)
	options.Key("Enter")
	options.Until(`document.activeElement.ariaLabel === "Site to grant"`)
	rig.Contains(t, a.mustAsk("snapshot"), "read ferries.test")
}

func TestTheWelcomePageOpensAndABrokenLinkNamesItsFix(t *testing.T) {
	t.Parallel()
	// The welcome page is not for a browser that calls itself headless.
	chrome := rig.Own(t, rig.Options{Flags: []string{"--user-agent=Mozilla/5.0"}})
	welcome := chrome.ScreenAt(t, rig.Extension+"/welcome.html")
	welcome.Do("Page.bringToFront", nil, nil)
	welcome.Shows("Connected", "Search the web")
	picture(t, welcome, "welcome")

	manifests := filepath.Join(chrome.Profile, "NativeMessagingHosts")
	if err := os.RemoveAll(manifests); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(chrome.Hosts()[0].PID, syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	popup := chrome.Popup(t)
	popup.Shows("Not connected", "cannot find the tabwire program", "tabwire install")
	picture(t, popup, "popup-broken")
	chrome.OK(t, "install", "--user-data-dir", chrome.Profile, "--no-pi")
	popup.Shows("Connected")
	popup.Drops("tabwire install")
}
