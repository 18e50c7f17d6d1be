package address

import (
	"slices"
	"strings"

	"tabwire/host/internal/lazy"
)

var trackingParam = lazy.Regexp(
	`^(?i:utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|srsltid|fbclid|msclkid|msockid|yclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok)(=|$)`)

// WithoutTracking drops the parameters of a raw query that only say where a visitor came from.
func WithoutTracking(query string) string {
	// Decoding the query and encoding it again would change what some servers read.
	params := slices.DeleteFunc(strings.Split(query, "&"), trackingParam.MatchString)
	return strings.ReplaceAll(strings.Join(params, "&"), " ", "%20")
}
