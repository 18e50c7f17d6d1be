package sites

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

const watchURL = "https://www.youtube.com/watch?v=abc_DEF-123"

// player lists captions whose URLs name the client that they were given to.
func player(client string) string {
	var tracks []map[string]string
	for _, track := range [][2]string{{"de", ""}, {"en", "asr"}, {"en-GB", ""}} {
		tracks = append(tracks, map[string]string{
			"languageCode": track[0], "kind": track[1], "baseUrl": "/api/timedtext?client=" + client + "&lang=" + track[0],
		})
	}
	list, _ := json.Marshal(tracks)
	return `{"playabilityStatus":{"status":"OK"},"videoDetails":{"title":"Knots","author":"Ropes","lengthSeconds":"75","shortDescription":"Three knots."},
		"captions":{"playerCaptionsTracklistRenderer":{"captionTracks":` + string(list) + `}}}`
}

// videoSite sends only the app's English captions. It refuses the others as YouTube does: 200, with no body.
func videoSite(body, captions string) rig.Paths {
	return rig.Paths{
		"/watch": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "require-trusted-types-for 'script'")
			rig.HTML("<script>var ytInitialPlayerResponse = "+player("web")+";</script>"+body)(w, r)
		},
		"/shorts/abc_DEF-123": rig.HTML("<ytd-app></ytd-app>"),
		"/live/abc_DEF-123":   http.RedirectHandler(watchURL, http.StatusFound).ServeHTTP,
		"/youtubei/v1/player": func(w http.ResponseWriter, r *http.Request) {
			if request, _ := io.ReadAll(r.Body); strings.Contains(string(request), `"videoId":"abc_DEF-123"`) {
				_, _ = io.WriteString(w, player("app"))
			}
		},
		"/api/timedtext": func(w http.ResponseWriter, r *http.Request) {
			if query := r.URL.Query(); query.Get("client") == "app" && query.Get("lang") != "de" {
				_, _ = io.WriteString(w, captions)
			}
		},
	}
}

func serveVideo(t *testing.T, body, captions string) *rig.Chrome {
	chrome := rig.Shared(t)
	chrome.Site(t, "www.youtube.com", videoSite(body, captions))
	return chrome
}

func TestEveryAddressOfAVideoGivesItsTranscript(t *testing.T) {
	for address, captions := range map[string]string{
		watchURL:                           `{"events":[{"tStartMs":0},{"tStartMs":1000,"segs":[{"utf8":"It's"},{"utf8":" a loop."}]},{"tStartMs":65000,"segs":[{"utf8":"Pull."}]}]}`,
		"https://youtu.be/abc_DEF-123?t=4": `<transcript><text start="1.2">It&amp;#39;s a loop.</text><text start="65">Pull.</text></transcript>`,
		"https://www.youtube.com/shorts/abc_DEF-123":         `<timedtext><body><p t="1000"><s>It's</s><s> a loop.</s></p><p t="65000">Pull.</p></body></timedtext>`,
		"https://www.youtube.com/live/abc_DEF-123":           `<transcript><text start="1">It's a&#10;loop.</text><text start="65">&lt;i&gt;Pull.&lt;/i&gt;</text></transcript>`,
		"https://www.youtube-nocookie.com/embed/abc_DEF-123": `<transcript><text start="1">It's a loop.</text><text start="65">Pull.</text></transcript>`,
	} {
		video := serveVideo(t, "", captions).Read(t, address).Markdown
		rig.Contains(t, video, "Channel: Ropes", "Length: 1:15", "en-GB, manual", "Three knots.", "[0:01] It's a loop.\n\n[1:05] Pull.")
	}
}

func TestEmptyCaptionsLeaveTheDescriptionAndAReason(t *testing.T) {
	video := serveVideo(t, "", "").Read(t, watchURL).Markdown
	rig.Contains(t, video, "Three knots.", "did not send them")
	rig.Lacks(t, video, "## Transcript")
}

func TestTheTranscriptPanelIsTheLastWayAndTheTabIsMuted(t *testing.T) {
	chrome := serveVideo(t, load(t, testdata, "panel.html"), "")
	chrome.InWorker(t, `void chrome.webNavigation.onDOMContentLoaded.addListener(async function look({tabId}) {
		chrome.webNavigation.onDOMContentLoaded.removeListener(look);
		globalThis.videoTab = chrome.tabs.get(tabId);
	})`, nil)
	video := chrome.Read(t, watchURL).Markdown
	rig.Contains(t, video, "[0:01] It is a loop.\n\n[1:01:05] Pull.")
	rig.Lacks(t, video, "did not send", "second")

	var muted bool
	chrome.InWorker(t, `videoTab.then((tab) => tab.mutedInfo.muted)`, &muted)
	if !muted {
		t.Error("the video's tab was not muted")
	}
}

func TestAConsentPageIsBlocked(t *testing.T) {
	chrome := serve(t, watchURL, http.RedirectHandler("https://consent.youtube.com/m", http.StatusFound).ServeHTTP)
	serve(t, "https://consent.youtube.com/m", rig.HTML(article))
	chrome.Fails(t, "blocked", "consent", "read", watchURL)
}
