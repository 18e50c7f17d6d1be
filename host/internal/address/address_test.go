package address

import (
	"strings"
	"testing"

	"tabwire/host/internal/fault"
)

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com":                          "https://example.com/",
		"Example.COM/Path":                     "https://example.com/Path",
		"localhost:3000":                       "http://localhost:3000/",
		"localhost:3000/a?b=1#c":               "http://localhost:3000/a?b=1#c",
		"app.localhost":                        "http://app.localhost/",
		"127.0.0.1:8080":                       "http://127.0.0.1:8080/",
		"[::1]:8080/x":                         "http://[::1]:8080/x",
		"example.com:8443":                     "https://example.com:8443/",
		"  <https://example.com/a>\n":          "https://example.com/a",
		"\ufeff“https://example.com/a”\u200b":  "https://example.com/a",
		"[docs](https://example.com/Go_(x))":   "https://example.com/Go_(x)",
		"HTTP://example.com":                   "http://example.com/",
		"https:/example.com":                   "https://example.com/",
		"//example.com/a":                      "https://example.com/a",
		"https://example.com/a b?q=c d&z=é":    "https://example.com/a%20b?q=c%20d&z=%C3%A9",
		"https://example.com/100%?x=%2F":       "https://example.com/100%25?x=%2F",
		"https://example.com/a%2Fb":            "https://example.com/a%2Fb",
		"https://example.com/wrapped/\r\nline": "https://example.com/wrapped/line",
		"bücher.example":                       "https://xn--bcher-kva.example/",
		"my_host.example.com":                  "https://my_host.example.com/",
	} {
		got, err := Parse(typed)
		if err != nil || got.String() != want {
			t.Errorf("%q gave %v, %v; want %s", typed, got, err, want)
		} else if again, err := Parse(want); err != nil || again.String() != want {
			t.Errorf("%s changed to %v when parsed again", want, again)
		}
	}
}

func TestWhatIsNotAWebAddressIsRefused(t *testing.T) {
	for typed, words := range map[string]string{
		"":                               "empty",
		"javascript:alert(1)":            "javascript:",
		"Java\nScript:1+1":               "javascript:",
		"chrome://settings":              "chrome:",
		"chrome-extension://abc/a.html":  "chrome-extension:",
		"view-source:https://a.example/": "view-source:",
		"data:text/html,hi":              "data:",
		"how do I exit vim":              "search_web",
		"https://":                       "not a web address",
		"https://me:hunter2@a.example/":  "password",
	} {
		_, err := Parse(typed)
		if !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v, want bad_input with %q", typed, err, words)
		}
	}
}
