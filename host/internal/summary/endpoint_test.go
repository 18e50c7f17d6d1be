package summary

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// server is an endpoint with no socket, so that it can run on synctest's clock.
type server func(w http.ResponseWriter, body string)

func (s server) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	recorder := httptest.NewRecorder()
	s(recorder, string(body))
	return recorder.Result(), err
}

func (s server) summarise(t *testing.T, page string) (*Digest, error) {
	endpoint := Endpoint{BaseURL: "http://model.test/v1", ContextWindow: 32_000, Transport: s}
	return Summarizer{Model: endpoint, ModelID: "next"}.Page(t.Context(), Page{Markdown: page})
}

func answering(content string) string { return `{"choices":[{"message":{"content":` + content + `}}]}` }

func TestWhatEndpointsSend(t *testing.T) {
	for sent, want := range map[string]string{
		answering(`"<think>Hmm.</think>\n\nTides."`):                                       "Tides.",
		answering(`"Hmm.\n</think>\n\nTides."`):                                            "Tides.",
		answering(`"Models write <think> and\n</think>"`):                                  "Models write <think> and\n</think>",
		answering(`"<think>Hmm, and"`):                                                     "error: empty answer",
		answering(`[{"type":"thinking","thinking":[]},{"type":"text","text":"Tides."}]`):   "Tides.",
		`{"error":null,"choices":[{"message":{"content":"Tides."}}]}`:                      "Tides.",
		`{"error":{"message":"no credit","code":402}}`:                                     "error: no credit",
		`{"error":"no such route"}`:                                                        "error: no such route",
		`[{"error":{"message":"in a list"}}]`:                                              "error: in a list",
		`{"choices":[{"message":{"content":"Half of"},"finish_reason":"content_filter"}]}`: "error: broke off",
	} {
		digest, err := server(func(w http.ResponseWriter, _ string) { fmt.Fprint(w, sent) }).summarise(t, "text")
		if words, fails := strings.CutPrefix(want, "error: "); fails && !strings.Contains(fmt.Sprint(err), words) || !fails && (err != nil || digest.Text != want) {
			t.Errorf("%s: got %+v, %v", sent, digest, err)
		}
	}
}

func TestABusyEndpointIsAskedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		status, refusals int
		retryAfter, body string
		waited           time.Duration
		fails            string
	}{
		"seconds":          {429, 2, "7", "", 14 * time.Second, ""},
		"a date":           {503, 1, "Sat, 01 Jan 2000 00:00:30 GMT", "", 30 * time.Second, ""},
		"under HTTP 200":   {200, 1, "", `{"error":{"code":429}}`, time.Second, ""},
		"for ever":         {429, 99, "", "", 15 * time.Second, "Try again later"},
		"too long":         {429, 1, "3600", "", 0, "for the next 1h"},
		"an empty account": {429, 1, "", `{"error":{"code":"insufficient_quota","message":"pay"}}`, 0, "pay"},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			_, err := server(func(w http.ResponseWriter, body string) {
				if c.refusals--; c.refusals < 0 {
					fmt.Fprint(w, answering(`"`+listFacts(body)+`"`))
					return
				}
				w.Header().Set("Retry-After", c.retryAfter)
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			}).summarise(t, "fact-1")
			if time.Since(began) != c.waited || (err == nil) != (c.fails == "") || !strings.Contains(fmt.Sprint(err), c.fails) {
				t.Errorf("%s: got %v after %s", name, err, time.Since(began))
			}
		})
	}
}

func TestAnUnlistedModelGetsTheLimitThatItAsksFor(t *testing.T) {
	_, err := server(func(w http.ResponseWriter, body string) {
		if strings.Contains(body, `"max_tokens"`) || !strings.Contains(body, `"max_completion_tokens":2048`) {
			http.Error(w, `{"error":{"message":"'max_tokens' is not supported. Use 'max_completion_tokens' instead."}}`, http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, answering(`"Tides."`))
	}).summarise(t, "text")
	if err != nil {
		t.Error(err)
	}
}

// windowed counts a token for four bytes. Of a prompt beyond its window it keeps the end or, with none to keep, refuses.
func windowed(window, keeps int, calls *atomic.Int32) server {
	return func(w http.ResponseWriter, body string) {
		calls.Add(1)
		var chat struct{ Messages []struct{ Content string } }
		_ = json.Unmarshal([]byte(body), &chat)
		read := chat.Messages[0].Content + chat.Messages[1].Content
		if len(read)/4 > window {
			if keeps == 0 {
				http.Error(w, `{"error":{"message":"the request exceeds the available context size"}}`, http.StatusBadRequest)
				return
			}
			read = read[len(read)-keeps*4:]
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}],"usage":{"prompt_tokens":%d}}`, "Digest "+listFacts(read), len(read)/4)
	}
}

func TestASmallWindowCutsNothing(t *testing.T) {
	for _, filler := range []string{"Plain words here. ", "漢字の文章です。", "Простые слова. "} {
		for _, facts := range []int{45, 150} {
			var page strings.Builder
			for i := range facts {
				fmt.Fprintf(&page, "fact-%d %s\n\n", i, strings.Repeat(filler, 400/len(filler)))
			}
			for _, c := range [][2]int{{4096, 4096}, {4096, 2051}, {4096, 0}, {2048, 1026}} {
				digest, err := windowed(c[0], c[1], new(atomic.Int32)).summarise(t, page.String())
				if err != nil || listFacts(digest.Text) != listFacts(page.String()) || digest.SmallWindow == 0 {
					t.Errorf("%d facts in %q, window %v: got %+v, %v", facts, filler, c, digest, err)
				}
			}
		}
	}
	_, err := windowed(512, 512, new(atomic.Int32)).summarise(t, strings.Repeat("Plain words here. ", 2000))
	if !strings.Contains(fmt.Sprint(err), "read only 512 tokens") {
		t.Errorf("a tiny window gave %v", err)
	}
}

func TestAWholePromptIsNotTakenForACutOne(t *testing.T) {
	var calls atomic.Int32
	const pages = 300
	for i := range pages {
		digest, err := windowed(32_000, 0, &calls).summarise(t, strings.Repeat("Plain words. ", 500+i))
		if err != nil || digest.SmallWindow != 0 {
			t.Fatalf("page %d: got %+v, %v", i, digest, err)
		}
	}
	if probes := calls.Load() - pages; probes == 0 || probes > pages/15 {
		t.Errorf("%d pages took %d probes", pages, probes)
	}
}
