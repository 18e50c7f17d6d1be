package fetch

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestEverySpellingOfLoopback(t *testing.T) {
	for want, hosts := range map[bool]string{
		true:  "localhost LOCALHOST. a.b.localhost ｌocalhost 127.0.0.1 127.9.9.9. 127.1 0x7f.1 0177.0.0.1 2130706433 0x7f000001 0 0.0.0.0 [::1] [::] [::ffff:127.0.0.1]",
		false: "localhost.example.com 127.0.0.1.example.com notlocalhost 128.0.0.1 1.127 127 [2001:db8::1]",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if link, err := url.Parse("http://" + host + ":81/"); err != nil || IsLoopback(link) != want {
				t.Errorf("%s should give %v (%v)", host, want, err)
			}
		}
	}
}

// The name is resolved as any other would be, and the connection is refused by its address.
func TestTheWebsTransportDoesNotDialLoopback(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request arrived") }))
	defer server.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.Replace(server.URL, "127.0.0.1", "localhost", 1), http.NoBody)
	response, err := webTransport.RoundTrip(request)
	if err == nil {
		response.Body.Close()
	}
	if !errors.Is(err, errLoopback) {
		t.Errorf("got %v", err)
	}
}
