package passage

import (
	"slices"
	"strings"
	"testing"
)

const manual = `# Manual

The client is the way to the [server](https://example.com/timeouts).

## Retries

The client waits, then tries the request again. Set max\_retry\_count to limit this.

### Timeouts

A request is abandoned after the deadline. See parseDuration and the ?? operator.

## Café

The connection pool keeps the sockets open.

## Pools

A pool of the workers shares the one connection.

## 設定

東京都の天気を表示します。

## 其他

京都的数据库连接池。

## Licence
`

func TestFind(t *testing.T) {
	for query, want := range map[string]string{
		"the deadline":      "Manual > Retries > Timeouts",
		"timeout":           "Manual > Retries > Timeouts",
		"max_retry_count":   "Manual > Retries",
		"maxRetryCount":     "Manual > Retries",
		"duration":          "Manual > Retries > Timeouts",
		"??":                "Manual > Retries > Timeouts",
		"abandoning":        "Manual > Retries > Timeouts",
		"CAFE":              "Manual > Café",
		`"connection pool"`: "Manual > Café",
		"東京の天気":             "Manual > 設定",
		"连接池":               "Manual > 其他",
		"licence":           "Manual > Licence",
	} {
		found := Find(manual, query, 0)
		if len(found) == 0 || strings.Join(found[0].Path, " > ") != want {
			t.Errorf("%s: got %+v, want %s first", query, found, want)
		}
		for _, p := range found {
			if !strings.HasPrefix(string([]rune(manual)[p.Offset:]), p.Text) {
				t.Errorf("%s: %q is not at offset %d", query, p.Text, p.Offset)
			}
		}
	}
}

func TestFindLeavesOutWhatDoesNotMatch(t *testing.T) {
	for query, want := range map[string]int{"zebra": 0, "": 0, " ": 0, "example": 0, "the deadline": 1} {
		if found := Find(manual, query, 0); len(found) != want {
			t.Errorf("%q: got %+v, want %d passages", query, found, want)
		}
	}
}

func TestFindReachesIntoALongFence(t *testing.T) {
	md := "# Code\n\n```c\n" + strings.Repeat("filler();\n", 500) + "needle();\n" + strings.Repeat("filler();\n", 500) + "```\n"
	found := Find(md, "needle", 200)
	if len(found) != 1 {
		t.Fatalf("got %+v", found)
	}
	lines := strings.Split(found[0].Text, "\n")
	if lines[0] != "```c" || lines[len(lines)-1] != "```" || !slices.Contains(lines, "needle();") {
		t.Errorf("got %q", found[0].Text)
	}
}
