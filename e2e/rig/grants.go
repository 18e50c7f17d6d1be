package rig

import (
	"encoding/json"
	"fmt"
	"testing"
)

// Grant lets every agent "read", "act" or "script" on the sites, as the options page would.
func (d *DevTools) Grant(t testing.TB, right string, sites ...string) {
	t.Helper()
	grants := []map[string]string{}
	for _, site := range sites {
		grants = append(grants, map[string]string{"site": site, "right": right})
	}
	text, err := json.Marshal(grants)
	if err != nil {
		t.Fatal(err)
	}
	d.changeSettings(t, fmt.Sprintf("settings.grants = [...settings.grants ?? [], ...%s]", text))
}

// SetMode chooses "strict", "balanced" or "open". Open asks for nothing but the private list, not even for an upload.
func (d *DevTools) SetMode(t testing.TB, mode string) {
	t.Helper()
	d.changeSettings(t, fmt.Sprintf("settings.mode = %q", mode))
}

// changeSettings writes to the extension's storage under its lock, and returns once the worker has heard of the change.
func (d *DevTools) changeSettings(t testing.TB, statement string) {
	t.Helper()
	d.InWorker(t, `navigator.locks.request("settings", async () => {
		const { settings = { format: 1 } } = await chrome.storage.local.get("settings");
		const before = JSON.stringify(settings);
		`+statement+`;
		if (JSON.stringify(settings) === before) return;
		const heard = Promise.withResolvers();
		const listener = (changes) => changes.settings && heard.resolve();
		chrome.storage.local.onChanged.addListener(listener);
		await Promise.all([chrome.storage.local.set({ settings }), heard.promise]);
		chrome.storage.local.onChanged.removeListener(listener);
	})`, nil)
}
