package artifact

import (
	"strings"
	"testing"

	"tabwire/bridge/wire"
)

func TestAHARKeepsBodiesAsTheyCameAndChromesOwnFields(t *testing.T) {
	written, err := HAR([]*wire.NetworkExchange{
		{Url: "https://a.test/?q=1", ResourceType: "Fetch", ResponseBody: "<p>", TransferredBytes: 40},
		{ResponseBody: "AAE=", Base64: true, Error: "net::ERR_ABORTED"},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`"queryString":[{"name":"q","value":"1"}]`, `"text":"<p>"`, `"_resourceType":"fetch"`, `"_transferSize":40`,
		`"size":2,"mimeType":"","encoding":"base64","text":"AAE="`, `"_error":"net::ERR_ABORTED"`,
	} {
		if !strings.Contains(string(written), want) {
			t.Errorf("no %s in %s", want, written)
		}
	}
}
