package pi

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/bridge/home"
	"tabwire/e2e/rig"
)

func TestCommandsReportOnTheBrowserAndNeverStopTheUsersOwn(t *testing.T) {
	chrome := rig.Own(t, rig.Options{})
	chrome.Site(t, "www.google.com", rig.HTML(googleResults))
	label := chrome.Hosts()[0].Label
	pi := install(t, chrome.CLI).start(t)

	rig.Contains(t, pi.types("/tabwire"), label+" (everyday)", "Summary model openai-style/main")
	rig.Contains(t, pi.types("/tabwire doctor"), label)
	rig.Contains(t, pi.types("/tabwire dance"), "error: Usage")

	rig.Contains(t, pi.types("/free-search-info"), label, "Mode everyday", "Engine")
	rig.Contains(t, pi.types("/free-search-status"), "No search has been made")
	rig.Contains(t, pi.types("/free-search-test"), "error: Usage")
	rig.Contains(t, pi.types("/free-search-test grey herons"), "info:", "Grey heron", "Took")
	rig.Contains(t, pi.types("/free-search-debug wading birds"), "Grey heron", "Attempts")
	rig.Contains(t, pi.types("/free-search-status"), "google 2 0")

	rig.Contains(t, pi.types("/tabwire profile Elsewhere"), "Profile Elsewhere", "Connected "+label)
	pi.fails("search_web", map[string]any{"query": "herons"}, "Elsewhere")
	rig.Contains(t, pi.types("/tabwire profile "+label), "Profile "+label)
	rig.Contains(t, pi.use("search_web", map[string]any{"query": "herons"}).text(), "Grey heron")
	rig.Contains(t, pi.types("/tabwire profile clear"), "Profile not chosen")

	rig.Lacks(t, pi.types("/google-search-kill"), "error:")
	if len(chrome.Targets(t, "page")) == 0 {
		t.Error("the user's own tab was closed")
	}
}

func TestAskModeAsksOnceAndKillStopsWhatTabwireStarted(t *testing.T) {
	t.Parallel()
	cli := rig.WithoutBrowser(t)
	pi := install(t, cli.With("TABWIRE_BROWSER=ask")).start(t)
	page := map[string]any{"url": rig.Loopback(t, article("Plain."))}

	pi.begin(call{"visit_page", page})
	asked := pi.until(func(e event) bool { return e.Method == "confirm" })
	pi.send(map[string]any{"type": "extension_ui_response", "id": asked[len(asked)-1].ID, "confirmed": false})
	rig.Contains(t, pi.finish()[0].Result.text(), "Route: http")

	pi.types("/google-search-kill")
	if running := cli.JSON(t, "status").Browsers; len(running) > 0 {
		t.Errorf("still running: %+v", running)
	}
	rig.Contains(t, pi.use("visit_page", page).text(), "Route: http")
}

func TestPromptsAndSkillsExpand(t *testing.T) {
	t.Parallel()
	pi := install(t, rig.WithoutBrowser(t)).start(t)
	for _, form := range []string{"", "-cheap", "-balanced", "-deep", "-debug"} {
		topic := "herons of the " + form + " marsh"
		rig.Contains(t, pi.nextRequest("/pi-search"+form+" "+topic).body, ": "+strings.Join(strings.Fields(topic), " "))
	}
	for skill, heading := range map[string]string{
		"web-research": "# Web research", "web-research-cheap": "# Cheap", "web-research-balanced": "# Balanced",
		"web-research-deep": "# Deep", "browser-automation": "# Browser automation",
	} {
		rig.Contains(t, pi.nextRequest("/skill:"+skill).body, heading)
	}
}

func TestSetupFromAPackageThatHasNoProgramYet(t *testing.T) {
	t.Parallel()
	cli, folder, programs := rig.WithoutBrowser(t), t.TempDir(), t.TempDir()
	cli.With("TABWIRE_HOME="+folder, "PATH=").Run(t, "install", "--user-data-dir", t.TempDir())
	usedChromium := filepath.Join(cli.Dir, ".config", "chromium", "Local State")
	if err := errors.Join(os.RemoveAll(filepath.Join(folder, "bin")), home.WriteJSON(usedChromium, struct{}{})); err != nil {
		t.Fatal(err)
	}
	pi := install(t, cli.With("PATH="+programs), filepath.Join(folder, "pi")).start(t)
	page := map[string]any{"url": rig.Loopback(t, article("Installed."))}

	rig.Contains(t, pi.footers(), "run /tabwire setup")
	pi.fails("visit_page", page, "/tabwire setup")
	rig.Contains(t, pi.types("/tabwire setup"), "error: There is no tabwire program", "PATH")

	onPath := filepath.Join(programs, "tabwire")
	if err := os.Symlink(rig.Binary(), onPath); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, pi.types("/tabwire setup"), "Load unpacked", filepath.Join(cli.Home, "extension"))
	if err := os.Remove(onPath); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, pi.use("visit_page", page).text(), "Installed.")
}

func TestABadSettingsFileIsNamedAndPiStillStarts(t *testing.T) {
	t.Parallel()
	cli := rig.WithoutBrowser(t)
	if err := os.WriteFile(filepath.Join(cli.Dir, ".tabwire.json"), []byte(`{"toolSet": []}`), 0o600); err != nil {
		t.Fatal(err)
	}
	pi := install(t, cli).start(t)
	pi.fails("visit_page", map[string]any{"url": "localhost"}, ".tabwire.json")
	rig.Contains(t, notices(pi.seen), "warning:", ".tabwire.json", `"toolSets"`)
}

func TestToolSetsSwitchAtOnceAndAreKept(t *testing.T) {
	t.Parallel()
	installed := install(t, rig.WithoutBrowser(t))
	pi := installed.start(t)
	offered := func() bool { return pi.nextRequest("go").offers("free_fetch_content") }
	rig.Contains(t, pi.types("/tabwire tools"), "off pi-free-web-search", "off browse97 browse97_")
	rig.Contains(t, pi.types("/tabwire tools browse98 on"), "error:", "browse97")

	for i, state := range []string{"on", "off", "on"} {
		rig.Contains(t, pi.types("/tabwire tools pi-free-web-search "+state), state+" pi-free-web-search")
		if offered() != (state == "on") {
			t.Errorf("switch %d, to %s, did not reach the model", i+1, state)
		}
	}
	pi.quit()
	pi = installed.start(t)
	rig.Contains(t, pi.use("free_fetch_content", map[string]any{"url": rig.Loopback(t, article("Kept."))}).text(), "Kept.")
	rig.Contains(t, installed.cli.OK(t, "tools"), "free_fetch_content")
}

func TestBrowseOverridesAPinFromThePredecessorsEnvironment(t *testing.T) {
	t.Parallel()
	pi := install(t, rig.WithoutBrowser(t).With("PI_BROWSE_PROVIDER=anthropic-style", "PI_BROWSE_MODEL=small")).start(t)
	rig.Contains(t, pi.types("/browse"), "anthropic-style/small (pinned)")
	rig.Contains(t, pi.types("/browse clear"), "openai-style/main (Pi's current model)")
}
