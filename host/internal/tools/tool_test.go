package tools

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

type sampleArgs struct {
	Word  string   `json:"word"`
	Count int      `json:"count,omitempty" min:"1" max:"5"`
	Moods []string `json:"moods,omitempty" enum:"calm,loud"`
}

var sample = Define(Tool{Name: "sample"}, func(_ context.Context, _ *Session, args sampleArgs) (*Result, error) {
	return &Result{Text: args.Word, Data: map[string]any{"nested": []string{args.Word}}}, nil
})

func TestBadArgumentsSayHowToMendThem(t *testing.T) {
	for arguments, want := range map[string]string{
		`{}`:                           "word is required",
		`{"word":null}`:                "word is required",
		`{"word":1}`:                   "word must be of type string",
		`{"wrod":"a"}`:                 `did you mean "word"?`,
		`{"word":"a","count":9}`:       "from 1 to 5",
		`{"word":"a","count":1.5}`:     "of type integer",
		`{"word":"a","moods":["sad"]}`: "each item one of calm, loud",
	} {
		var fields map[string]any
		if err := json.Unmarshal([]byte(arguments), &fields); err != nil {
			t.Fatal(err)
		}
		if _, err := sample.Call(t.Context(), nil, fields); !fault.Is(err, fault.BadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", arguments, err, want)
		}
	}
}

func TestResultsCannotDriveATerminal(t *testing.T) {
	result, err := sample.Call(t.Context(), nil, map[string]any{"word": "a\x1b[2Jb\u009b\r\u202ec\U000e0041\td\n", "count": nil})
	const want = "a[2Jbc\td\n"
	if err != nil || result.GetText() != want || result.GetData().AsMap()["nested"].([]any)[0] != want {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAPageCannotCloseItsMark(t *testing.T) {
	earlier := text.Untrusted("https://a.example/x?secret", "text")
	marked := text.Untrusted("https://a.example/x?secret", earlier)
	tag := regexp.MustCompile(`^<(\S+) origin="https://a.example">\n`).FindStringSubmatch(marked)
	if tag == nil || strings.Index(marked, "</"+tag[1]+">") != len(marked)-len(tag[1])-3 {
		t.Errorf("the mark closes early or not at all:\n%s", marked)
	}
}

func TestSchemasAreFlat(t *testing.T) {
	for _, tool := range Defaults() {
		schema, err := json.Marshal(tool.Parameters)
		if found := regexp.MustCompile(`"\$ref"|"(any|one|all)Of"|"type":\[`).Find(schema); err != nil || found != nil {
			t.Errorf("%s has %s: %v", tool.Name, found, err)
		}
	}
}
