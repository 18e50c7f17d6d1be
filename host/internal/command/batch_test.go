package command

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// onePage gives the same page for every URL.
type onePage struct {
	Pages
	markdown string
}

func (p onePage) ReadURL(context.Context, string, Reading) (*Article, error) {
	return &Article{Markdown: p.markdown, Shown: p.markdown, Text: p.markdown}, nil
}

func TestAFailedBatchKeepsToItsBudget(t *testing.T) {
	pages := onePage{markdown: strings.Repeat("word ", 50_000) + "last"}
	words := []string{"batch", "--json", "read https://example.test", "back"}
	err := runLine(t, NewJob(home.Dir(t.TempDir())), Env{Pages: pages}, words...)
	if !fault.Is(err, fault.NoBrowser) || len(err.Error()) > budget.Command {
		t.Fatalf("got %.300v", err)
	}
	var got struct {
		Success     bool
		Error, Code string
		Data        struct{ Path string }
	}
	if json.Unmarshal([]byte(err.Error()), &got) != nil || got.Success || got.Code != "no_browser" || !strings.Contains(got.Error, "back (command 2)") {
		t.Errorf("got %v", err)
	}
	if whole, err := os.ReadFile(got.Data.Path); err != nil || !json.Valid(whole) || !strings.Contains(string(whole), "word last") {
		t.Errorf("the spill file holds %.300s, %v", whole, err)
	}
}

func TestABatchEchoesNoEnteredText(t *testing.T) {
	for line, want := range map[string]string{
		"fill #pw s3cret": "fill #pw [hidden]", "type #pw s3 cret": "type #pw [hidden]", "form Pw=s3cret": "form [hidden]",
		"keyboard type s3cret": "keyboard type [hidden]", "keyboard insertText s3cret": "keyboard inserttext [hidden]",
		"dialog accept s3cret": "dialog accept [hidden]", "set headers {}": "set headers [hidden]",
		"set auth me s3cret": "set credentials [hidden]", "cookies set a s3cret": "cookies set a [hidden]",
		"storage local set a s3cret": "storage local set a [hidden]", "storage session set a s3cret": "storage session set a [hidden]",
		"find nth 2 input fill s3cret": "find nth 2 input fill [hidden]",
		"find text Go click":           "find text Go click", "dialog accept": "dialog accept", "click Go": "click Go",
	} {
		step, err := Split(strings.Fields(line))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(step.echo(), " "); got != want {
			t.Errorf("%s is echoed as %s", line, got)
		}
	}
}

func TestReportsInARowShareAMark(t *testing.T) {
	mark := func(url, lines string) string { return "<" + text.Origin(url) + ">" + lines + "</>" }
	told := transcript{mark: mark}
	for _, each := range []report{{"https://a.test/1", "one"}, {"https://a.test/2", "two"}, {"https://b.test/", "three"}} {
		told.add(mark(each.source, each.lines), &each)
	}
	told.add("✗ click", nil)
	told.add(mark("https://b.test/", "four"), &report{"https://b.test/", "four"})
	want := []string{"<https://a.test>one\n\ntwo</>", "<https://b.test>three</>", "✗ click", "<https://b.test>four</>"}
	if !slices.Equal(told.texts, want) {
		t.Errorf("got %q", told.texts)
	}
}
