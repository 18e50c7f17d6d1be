package snapshot

import (
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
)

// Diff is how two snapshots differ.
type Diff struct {
	// Unified is empty when they are equal. Hunks is the same without its heading.
	Unified, Hunks string
	Added, Removed int
}

// Compare takes the text of two snapshots.
func Compare(before, after string) Diff {
	unified := udiff.Unified("before", "after", before+"\n", after+"\n")
	_, hunks, _ := strings.Cut(unified, "+++ after")
	return Diff{unified, strings.TrimSpace(hunks), strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")}
}
