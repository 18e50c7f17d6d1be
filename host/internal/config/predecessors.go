package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// BrowserTools holds what pi-browser-tools reads from the environment, for its tool set alone.
type BrowserTools struct {
	SearchProvider  string `json:"-" enum:"duckduckgo,google,brave" env:"WEB_SEARCH_PROVIDER"`
	Analyze         string `json:"-" env:"WEB_SCREENSHOT_ANALYZE"`
	ScreenshotModel string `json:"-" env:"WEB_SCREENSHOT_MODEL"`
}

// The predecessors' variables and keys, each with the setting that it stands for. docs/migration.md lists them.
var (
	predecessorVariables = map[string]string{
		"PI_BROWSE_PROVIDER": "summary.provider", "PI_BROWSE_MODEL": "summary.model",
		"PI_BROWSE_MAX_TOKENS": "summary.maxTokens", "PI_BROWSE_REASONING_EFFORT": "summary.reasoningEffort",
		"CHROME_PATH": "executable",
	}
	searchOnYourBrowserKeys = map[string]string{
		"provider": "summary.provider", "model": "summary.model", "maxTokens": "summary.maxTokens",
		"defaultReasoningEffort": "summary.reasoningEffort", "enabled": "summary.enabled",
	}
	freeWebSearchKeys = map[string]string{
		"mode": "browser", "browserExecutablePath": "executable",
		"preferredEngine": "search.preferred", "searxngBaseUrl": "search.searxngUrl", "searchTemplateUrl": "search.template",
		"language": "search.language", "locale": "search.region", "httpFirst": "search.tabFirst",
		"browserFallbackThreshold": "search.shortBelow",
		"httpTimeoutMs":            "search.fetchTimeoutMs", "browserNavigationTimeoutMs": "search.tabTimeoutMs",
		"engineHealthCooldownMs": "search.cooldownMs", "engineFailureThreshold": "search.failureThreshold",
	}
	// pointlessVariables configure things that tabwire does not have: a debug port, and another program's processes.
	pointlessVariables = []string{
		"BROWSE97_PORT", "PI_BROWSER_CDP", "PI_AGENT_BROWSER_PROCESS_TIMEOUT_MS", "PI_AGENT_BROWSER_INLINE_IMAGE_MAX_BYTES",
		"PI_AGENT_BROWSER_SESSION_ARTIFACT_MAX_BYTES", "PI_AGENT_BROWSER_TEMP_ROOT_MAX_BYTES", "PI_AGENT_BROWSER_IMPLICIT_SESSION_IDLE_TIMEOUT_MS",
	}
)

// applyPredecessors honours the settings of the packages that tabwire replaces. They are not ours to mend,
// so what cannot be used is noted in Ignored, for doctor, and stops nothing.
func (c *Config) applyPredecessors(cwd string, env map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(predecessorVariables)) {
		if value := strings.TrimSpace(env[name]); value != "" {
			setting, _ := c.find(predecessorVariables[name]) // a test checks the table
			c.adopt(name, setting, asJSON(setting.value.Kind(), value))
		}
	}
	for _, name := range pointlessVariables {
		if env[name] != "" {
			c.ignore(name, "has no meaning here")
		}
	}
	const freeWebSearch = ".pi/free-web-search.json"
	user := cmp.Or(env["HOME"], env["USERPROFILE"])
	if user != "" {
		piDir := strings.Replace(cmp.Or(env["PI_CODING_AGENT_DIR"], "~/.pi/agent"), "~/", user+"/", 1)
		c.adoptFile(filepath.Join(piDir, "pi-search-on-your-browser.json"), searchOnYourBrowserKeys, false)
		c.adoptFile(filepath.Join(user, freeWebSearch), freeWebSearchKeys, false)
	}
	if path := nearest(cwd, freeWebSearch); path != "" && path != filepath.Join(user, freeWebSearch) {
		c.adoptFile(path, freeWebSearchKeys, true)
	}
}

func (c *Config) adoptFile(path string, keys map[string]string, project bool) {
	members, err := readObject(path)
	if err != nil {
		c.Ignored = append(c.Ignored, err.Error())
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		source := fmt.Sprintf("%s: %q", path, name)
		setting, err := c.find(keys[name])
		switch {
		case name == "preferredBrowser" && string(members[name]) == `"firefox"`:
			if project {
				c.ignore(source, "cannot be set by a project")
			} else {
				c.Executable = cmp.Or(c.Executable, "firefox")
			}
		case err != nil:
			c.ignore(source, "has no meaning here")
		case project && setting.tag.Get("project") != "yes":
			c.ignore(source, "cannot be set by a project")
		default:
			c.adopt(source, setting, translate(name, members[name]))
		}
	}
}

// translate turns a value whose meaning differs from that of our setting.
func translate(key string, value json.RawMessage) json.RawMessage {
	var text string
	_ = json.Unmarshal(value, &text) // stays empty for a value of another type
	switch {
	case key == "mode" && text == "disabled":
		return json.RawMessage(`"none"`)
	case key == "httpFirst" && (string(value) == "true" || string(value) == "false"):
		return json.RawMessage(fmt.Sprint(string(value) == "false"))
	case key == "locale" && text != "":
		_, region, _ := strings.Cut(strings.ReplaceAll(text, "_", "-"), "-")
		value, _ = json.Marshal(region[strings.LastIndex(region, "-")+1:])
	}
	return value
}

// adopt tries a value on scratch settings first, so that a bad one changes nothing.
func (c *Config) adopt(source string, target setting, value json.RawMessage) {
	trial, _ := Default().find(target.key)
	if err := trial.set(value); err != nil {
		c.ignore(source, err.Error())
	} else if string(value) != "null" {
		target.value.Set(trial.value)
	}
}

func (c *Config) ignore(source, why string) {
	c.Ignored = append(c.Ignored, source+" "+why)
}
