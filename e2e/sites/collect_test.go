package sites

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

var (
	testdata   = os.DirFS("testdata")
	itemNumber = regexp.MustCompile(`Item (\d+)\.`)
)

// hasItems checks that the text holds the items from 1 to count, each once and in order.
func hasItems(t *testing.T, text string, count int) {
	t.Helper()
	var got, want []string
	for _, match := range itemNumber.FindAllStringSubmatch(text, -1) {
		got = append(got, match[1])
	}
	for n := range count {
		want = append(want, strconv.Itoa(n+1))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the items %v, want 1 to %d", got, count)
	}
}

// serveFeed serves a virtualised feed, whose length is the search's query.
func serveFeed(t *testing.T, nextPage http.HandlerFunc) *rig.Chrome {
	chrome := rig.Shared(t)
	chrome.Site(t, "x.com", rig.Paths{
		"/search":                          rig.HTML(load(t, testdata, "feed.html")),
		"/i/api/graphql/id/SearchTimeline": nextPage,
		"/seen": func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery != "hidden" {
				t.Errorf("the feed's tab started out %s", r.URL.RawQuery)
			}
		},
	})
	return chrome
}

var granted = rig.Reply(http.StatusOK, "application/json", "{}")

func TestAVirtualisedFeedIsCollectedWhole(t *testing.T) {
	chrome := serveFeed(t, granted)
	feed := chrome.Read(t, "https://x.com/search?q=100", "--max-chars", "0", "--max-items", "500").Markdown
	hasItems(t, feed, 100)
	rig.Lacks(t, feed, "Advert", "more")
	if tabs := chrome.WebTabs(t); len(tabs) > 0 {
		t.Errorf("tabs were left open: %v", tabs)
	}
}

func TestCollectingStopsAtTheLimitAndSaysSo(t *testing.T) {
	feed := serveFeed(t, granted).Read(t, "https://x.com/search?q=100000", "--max-items", "25").Markdown
	hasItems(t, feed, 25)
	rig.Contains(t, feed, "There may be more", "maxItems")
}

func TestARateLimitKeepsWhatCameBeforeIt(t *testing.T) {
	chrome := serveFeed(t, rig.Reply(http.StatusTooManyRequests, "text/plain", "no"))
	feed := chrome.Read(t, "https://x.com/search?q=100").Markdown
	hasItems(t, feed, 20)
	rig.Contains(t, feed, "rate limit")
}

func TestALimitCutsAThreadAndCountsTheRest(t *testing.T) {
	chrome, address := serveFixture(t, "reddit-new.html")
	thread := chrome.Read(t, address, "--max-items", "1").Markdown
	rig.Contains(t, thread, "Comments (1)", "8 more items are not shown", "maxItems")
	rig.Lacks(t, thread, "Hefe")
}

func TestAPageThatNeedsNoScrollingIsNotWoken(t *testing.T) {
	// Waking makes a page visible, and this page then changes a post, which the collector would read again.
	const tell = `<script>document.onvisibilitychange = () => { if (!document.hidden) document.body.innerHTML += "<article data-tweet-id=1><div dir=auto class=whitespace-pre-wrap>Woken</div></article>" }</script>`
	const address = "https://x.com/search?q=tides"
	page := load(t, fixtures, "x-search-newer.html") + tell
	rig.Lacks(t, serve(t, address, rig.HTML(page)).Read(t, address).Markdown, "Woken")
	rig.Contains(t, serve(t, address, rig.HTML(page+`<div style="height: 9000px"></div>`)).Read(t, address).Markdown, "Woken")
}

// From 10,000 posts on, the API leaves out the list of their ids.
func TestAHugeDiscourseTopicSaysHowMuchIsLeft(t *testing.T) {
	chrome := rig.Shared(t)
	origin := chrome.Site(t, "boats.test", rig.Paths{
		"/t/lounge/9": rig.HTML(`<meta name="generator" content="Discourse 3.5.0"><body>`),
		"/t/9.json": rig.Reply(http.StatusOK, "application/json", `{"title": "Lounge", "posts_count": 10002, "post_stream": {"isMegaTopic": true,
			"posts": [{"id": 1, "username": "a", "cooked": "Item 1."}, {"id": 2, "username": "b", "cooked": "Item 2."}]}}`),
	})
	rig.Contains(t, chrome.Read(t, origin+"/t/lounge/9").Markdown, "Item 2.", "10000 more items are not shown")
}

func TestDiscourseIsReadThroughItsAPI(t *testing.T) {
	const total = 75
	post := func(id int) map[string]any {
		return map[string]any{"id": id, "post_number": id, "username": "u" + strconv.Itoa(id%2), "cooked": fmt.Sprintf("<p>Item %d.</p>", id), "accepted_answer": id == 70}
	}
	answer := func(w http.ResponseWriter, posts []map[string]any, stream []int) {
		_ = json.NewEncoder(w).Encode(map[string]any{"title": "Long topic", "post_stream": map[string]any{"posts": posts, "stream": stream}})
	}
	var batches atomic.Int32
	chrome := rig.Shared(t)
	origin := chrome.Site(t, "boats.test", rig.Paths{
		"/forum/t/long-topic/9/30": rig.HTML(`<meta name="generator" content="Discourse 3.5.0"><body>`),
		"/forum/t/9.json": func(w http.ResponseWriter, _ *http.Request) {
			var stream []int
			for id := range total {
				stream = append(stream, id+1)
			}
			answer(w, []map[string]any{post(1), post(2)}, stream)
		},
		"/forum/t/9/posts.json": func(w http.ResponseWriter, r *http.Request) {
			batches.Add(1)
			var posts []map[string]any
			for _, text := range r.URL.Query()["post_ids[]"] {
				id, _ := strconv.Atoi(text)
				posts = append(posts, post(id))
			}
			answer(w, posts, nil)
		},
	})
	topic := chrome.Read(t, origin+"/forum/t/long-topic/9/30").Markdown
	hasItems(t, topic, total)
	rig.Contains(t, topic, "### u0 · accepted", "### u1 (OP)")
	if got := batches.Load(); got != 2 {
		t.Errorf("the posts took %d requests, want 2", got)
	}

	start := chrome.Read(t, origin+"/forum/t/long-topic/9/30", "--max-items", "9").Markdown
	hasItems(t, start, 10)
	rig.Contains(t, start, "65 more items are not shown")
}
