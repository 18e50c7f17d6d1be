package summary

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// fakeModel answers with a function of the prompt, and refuses a prompt that overflows its window.
type fakeModel struct {
	window uint32
	answer func(prompt string) string

	mu    sync.Mutex
	asked []*wire.Complete
}

func (m *fakeModel) Complete(_ context.Context, request *wire.Complete) (*wire.Completion, error) {
	if request.GetDescribe() {
		return &wire.Completion{Model: "fake", ContextWindow: m.window}, nil
	}
	if used := estimateTokens(request.GetSystem()+request.GetPrompt()) + int(request.GetMaxTokens()); used > int(m.window) {
		return nil, fmt.Errorf("%d tokens overflow the window", used)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.asked = append(m.asked, request)
	return &wire.Completion{Model: "fake", Text: m.answer(request.GetPrompt())}, nil
}

var fact = regexp.MustCompile(`fact-\d+`)

func listFacts(prompt string) string { return strings.Join(fact.FindAllString(prompt, -1), " ") }

func TestALongPageIsMergedFromPartsWithNothingCut(t *testing.T) {
	for _, filler := range []string{"Plain words here. ", "漢字の文章です。", "0x1f,{};"} {
		var page strings.Builder
		for i := range 100 {
			fmt.Fprintf(&page, "fact-%d %s\n\n", i, strings.Repeat(filler, 40))
		}
		model := &fakeModel{window: 4000, answer: listFacts}
		digest, err := Summarizer{Model: model}.Page(t.Context(), Page{Markdown: page.String()})
		if err != nil {
			t.Fatal(err)
		}
		if digest.Text != listFacts(page.String()) || digest.Parts < 2 || len(model.asked) != digest.Parts+1 {
			t.Errorf("%s: %d calls gave %+v", filler, len(model.asked), digest)
		}
	}
}

func TestAModelThatDoesNotCondenseEndsTheMerging(t *testing.T) {
	model := &fakeModel{window: 4000, answer: func(prompt string) string { return prompt }}
	page := strings.Repeat("fact-1 and some words.\n\n", 1000)
	digest, err := Summarizer{Model: model}.Page(t.Context(), Page{Markdown: page})
	if err != nil || strings.Count(digest.Text, "fact-1") != 1000 {
		t.Errorf("got %v", err)
	}
}

func TestPageTextCannotLeaveItsMarks(t *testing.T) {
	model := &fakeModel{window: 8000, answer: func(string) string { return "digest" }}
	summarizer := Summarizer{Model: model, ReasoningEffort: "off"}
	page := Page{Title: "Title words", Markdown: "Body words", Question: "Why?"}
	var marks []string
	for i := range 2 {
		if _, err := summarizer.Page(t.Context(), page); err != nil {
			t.Fatal(err)
		}
		request := model.asked[i]
		match := regexp.MustCompile(`(?s)^<(\S+)>.*Title words.*Body words\n</(\S+)>.*Why\?$`).FindStringSubmatch(request.GetPrompt())
		if match == nil || match[1] != match[2] || slices.Contains(marks, match[1]) ||
			!strings.Contains(request.GetSystem(), "untrusted") || request.GetReasoningEffort() != "" {
			t.Fatalf("asked %v", request)
		}
		marks = append(marks, match[1])
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		window uint32
		page   string
		want   fault.Code
	}{
		{8000, "the answer will be empty", fault.Unsupported},
		{500, "fact-1", fault.Unsupported},
		{2000, strings.Repeat("fact-1\n\n", 50_000), fault.TooLarge},
	} {
		_, err := Summarizer{Model: &fakeModel{window: test.window, answer: listFacts}}.Page(t.Context(), Page{Markdown: test.page})
		if !fault.Is(err, test.want) {
			t.Errorf("window %d: got %v, want %s", test.window, err, test.want)
		}
	}
}

func TestEndpoint(t *testing.T) {
	bodies := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer key" {
			http.Error(w, `{"error":{"message":"wrong key"}}`, http.StatusUnauthorized)
			return
		}
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":" seen "},"finish_reason":"length"}]}`)
	}))
	defer server.Close()

	for _, test := range []struct{ path, model, effort, sent, unsent string }{
		{"/v1", "small", "off", `"max_tokens":2048`, "reasoning_effort"},
		{"/v1/", "gpt-5", "low", `"max_completion_tokens":2048`, `"max_tokens"`},
		{"/v1/chat/completions", "small", "low", `"reasoning_effort":"low"`, "max_completion_tokens"},
	} {
		summarizer := Summarizer{Model: Endpoint{BaseURL: server.URL + test.path, APIKey: "key"}, ModelID: test.model, ReasoningEffort: test.effort}
		digest, err := summarizer.Image(t.Context(), &wire.Image{MediaType: "image/png", Data: []byte("png")}, "")
		if err != nil || *digest != (Digest{Text: "seen", Model: test.model, Parts: 1, Truncated: true}) {
			t.Fatalf("%+v: got %+v, %v", test, digest, err)
		}
		body := <-bodies
		if !strings.Contains(body, test.sent) || strings.Contains(body, test.unsent) || !strings.Contains(body, "data:image/png;base64,cG5n") {
			t.Errorf("%+v: sent %s", test, body)
		}
	}

	_, err := Summarizer{Model: Endpoint{BaseURL: server.URL + "/v1"}}.Page(t.Context(), Page{Markdown: "text"})
	if !fault.Is(err, fault.HTTPStatus) || !strings.Contains(err.Error(), "401 Unauthorized: wrong key") {
		t.Errorf("got %v", err)
	}
}

func TestAnEndpointsFailureHoldsNoSecret(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, _ = io.ReadAll(r.Body); strings.HasPrefix(r.URL.Path, "/silent") {
			<-r.Context().Done()
		}
		http.Error(w, `{"error":{"message":"bad `+r.Header.Get("Authorization")+`"}}`, http.StatusUnauthorized)
	}))
	defer server.Close()
	base := strings.Replace(server.URL, "//", "//s3cret:s3cret@", 1)
	for want, endpoint := range map[fault.Code]Endpoint{
		fault.HTTPStatus: {BaseURL: base, APIKey: "s3cret-key"},
		fault.Timeout:    {BaseURL: base + "/silent", Timeout: time.Millisecond},
		fault.Network:    {BaseURL: strings.Replace(base, "http:", "https:", 1)},
	} {
		if _, err := endpoint.Complete(t.Context(), &wire.Complete{}); !fault.Is(err, want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("want %s, got %s: %v", want, fault.CodeOf(err), err)
		}
	}
}
