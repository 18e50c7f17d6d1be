package fault

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that a mistyped one most likely meant. A dotted name also matches by its last part.
func Nearest(typed string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	typed = strings.ToLower(typed[:min(len(typed), 100)])
	distance := func(name string) int {
		name = strings.ToLower(name)
		last := name[strings.LastIndex(name, ".")+1:]
		return min(levenshtein.ComputeDistance(typed, name), levenshtein.ComputeDistance(typed, last))
	}
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}
