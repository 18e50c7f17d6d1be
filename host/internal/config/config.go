// Package config resolves the settings of one client: defaults, the predecessors' settings, the user's file, the project's file, the environment.
package config

import (
	"maps"
	"os"
	"slices"
	"time"

	"tabwire/bridge/home"
	"tabwire/host/internal/budget"
)

// FormatVersion is the version of the settings file that this build writes and reads.
const FormatVersion = 1

// Ask is the value of Browser with which Pi asks the user whether a browser may be used.
const Ask = "ask"

// Config is every setting. docs/reference.md describes them.
//
// A field's tags give its key (json), its allowed values (enum) and the variables that override it (env).
// One tagged url:"yes" may hold a password, which is masked where it is shown.
// A project's file arrives with a cloned repository, so it may set only the fields tagged project:"yes":
// never an executable, an endpoint that receives keys or page text, or a permission.
type Config struct {
	Version    int      `json:"version" project:"yes"`
	Browser    string   `json:"browser" enum:"auto,everyday,visible,headless,none,ask" env:"TABWIRE_BROWSER"`
	Profile    string   `json:"profile" env:"TABWIRE_PROFILE"`
	Executable string   `json:"executable" env:"TABWIRE_EXECUTABLE"`
	ToolSets   []string `json:"toolSets" enum:"pi-search-on-your-browser,pi-browser-tools,pi-free-web-search,browse97" project:"yes"`
	Consent    string   `json:"consent" enum:"reject,accept,leave"`
	Read       Read     `json:"read"`
	Search     Search   `json:"search"`
	Summary    Summary  `json:"summary"`

	BrowserTools BrowserTools `json:"-"`
	// Ignored lists the predecessors' settings that have no effect, each with the reason.
	Ignored []string `json:"-"`
}

// Read holds the settings of visit_page.
type Read struct {
	MaxChars  int          `json:"maxChars" project:"yes"`
	TimeoutMs Milliseconds `json:"timeoutMs" project:"yes"`
}

// Milliseconds is a duration as a settings file gives it.
type Milliseconds int

// Duration converts m.
func (m Milliseconds) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Default returns the settings of someone who has set nothing.
func Default() *Config {
	return &Config{
		Version: FormatVersion,
		Browser: "auto",
		Summary: defaultSummary,
		Consent: "reject",
		Read:    Read{MaxChars: budget.Page, TimeoutMs: 30_000},
		Search:  defaultSearch(),
	}
}

// Load resolves the settings for a client that works in cwd. Each source overrides the one before it.
func Load(dir home.Dir, cwd string, env map[string]string) (*Config, error) {
	config := Default()
	config.applyPredecessors(cwd, env)
	if err := config.applyFile(dir.Config(), false); err != nil {
		return nil, err
	}
	if path := nearest(cwd, ProjectFile); path != "" {
		if err := config.applyFile(path, true); err != nil {
			return nil, err
		}
	}
	return config, config.applyEnv(env)
}

// Variables lists the environment variables that a client sends in its hello.
func Variables() []string {
	names := []string{"HOME", "USERPROFILE", "PI_CODING_AGENT_DIR", "LANG", "LC_ALL",
		"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"}
	for _, setting := range Default().settings() {
		names = append(names, setting.variables()...)
	}
	return slices.Concat(names, slices.Sorted(maps.Keys(predecessorVariables)), pointlessVariables)
}

// Environment returns this process's values of Variables.
func Environment() map[string]string {
	env := map[string]string{}
	for _, name := range Variables() {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return env
}
