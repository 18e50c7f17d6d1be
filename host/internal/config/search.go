package config

// Search holds the settings of search_web. docs/search.md describes them.
type Search struct {
	// Preferred is asked first, and then Order or, if that is empty, every engine that is set up.
	Preferred  string   `json:"preferred" env:"TABWIRE_SEARCH_ENGINE" project:"yes"`
	Order      []string `json:"order"`
	SearXNGURL string   `json:"searxngUrl" env:"SEARXNG_URL" url:"yes"`
	Template   string   `json:"template" url:"yes"`
	Language   string   `json:"language" project:"yes"`
	Region     string   `json:"region" project:"yes"`

	// TabFirst skips the fetch that comes before a tab.
	TabFirst bool `json:"tabFirst"`
	// ShortBelow is the share of the results asked for, under which a fetched page is tried again in a tab.
	ShortBelow       float64      `json:"shortBelow"`
	PaceMs           Milliseconds `json:"paceMs"`
	HedgeMs          Milliseconds `json:"hedgeMs"`
	FailureThreshold int          `json:"failureThreshold"`
	CooldownMs       Milliseconds `json:"cooldownMs"`
	FetchTimeoutMs   Milliseconds `json:"fetchTimeoutMs" project:"yes"`
	TabTimeoutMs     Milliseconds `json:"tabTimeoutMs" project:"yes"`
	ContentTimeoutMs Milliseconds `json:"contentTimeoutMs" project:"yes"`
	TimeoutMs        Milliseconds `json:"timeoutMs" project:"yes"`

	BraveKey       string `json:"-" env:"BRAVE_SEARCH_API_KEY,BRAVE_API_KEY"`
	GoogleKey      string `json:"-" env:"GOOGLE_CSE_API_KEY"`
	GoogleEngineID string `json:"-" env:"GOOGLE_CSE_ID"`
}

func defaultSearch() Search {
	return Search{
		ShortBelow: 0.55, PaceMs: 750, HedgeMs: 2500, FailureThreshold: 2, CooldownMs: 600_000,
		FetchTimeoutMs: 8000, TabTimeoutMs: 15_000, ContentTimeoutMs: 8000, TimeoutMs: 40_000,
	}
}
