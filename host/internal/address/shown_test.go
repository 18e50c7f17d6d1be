package address

import (
	"strings"
	"testing"
)

func TestShortWithin(t *testing.T) {
	long := "https://a.test/" + strings.Repeat("é", 5000)
	want := string([]rune(long)[:MaxShown-1]) + "… answered; see https://b.test/"
	if got := ShortWithin(long + " answered; see https://b.test/"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestRedact(t *testing.T) {
	for typed, want := range map[string]string{
		"https://me:p@ss@a.test/?q=%s": "https://***@a.test/?q=%s",
		"https://token@a.test":         "https://***@a.test",
		"https://me:p/w#@a.test/":      "https://***@a.test/",
		"me:pw@a.test":                 "***@a.test",
		"https://a.test/@me":           "https://a.test/@me",
		"http://a.test:8080/?to=a@b":   "http://a.test:8080/?to=a@b",
	} {
		if got := Redact(typed); got != want {
			t.Errorf("Redact(%q) = %q, want %q", typed, got, want)
		}
	}
}
