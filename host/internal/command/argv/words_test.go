package argv

import (
	"fmt"
	"slices"
	"testing"

	"tabwire/host/internal/fault"
)

func TestSplitLine(t *testing.T) {
	words, err := Split(` fill  ul>li#a[name="q"] O'Brien "say \"hi\"" 'C:\dir' "" `)
	if want := []string{"fill", `ul>li#a[name="q"]`, "O'Brien", `say "hi"`, `C:\dir`, ""}; err != nil || !slices.Equal(words, want) {
		t.Errorf("got %q, %v", words, err)
	}
	if _, err := Split(`click "Sign in`); !fault.Is(err, fault.BadInput) {
		t.Errorf("an open quote gave %v", err)
	}
}

func TestParseTarget(t *testing.T) {
	for typed, want := range map[string]string{
		"@e3": "&{3}", "e3": "&{3}", "[ref=e3]": "&{3}", "e3x": "&{e3x}", "xpath=//a": "&{//a}", "(//a)[1]": "&{(//a)[1]}",
		`text="A=B"`: "&{A=B}", "a[href=x]": "&{a[href=x]}",
	} {
		target, err := ParseTarget(typed)
		if got := fmt.Sprint(target.GetBy()); err != nil || got != want {
			t.Errorf("ParseTarget(%q) = %s, %v", typed, got, err)
		}
	}
}
