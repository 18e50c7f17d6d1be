package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// FirefoxQuiet is the variable without which Firefox ignores the preference that turns its remote settings off.
const FirefoxQuiet = "MOZ_REMOTE_SETTINGS_DEVTOOLS=1"

var managedPreferences = map[string]any{
	// Load the add-on from the profile, and notice when it is replaced.
	"xpinstall.signatures.required": false,
	"extensions.autoDisableScopes":  0,
	"extensions.startupScanScopes":  1,

	// Start on a blank page, with no questions.
	"browser.aboutwelcome.enabled":               false,
	"browser.newtab.preload":                     false,
	"browser.newtabpage.enabled":                 false,
	"browser.preonboarding.enabled":              false,
	"browser.sessionstore.resume_from_crash":     false,
	"browser.shell.checkDefaultBrowser":          false,
	"browser.startup.homepage_override.mstone":   "ignore",
	"browser.startup.page":                       0,
	"datareporting.policy.dataSubmissionEnabled": false,
	"termsofuse.bypassNotification":              true,
	"toolkit.startup.max_resumed_crashes":        -1,

	// Make no requests of its own.
	"app.normandy.enabled":                                       false,
	"browser.region.network.url":                                 "",
	"browser.safebrowsing.update.enabled":                        false,
	"browser.safebrowsing.provider.google4.updateURL":            "",
	"browser.safebrowsing.provider.google5.updateURL":            "",
	"browser.safebrowsing.provider.mozilla.updateURL":            "",
	"browser.search.update":                                      false,
	"browser.topsites.contile.enabled":                           false,
	"browser.newtabpage.activity-stream.showSponsoredTopSites":   false,
	"browser.newtabpage.activity-stream.feeds.system.topstories": false,
	"browser.newtabpage.activity-stream.feeds.system.topsites":   false,
	"datareporting.healthreport.uploadEnabled":                   false,
	"datareporting.usage.uploadEnabled":                          false,
	"dom.push.connection.enabled":                                false,
	"extensions.getAddons.cache.enabled":                         false,
	"extensions.systemAddon.update.enabled":                      false,
	"extensions.update.enabled":                                  false,
	"media.gmp-manager.updateEnabled":                            false,
	"network.captive-portal-service.enabled":                     false,
	"network.connectivity-service.enabled":                       false,
	"services.settings.server":                                   "data:,#remote-settings-dummy/v1",
	"telemetry.fog.test.localhost_port":                          -1,
}

// FirefoxPreferences returns the user.js of a managed Firefox, with any more preferences.
func FirefoxPreferences(more map[string]any) string {
	all := maps.Clone(managedPreferences)
	maps.Copy(all, more)
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(&text, "user_pref(%q, %#v);\n", name, all[name])
	}
	return text.String()
}
