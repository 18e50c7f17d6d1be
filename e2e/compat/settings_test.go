package compat

import (
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// offline is an agent with a home of its own, and no browser.
func offline(t *testing.T) *agent { return &agent{T: t, cli: rig.WithoutBrowser(t)} }

func TestEachSourceOfSettingsOverridesTheOneBefore(t *testing.T) {
	a := offline(t)
	is := func(key, want string) {
		t.Helper()
		if got := strings.Trim(a.cli.OK(t, "config", "get", key), `"`); got != want {
			t.Errorf("%s is %s, want %s", key, got, want)
		}
	}
	is("summary.maxTokens", "2048")
	a.cli = a.cli.With("PI_BROWSE_MAX_TOKENS=100", "CHROME_PATH=/opt/chrome")
	is("summary.maxTokens", "100")
	is("executable", "/opt/chrome")
	a.write(".pi/agent/pi-search-on-your-browser.json", `{"maxTokens": 200}`)
	a.write(".pi/free-web-search.json",
		`{"mode": "auto", "httpFirst": true, "browserFallbackThreshold": 0.55, "preferredEngine": "yahoo", "locale": "en-US", "language": "en"}`)
	is("summary.maxTokens", "200")
	is("search.preferred", "yahoo")
	is("search.region", "US")
	rig.Lacks(t, a.cli.Run(t, "doctor").Stdout, "Old settings")

	a.write("project/.pi/free-web-search.json", `{"preferredEngine": "bing"}`)
	a.cli.Dir = filepath.Join(a.cli.Dir, "project")
	is("search.preferred", "bing")
	a.cli.OK(t, "config", "set", "search.preferred", "brave")
	is("search.preferred", "brave")
	a.write(".tabwire.json", `{"search": {"preferred": "google"}}`)
	is("search.preferred", "google")
	a.cli = a.cli.With("TABWIRE_SEARCH_ENGINE=duckduckgo")
	is("search.preferred", "duckduckgo")
}

func TestDoctorNamesEachOverlapAndEachOldSettingOnce(t *testing.T) {
	a := offline(t)
	sources := []string{
		"git:github.com/xezpeleta/pi-search-on-your-browser@v0.8.0", "npm:@dreki-gg/pi-browser-tools", "github:Albertobelleiro/pi-free-web-search",
		"https://github.com/fitchmultz/pi-agent-browser-native", "git:github.com/nerkn/browse97",
	}
	a.write(".pi/agent/settings.json", `{"packages": ["npm:pi-unrelated", "`+strings.Join(sources, `", "`)+`"]}`)
	a.write(".pi/free-web-search.json", `{"preferredBrowser": "safari", "httpTimeoutMs": "soon", "language": "fr"}`)
	report := a.cli.With("BROWSE97_PORT=9223").Run(t, "doctor").Stdout
	notes := []string{`"preferredBrowser" has no meaning here`, `"httpTimeoutMs"`, "BROWSE97_PORT has no meaning here", "/tabwire tools browse97 on"}
	for _, note := range append(notes, sources...) {
		if count := strings.Count(report, note); count != 1 {
			t.Errorf("%s is there %d times in:\n%s", note, count, report)
		}
	}
	rig.Lacks(t, report, "pi-unrelated", `"language"`)
}
