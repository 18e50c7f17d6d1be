package youtube

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fetch"
)

const id = "abc_DEF-123"

func TestVideoID(t *testing.T) {
	for address, want := range map[string]string{
		"https://www.youtube.com/watch?list=PL1&v=" + id:     id,
		"https://M.YouTube.com/watch/?v=" + id + "&t=3":      id,
		"https://youtu.be/" + id + "?si=x":                   id,
		"https://youtube.com/shorts/" + id:                   id,
		"https://www.youtube.com/live/" + id + "/":           id,
		"https://www.youtube-nocookie.com/embed/" + id:       id,
		"https://www.youtube.com/embed/videoseries?list=PL1": "",
		"https://www.youtube.com/watch?v=short":              "",
		"https://www.youtube.com/@channel":                   "",
		"https://youtube.com.evil.test/watch?v=" + id:        "",
		"https://notyoutube.com/watch?v=" + id:               "",
	} {
		if got := VideoID(address); got != want {
			t.Errorf("VideoID(%s) = %q, want %q", address, got, want)
		}
	}
}

func TestEveryCaptionFormatGivesTheSameCues(t *testing.T) {
	want := []string{"130 It's a < b", "3776 Tom & Ann"}
	for format, body := range map[string]string{
		"json3": `{"events":[{"tStartMs":0},{"tStartMs":130,"segs":[{"utf8":"It's"},{"utf8":" a < b"}]},
			{"tStartMs":900,"segs":[{"utf8":"\n"}]},{"tStartMs":3776,"segs":[{"utf8":"Tom &\nAnn"}]}]}`,
		"srv1": `<?xml version="1.0" encoding="utf-8" ?><transcript><text start="0.13">It&amp;#39;s a &amp;lt; b</text>
			<text start="1"/><text start="3.776">&lt;i&gt;Tom&lt;/i&gt; &amp;amp; Ann</text></transcript>`,
		"srv3": `<timedtext format="3"><body><p t="130"><s>It&#39;s</s><s> a &lt; b</s></p><p t="3776">Tom &amp; Ann</p></body></timedtext>`,
	} {
		var got []string
		for _, cue := range parseCues([]byte(body)) {
			got = append(got, fmt.Sprint(cue.GetStartMs(), " ", cue.GetText()))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gave %q, want %q", format, got, want)
		}
	}
}

func TestTrackChoice(t *testing.T) {
	tracks := []track{{LanguageCode: "zh"}, {LanguageCode: "de", Kind: "asr"}, {LanguageCode: "en"}, {LanguageCode: "de-DE"}, {LanguageCode: "pt-BR"}}
	for locale, want := range map[string]string{"pt_PT.UTF-8": "pt-BR", "en_GB": "en", "de_AT": "de-DE", "fi_FI": "de-DE", "C.UTF-8": "de-DE"} {
		if got := ranked(tracks, locale)[0].LanguageCode; got != want {
			t.Errorf("for %s the first track is %s, want %s", locale, got, want)
		}
	}
}

func playerJSON(captions string) string {
	return `{"playabilityStatus":{"status":"OK"},"videoDetails":{"title":"Knots };","author":"Ropes","lengthSeconds":"75"},
		"captions":{"playerCaptionsTracklistRenderer":{"captionTracks":[{"languageCode":"en","baseUrl":"/api/timedtext?from=` + captions + `"}]}}}`
}

func watchPage(player string) string {
	return "<script>var ytInitialPlayerResponse = " + player + ";var next = {};</script>"
}

func TestRead(t *testing.T) {
	const cues = `{"events":[{"tStartMs":0,"segs":[{"utf8":"Take a rope."}]}]}`
	for name, test := range map[string]struct {
		replies map[string]string // by a part of the request
		outcome wire.Outcome
		cues    int
		reason  string
	}{
		"empty captions lead to the next client": {
			replies: map[string]string{
				"/watch": watchPage(playerJSON("web")), "from=web": "",
				"ANDROID": playerJSON("android"), "from=android": "", "IOS": playerJSON("ios"), "from=ios": cues,
			},
			outcome: wire.Outcome_OUTCOME_READY, cues: 1,
		},
		"an app answers where the page does not": {
			replies: map[string]string{"ANDROID": playerJSON("android"), "from=android": cues},
			outcome: wire.Outcome_OUTCOME_READY, cues: 1,
		},
		"no way gives captions": {
			replies: map[string]string{"/watch": watchPage(playerJSON("web")), "from=web": ""},
			outcome: wire.Outcome_OUTCOME_READY, reason: "did not send them",
		},
		"a private video": {
			replies: map[string]string{"/watch": watchPage(`{"playabilityStatus":{"status":"LOGIN_REQUIRED","reason":"Privado"}}`)},
			outcome: wire.Outcome_OUTCOME_LOGIN, reason: "Privado",
		},
		"a removed video": {
			replies: map[string]string{"/watch": watchPage(`{"playabilityStatus":{"status":"ERROR","reason":"Gone"}}`)},
			outcome: wire.Outcome_OUTCOME_EMPTY, reason: "Gone",
		},
		"a captcha": {
			replies: map[string]string{"/watch": `<div class="g-recaptcha"></div>`},
			outcome: wire.Outcome_OUTCOME_CHALLENGE, reason: "captcha",
		},
		"an unknown page": {replies: map[string]string{"/watch": "<p>New</p>"}, outcome: wire.Outcome_OUTCOME_CHANGED_LAYOUT},
	} {
		t.Run(name, func(t *testing.T) {
			reader := Reader{Fetch: func(_ context.Context, request fetch.Request) (*fetch.Page, error) {
				for part, body := range test.replies {
					if strings.Contains(request.URL+string(request.Body), part) {
						return &fetch.Page{URL: request.URL, Status: http.StatusOK, Body: []byte(body)}, nil
					}
				}
				return &fetch.Page{URL: request.URL, Status: http.StatusNotFound}, nil
			}}
			page, err := reader.Read(t.Context(), id)
			if err != nil {
				t.Fatal(err)
			}
			got, video := page.Extraction, page.Extraction.GetTranscript()
			if got.GetOutcome() != test.outcome || len(video.GetCues()) != test.cues || !strings.Contains(got.GetReason(), test.reason) {
				t.Errorf("got %v", got)
			}
			if test.outcome == wire.Outcome_OUTCOME_READY && (video.GetTitle() != "Knots };" || video.GetLengthSeconds() != 75) {
				t.Errorf("the details are %v", video)
			}
		})
	}
}
