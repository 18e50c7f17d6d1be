package config

// Summary chooses the model that summarises pages and describes screenshots.
// With nothing set it is the client's current one. With BaseURL it is Model at that OpenAI-compatible endpoint.
type Summary struct {
	Enabled         bool         `json:"enabled"`
	Provider        string       `json:"provider"`
	Model           string       `json:"model" env:"TABWIRE_SUMMARY_MODEL"`
	MaxTokens       int          `json:"maxTokens" project:"yes"`
	ReasoningEffort string       `json:"reasoningEffort" enum:"off,minimal,low,medium,high,xhigh"`
	BaseURL         string       `json:"baseUrl" env:"TABWIRE_SUMMARY_BASE_URL" url:"yes"`
	APIKey          string       `json:"apiKey" env:"TABWIRE_SUMMARY_API_KEY"`
	ContextWindow   int          `json:"contextWindow"`
	TimeoutMs       Milliseconds `json:"timeoutMs"`
}

var defaultSummary = Summary{Enabled: true, MaxTokens: 2048, ReasoningEffort: "off", ContextWindow: 32_000, TimeoutMs: 120_000}
