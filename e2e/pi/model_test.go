package pi

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// model stands in for a provider, in OpenAI's format and in Anthropic's. In a conversation it makes the tool calls
// that it has been given. Asked for a summary, it lists the words of the form fact-N in the prompt.
type model struct {
	url string
	// wasBusy is set once the model "busy" has refused a request.
	wasBusy atomic.Bool

	mu       sync.Mutex
	pending  []call
	requests []request
}

type call struct {
	name  string
	input any
}

type request struct {
	Model  string
	Stream bool
	Tools  []json.RawMessage
	path   string
	key    string
	body   string
	header http.Header
}

func newModel(t *testing.T) *model {
	m := &model{}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// providers is the content of Pi's models.json.
func (m *model) providers() map[string]any {
	models := []map[string]any{
		{"id": "main", "input": []string{"text", "image"}, "reasoning": true},
		{"id": "small", "contextWindow": 4000},
		{"id": "broken"},
	}
	return map[string]any{"providers": map[string]any{
		"openai-style":    map[string]any{"baseUrl": m.url + "/v1", "api": "openai-completions", "apiKey": "key-o", "models": models},
		"opencode":        map[string]any{"baseUrl": m.url + "/v1", "api": "openai-completions", "apiKey": "key-o", "models": append(models, map[string]any{"id": "busy"})},
		"anthropic-style": map[string]any{"baseUrl": m.url, "api": "anthropic-messages", "apiKey": "key-a", "models": models},
	}}
}

func (m *model) willCall(calls ...call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pending = calls
}

// take returns the requests since it was last called: the conversation's, which offer tools, and the others.
func (m *model) take() (conversation, summaries []request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.requests {
		if len(r.Tools) > 0 {
			conversation = append(conversation, r)
		} else {
			summaries = append(summaries, r)
		}
	}
	m.requests = nil
	return conversation, summaries
}

var fact = regexp.MustCompile(`fact-\d+`)

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	asked := request{path: r.URL.Path, key: r.Header.Get("Authorization") + r.Header.Get("X-Api-Key"), body: string(body), header: r.Header}
	if err := json.Unmarshal(body, &asked); err != nil || asked.Model == "broken" {
		http.Error(w, `{"error":{"message":"this model is out of order"}}`, http.StatusBadRequest)
		return
	}

	text, calls := "Digest: "+strings.Join(fact.FindAllString(asked.body, -1), " "), []call(nil)
	m.mu.Lock()
	m.requests = append(m.requests, asked)
	turn := len(m.requests)
	if len(asked.Tools) > 0 {
		text, calls, m.pending = "done", m.pending, nil
	}
	m.mu.Unlock()
	if asked.Model == "busy" && !m.wasBusy.Swap(true) {
		w.Header().Set("Retry-After", "0")
		http.Error(w, `{"error":{"message":"slow down"}}`, http.StatusTooManyRequests)
		return
	}

	if !asked.Stream {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%s}}]}`, encode(text))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if strings.HasSuffix(r.URL.Path, "/messages") {
		streamAnthropic(w, turn, text, calls)
	} else {
		streamOpenAI(w, turn, text, calls)
	}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func streamOpenAI(w io.Writer, turn int, text string, calls []call) {
	send := func(choice string) { fmt.Fprintf(w, "data: {\"id\":\"c\",\"choices\":[{\"index\":0,%s}]}\n\n", choice) }
	reason := "tool_calls"
	if len(calls) == 0 {
		send(`"delta":{"content":` + encode(text) + `}`)
		reason = "stop"
	}
	for i, c := range calls {
		send(fmt.Sprintf(`"delta":{"tool_calls":[{"index":%d,"id":"call_%d_%[1]d","type":"function","function":{"name":%[3]q,"arguments":%s}}]}`,
			i, turn, c.name, encode(encode(c.input))))
	}
	send(`"delta":{},"finish_reason":` + encode(reason))
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func streamAnthropic(w io.Writer, turn int, text string, calls []call) {
	send := func(kind, fields string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields) }
	block := func(index int, start, delta string) {
		send("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, index, start))
		send("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":%s`, index, delta))
		send("content_block_stop", fmt.Sprintf(`,"index":%d`, index))
	}
	send("message_start", `,"message":{"id":"m","role":"assistant","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`)
	reason := "tool_use"
	if len(calls) == 0 {
		block(0, `{"type":"text","text":""}`, `{"type":"text_delta","text":`+encode(text)+`}`)
		reason = "end_turn"
	}
	for i, c := range calls {
		block(i, fmt.Sprintf(`{"type":"tool_use","id":"call_%d_%d","name":%q,"input":{}}`, turn, i, c.name),
			`{"type":"input_json_delta","partial_json":`+encode(encode(c.input))+`}`)
	}
	send("message_delta", `,"delta":{"stop_reason":`+encode(reason)+`},"usage":{"output_tokens":1}`)
	send("message_stop", "")
}

// offers reports whether an OpenAI-style request declares a tool.
func (r request) offers(name string) bool {
	return slices.ContainsFunc(r.Tools, func(raw json.RawMessage) bool {
		var tool struct{ Function struct{ Name string } }
		return json.Unmarshal(raw, &tool) == nil && tool.Function.Name == name
	})
}
