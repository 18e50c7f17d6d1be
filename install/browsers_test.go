package install

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tabwire/bridge/home"
)

func TestWhereEachBrowserLooksForTheHost(t *testing.T) {
	const (
		file = "/NativeMessagingHosts/dev.tabwire.host.json"
		key  = `\NativeMessagingHosts\dev.tabwire.host`
		mac  = "/u/Library/Application Support/"
	)
	for _, c := range []struct {
		os, browser, xdg string
		want             []string
	}{
		{"linux", "Google Chrome", "", []string{"/u/.config/google-chrome" + file}},
		{"linux", "Chromium", "/xdg", []string{"/xdg/chromium" + file}},
		{"linux", "Microsoft Edge", "", []string{"/u/.config/microsoft-edge" + file}},
		{"linux", "Brave", "", []string{"/u/.config/BraveSoftware/Brave-Browser" + file}},
		{"linux", "Vivaldi", "", []string{"/u/.config/vivaldi" + file}},
		{"linux", "Arc", "", nil},
		{"darwin", "Google Chrome", "/xdg", []string{mac + "Google/Chrome" + file}},
		{"darwin", "Microsoft Edge", "", []string{mac + "Microsoft Edge" + file}},
		{"darwin", "Brave", "", []string{mac + "BraveSoftware/Brave-Browser" + file, mac + "Google/Chrome" + file}},
		{"darwin", "Arc", "", []string{mac + "Arc/User Data" + file, mac + "Google/Chrome" + file}},
		{"darwin", "Dia", "", []string{mac + "Dia/User Data" + file}},
		{"windows", "Google Chrome", "", []string{"/tw/dev.tabwire.host.json", `Software\Google\Chrome` + key}},
		{"windows", "Microsoft Edge", "", []string{"/tw/dev.tabwire.host.json", `Software\Microsoft\Edge` + key}},
		{"windows", "Vivaldi", "", []string{"/tw/dev.tabwire.host.json", `Software\Google\Chrome` + key}},
		{"windows", "Arc", "", nil},
	} {
		sys := system{os: c.os, home: "/u", getenv: func(name string) string { return map[string]string{"XDG_CONFIG_HOME": c.xdg}[name] }}
		browser := sys.resolve(families[slices.IndexFunc(families, func(f family) bool { return f.name == c.browser })])
		var got []string
		for _, path := range browser.manifests(home.Dir("/tw")) {
			got = append(got, filepath.ToSlash(path))
		}
		if browser.registry != "" {
			got = append(got, registryKey(browser.registry))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s on %s: got %q, want %q", c.browser, c.os, got, c.want)
		}
	}
}

func TestAManagedBrowserOnWindowsLeavesAnotherCopyItsKey(t *testing.T) {
	const own, other, deleted = `C:\Own\bin\tabwire.exe`, `C:\Other\bin\tabwire.exe`, `C:\Gone\bin\tabwire.exe`
	for registered, allowed := range map[string]bool{"": true, own: true, strings.ToLower(own): true, deleted: true, other: false} {
		err := mayTakeKey(registered, own, func(path string) bool { return path != deleted })
		if allowed != (err == nil) || err != nil && !strings.Contains(err.Error(), registered) {
			t.Errorf("with %q registered: %v", registered, err)
		}
	}
}
