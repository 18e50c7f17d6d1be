package passage

import (
	"strings"
	"testing"
)

func TestFindAcrossPrefersWhatExplainsToWhatNames(t *testing.T) {
	const answer = "The lock gate opens at seven, and shuts when the tide has fallen by a metre."
	found := FindAcross([]Source{
		{"Contents", "- [Lock gate](/a)\n- [Lock gate hours](/b)"},
		{"Index", "lock gate, Locks\n\n## More\n\n" + strings.Repeat("anchor, [Anchors](/c)\n\n", 120)},
		{"Yard", "A gate leads to the yard, and its shed has a lock that the keeper looks after."},
		{"Passing", answer},
		{"Printable", answer},
		{"Fuel", "Diesel is sold here."},
	}, "lock gate", 0)
	if len(found) < 2 || found[0].Source != 3 || found[0].Path[0] != "Passing" {
		t.Fatalf("got %+v", found)
	}
	for _, f := range found {
		if f.Source > 3 {
			t.Errorf("a copy or a page with no match was given: %+v", f)
		}
	}
}
