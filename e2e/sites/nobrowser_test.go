package sites

import (
	"testing"

	"tabwire/e2e/rig"
)

func TestAVideoIsReadWithoutABrowser(t *testing.T) {
	site := videoSite("", `<transcript><text start="1">A loop.</text></transcript>`)
	cli := rig.WithoutBrowser(t).With(rig.Impersonate(t, "www.youtube.com", site)...).With("LANG=de_DE.UTF-8")
	video := cli.Read(t, "youtu.be/abc_DEF-123")
	if video.Route != "http" || video.Title != "Knots" {
		t.Errorf("got %q by the route %s", video.Title, video.Route)
	}
	// The German track is tried first, and comes back empty.
	rig.Contains(t, video.Markdown, "Channel: Ropes", "en-GB, manual", "[0:01] A loop.")
}
