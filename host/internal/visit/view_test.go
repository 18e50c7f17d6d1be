package visit

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFindKeepsToItsBudgetWithItsLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 1))
	for range 40 {
		var page strings.Builder
		for range 1 + random.IntN(100) {
			page.WriteString(strings.Repeat("#", 1+random.IntN(6)) + strings.Repeat(" é", 1<<random.IntN(10)) + "\n\n")
			page.WriteString(strings.Repeat("tide ", 1<<random.IntN(9)) + "\n\n")
		}
		view := View{Find: "tide", MaxChars: 50 + random.IntN(3000)}
		excerpt, err := view.Of(&Document{Markdown: page.String()})
		if err != nil {
			t.Fatal(err)
		}
		if size := utf8.RuneCountInString(excerpt.Shown); size > view.MaxChars || !strings.Contains(excerpt.Shown, "tide") {
			t.Fatalf("a budget of %d gave %d characters: %.200s", view.MaxChars, size, excerpt.Shown)
		}
	}
}

func TestALongPathKeepsItsInnermostHeadings(t *testing.T) {
	for maxChars, want := range map[int]string{20: "Sea > Tides > Spring", 19: "Tides > Spring", 6: "Spring", 4: "Spr…", 0: ""} {
		if got := pathWithin([]string{"Sea", "Tides", "Spring"}, maxChars); got != want {
			t.Errorf("in %d: got %q, want %q", maxChars, got, want)
		}
	}
}

func TestATinyBudgetHasNoRoomForAnOutline(t *testing.T) {
	if excerpt, err := (View{MaxChars: 9}).Of(&Document{Markdown: "# One\n\nText\n\n# Two"}); err != nil || excerpt.Outline != "" {
		t.Errorf("got %+v, %v", excerpt, err)
	}
}
