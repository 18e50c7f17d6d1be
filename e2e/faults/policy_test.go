package faults

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

func TestAPolicyThatTakesTheDebuggerIsNamed(t *testing.T) {
	chrome := rig.Own(t, rig.Options{Flags: []string{"--enable-features=ExtensionDebuggerStrictPolicyRestrictions,EnablePolicyTestPage"}})
	rig.Lacks(t, chrome.Run(t, "doctor").Stdout, "Policy")
	chrome.Quit()
	rig.Eventually(t, "the host has gone", func() bool { return len(chrome.Hosts()) == 0 })

	// This is where chrome://policy/test keeps its policies, which hold for this one browser.
	const policies = `[{"level": 1, "scope": 1, "source": 0, "namespace": "chrome", "name": "ExtensionSettings",
		"value": {"*": {"runtime_blocked_hosts": ["*://payroll.test"]}}}]`
	state, err := json.Marshal(map[string]any{"local_test_policies_for_next_startup": policies})
	if err == nil {
		err = os.WriteFile(filepath.Join(chrome.Profile, "Local State"), state, 0o600)
	}
	if err == nil {
		err = chrome.Launch()
	}
	if err != nil {
		t.Fatal(err)
	}

	site := rig.Loopback(t, rig.HTML(page("Tides")))
	rig.Contains(t, chrome.Read(t, site, "--render").Title, "Tides")
	opened := chrome.Run(t, "browser", "open", site)
	rig.Contains(t, opened.Stderr, "runtime_blocked_hosts", "administrator")
	rig.Lacks(t, opened.Stderr, "tab new")
	rig.Contains(t, chrome.Run(t, "doctor").Stdout, "Policy", "runtime_blocked_hosts")
}
