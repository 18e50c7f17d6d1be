package address

import (
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
)

// The extension's tests read the same cases. A secret stands between « and ».
func TestConceal(t *testing.T) {
	text, err := os.ReadFile("../../../testdata/secret-addresses.json")
	var cases struct{ Hidden, Whole []string }
	if err != nil || json.Unmarshal(text, &cases) != nil || len(cases.Hidden) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	secret := regexp.MustCompile(`«(.*?)»`)
	for _, marked := range append(cases.Hidden, cases.Whole...) {
		if got, want := Conceal(secret.ReplaceAllString(marked, "$1")), secret.ReplaceAllString(marked, Hidden); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAMessageKeepsItsPunctuation(t *testing.T) {
	got := ShortWithin(`https://me:pw@a.test/?token=abc: see "https://b.test/#pin=12" (or https://c.test/?pwd=x).`)
	if want := `https://***@a.test/?token=[hidden]: see "https://b.test/#pin=[hidden]" (or https://c.test/?pwd=[hidden]).`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheSecretOfAnyAddressChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	characters := []rune(`abXY09 &=?#;/+%"<é密`)
	value := func() string {
		text := "v"
		for range 8 + random.IntN(300) {
			text += string(characters[random.IntN(len(characters))])
		}
		return url.QueryEscape(text)
	}
	for range 300 {
		before, secret, after := "https://a.test/?q="+value()+[]string{"&", "#"}[random.IntN(2)]+"access_token=", value(), "&page_token="+value()
		shown := Conceal(before + secret + after)
		if shown != before+Hidden+after || Conceal(shown) != shown {
			t.Fatalf("%s became %s", before+secret+after, shown)
		}
		plain, _ := url.QueryUnescape(secret)
		if got := CopyHider(before+secret, "https://a.test/").Replace(plain + " " + secret); got != Hidden+" "+Hidden {
			t.Fatalf("the copies of %s became %s", secret, got)
		}
	}
}

func TestCopiesThatAreNoSecretStay(t *testing.T) {
	const page = "postgres, room 4821, [next](/2?token=given0123456)"
	copies := CopyHider("https://a.test/?pwd=postgres&pin=4821&token=given0123456", "a.test/in?token=given0123456")
	if got := copies.Replace(page + " /?pin=4821"); !strings.HasPrefix(got, page) || !strings.HasSuffix(got, "pin=[hidden]") {
		t.Errorf("got %s", got)
	}
}
