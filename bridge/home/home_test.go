package home

import (
	"path/filepath"
	"testing"
)

func TestFind(t *testing.T) {
	user, work := t.TempDir(), t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	t.Chdir(work)
	for typed, want := range map[string]string{
		"":           filepath.Join(user, ".tabwire"),
		"~/my state": filepath.Join(user, "my state"),
		"~tilde":     filepath.Join(work, "~tilde"),
		"./state/":   filepath.Join(work, "state"),
		user:         user,
	} {
		t.Setenv(Variable, typed)
		if got, err := Find(); err != nil || string(got) != want {
			t.Errorf("with %s=%q, Find() = %q, %v; want %q", Variable, typed, got, err, want)
		}
	}
}
