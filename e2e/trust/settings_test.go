package trust

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestSettingsOfFormatOneOpenWhole(t *testing.T) {
	a := start(t)
	saved, err := os.ReadFile("testdata/settings-format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	a.chrome.InWorker(t, "chrome.storage.local.set({ settings: "+string(saved)+" })", nil)
	a.restartWorker()
	if label := labelOf(t, a.chrome); label != "work" {
		t.Errorf("the profile is labelled %q", label)
	}
	options := a.options()
	options.Shows("Agents are stopped", "shop.test\nClick and type", "mail.test\nRead", "tools.test\nRun scripts", "blog.test/account", "payroll.test")
	options.Until(`document.querySelector(":checked").value === "strict"`)
	options.Press("Mail and messages")
	options.Shows("Restore the 1 you removed")
	options.Press("Resume")
	options.Drops("Agents are stopped")

	var want, got map[string]any
	if err := json.Unmarshal(saved, &want); err != nil {
		t.Fatal(err)
	}
	want["stopped"] = false
	a.chrome.InWorker(t, `chrome.storage.local.get("settings").then(({ settings }) => settings)`, &got)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("saving again left %v", got)
	}
	a.does("open", a.site("shop.test", counter))
	a.does("click", "Add")
	a.isDenied("never list", "read", a.site("payroll.test", counter))
}

func TestSettingsOfALaterFormatAllowNothingAndAreKept(t *testing.T) {
	a := start(t)
	a.chrome.InWorker(t, `chrome.storage.local.set({ settings: { format: 2, future: true } })`, nil)
	options := a.options()
	options.Shows("saved by a newer tabwire")
	rig.Contains(t, a.gets("unsupported", "browser", "open", rig.Loopback(t, counter)), "newer tabwire")
	options.Enter("Site to refuse", "payroll.test")
	options.Until(`document.querySelector("#add-never output").value.includes("newer tabwire")`)
	var kept string
	a.chrome.InWorker(t, `chrome.storage.local.get("settings").then(({ settings }) => JSON.stringify(settings))`, &kept)
	if kept != `{"format":2,"future":true}` {
		t.Errorf("the settings became %s", kept)
	}
}

func TestAProjectCannotSetAProgramAnEndpointOrAPermission(t *testing.T) {
	t.Parallel()
	cli := rig.WithoutBrowser(t)
	site := rig.Loopback(t, article("Tides", "High water is at noon."))
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(cli.Dir, ".tabwire.json"), []byte(strings.ReplaceAll(text, "URL", site)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(`{"read": {"maxChars": 300}}`)
	if answer := cli.Read(t, site); answer.NextOffset == 0 {
		t.Fatalf("the project's file had no effect: %+v", answer)
	}
	for text, complaint := range map[string]string{
		`{"executable": "./browser"}`:         "cannot be set by a project",
		`{"browser": "headless"}`:             "cannot be set by a project",
		`{"profile": "work"}`:                 "cannot be set by a project",
		`{"summary": {"baseUrl": "URL"}}`:     "cannot be set by a project",
		`{"search": {"searxngUrl": "URL"}}`:   "cannot be set by a project",
		`{"mode": "open"}`:                    "is not a setting",
		`{"grants": [{"site": "shop.test"}]}`: "is not a setting",
	} {
		write(text)
		cli.Fails(t, "bad_input", complaint, "read", site)
	}
}
