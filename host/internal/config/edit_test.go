package config

import (
	"os"
	"strings"
	"sync"
	"testing"

	"tabwire/bridge/home"
)

func savedSettings(t *testing.T, dir home.Dir) string {
	t.Helper()
	saved, err := os.ReadFile(dir.Config())
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(string(saved)), "")
}

func homeWithSettings(t *testing.T, text string) home.Dir {
	t.Helper()
	dir := home.Dir(t.TempDir())
	if err := os.WriteFile(dir.Config(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestSetKeepsWhatItDoesNotKnow(t *testing.T) {
	dir := homeWithSettings(t, `{"later":{"big":12345678901234567890},"summary.model":"old","summary":{"odd":1}}`)
	var writers sync.WaitGroup
	for key, typed := range map[string]string{"summary.model": "7", "summary.enabled": "false", "toolSets": "browse97, pi-browser-tools", "browser": "None"} {
		writers.Go(func() {
			if _, err := Set(dir, key, typed); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	want := `{"browser":"none","later":{"big":12345678901234567890},"summary":{"enabled":false,"model":"7","odd":1},"toolSets":["browse97","pi-browser-tools"],"version":1}`
	if got := savedSettings(t, dir); got != want {
		t.Errorf("got %s", got)
	}
}

func TestABadEditLeavesTheFileAlone(t *testing.T) {
	for _, test := range []struct{ file, key, typed, says string }{
		{`{"profile":"a"}`, "summary.models", "x", `"summary.model"`},
		{`{"profile":"a"}`, "summary.maxTokens", "many", "whole number"},
		{`{"profile":"a"}`, "summary.reasoningEffort", "max", "xhigh"},
		{`{"profile":"a",}`, "profile", "b", "line 1"},
	} {
		dir := homeWithSettings(t, test.file)
		if _, err := Set(dir, test.key, test.typed); err == nil || !strings.Contains(err.Error(), test.says) || savedSettings(t, dir) != test.file {
			t.Errorf("%+v: got %v and %s", test, err, savedSettings(t, dir))
		}
	}
}

func TestUnsetRemovesATypoThroughALink(t *testing.T) {
	dotfiles, dir := homeWithSettings(t, `{"summary":{"models":"x"},"profile":"a"}`), home.Dir(t.TempDir())
	if err := os.Symlink(dotfiles.Config(), dir.Config()); err != nil {
		t.Fatal(err)
	}
	if err := Unset(dir, "summary.models"); err != nil || savedSettings(t, dotfiles) != `{"profile":"a","version":1}` {
		t.Errorf("got %v and %s", err, savedSettings(t, dotfiles))
	}
	if err := Unset(dir, "summary.models"); err == nil {
		t.Error("a key that is neither saved nor known was accepted")
	}
}

func TestValuesMaskKeys(t *testing.T) {
	if shown, err := Set(home.Dir(t.TempDir()), "summary.apiKey", "secret"); err != nil || shown != "(set)" {
		t.Errorf("got %v, %v", shown, err)
	}
}

func TestValuesMaskPasswords(t *testing.T) {
	for _, key := range []string{"search.searxngUrl", "search.template", "summary.baseUrl"} {
		if shown, err := Set(home.Dir(t.TempDir()), key, "https://me:secret@a.test/"); err != nil || shown != "https://***@a.test/" {
			t.Errorf("%s: got %v, %v", key, shown, err)
		}
	}
}
