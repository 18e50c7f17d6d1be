package sites

import (
	"testing"

	"tabwire/e2e/rig"
)

// Each read waits for the content to appear, so they run side by side, on a host each.
func TestAnUnknownLayoutIsNeitherAWallNorAnotherPost(t *testing.T) {
	const (
		post    = `<main><a href="/login">Log in</a><div><p>Something went wrong with the ferry.</p><a href="/ferry/status/20">6:00</a></div><div><span>Ferry</span><button>Follow</button></div>`
		reply   = `<article><a href="/gull">@gull</a><a href="/gull/status/21">7:00</a><div dir="auto">I shall fly.</div></article>`
		preview = `<meta property="og:url" content="https://x.com/ferry/status/20"><meta property="og:description" content="No crossing today.">`
	)
	for _, c := range []struct {
		name, address, page, code string
		want                      []string
	}{
		{"the post alone", "https://x.com/ferry/status/20", post, "", []string{"with the ferry", "does not know this layout"}},
		{"a preview", "https://twitter.com/ferry/status/20", preview + post + reply, "", []string{"@ferry", "No crossing today.", "Missing from this result", "the replies"}},
		{"only a reply", "https://mobile.x.com/ferry/status/20", post + reply, "changed_layout", []string{"could not find the post"}},
		{"an error", "https://www.x.com/ferry/status/20", `<main>Something went wrong. <a href="/login">Log in</a></main>`, "blocked", []string{"an error notice"}},
		{"only a suggestion", "https://www.reddit.com/r/tides/comments/abc9/", `<shreddit-post id="t3_zzz1" post-title="I shall fly."></shreddit-post>`, "changed_layout", []string{"could not find the post"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			answer := serve(t, c.address, rig.HTML(c.page)).JSON(t, "read", c.address)
			if answer.Error.Code != c.code {
				t.Errorf("got the error %+v, want %q", answer.Error, c.code)
			}
			rig.Contains(t, answer.Text+answer.Error.Message, c.want...)
			rig.Lacks(t, answer.Text+answer.Error.Message, "I shall fly.", "rate limit")
		})
	}
}
