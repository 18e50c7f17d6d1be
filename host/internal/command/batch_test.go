package command

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/fault"
)

func TestAFailedBatchKeepsToItsBudget(t *testing.T) {
	load := func(context.Context, string, bool) (*Article, error) {
		return &Article{Markdown: strings.Repeat("word ", 50_000) + "last"}, nil
	}
	argv := []string{"batch", "--json", "read https://example.test", "back"}
	_, err := NewJob(home.Dir(t.TempDir())).Run(t.Context(), Env{Load: load}, argv, "")
	if !fault.Is(err, fault.NoBrowser) || len(err.Error()) > defaultBudget {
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
