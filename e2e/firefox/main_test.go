//go:build firefox

// Package firefox tests what is peculiar to Firefox. run.sh adds the tests that it shares with Chromium.
package firefox

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) {
	rig.Firefox = true
	rig.Main(m)
}

func article(sentence string) http.HandlerFunc {
	return rig.HTML("<title>Harbour</title><article><h1>Harbour</h1>" + strings.Repeat("<p>"+sentence+" The office opens at nine and closes when the last boat is in.</p>", 12) + "</article>")
}

// strict makes every read ask, until the test ends.
func strict(t *testing.T, firefox *rig.Chrome) {
	firefox.SetMode(t, "strict")
	t.Cleanup(func() { firefox.SetMode(t, "balanced") })
}
