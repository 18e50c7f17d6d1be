package passage

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestSplit(t *testing.T) {
	tests := []struct {
		name, md string
		budget   int
		want     []string
	}{
		{"empty", "", 10, nil},
		{"no limit", "a\n\nb\n", 0, []string{"a\n\nb\n"}},
		{"exact fit counts characters", "日本語\n\n語", 6, []string{"日本語\n\n語"}},
		{"between blocks", "one two\n\nthree\nfour\n", 16, []string{"one two\n\n", "three\nfour\n"}},
		{"a heading keeps its text", "first part\n\n# H\n\nsecond\n", 20, []string{"first part\n\n", "# H\n\nsecond\n"}},
		{"a run of headings fills its windows", "# a\n# b\n# c\n# d\n", 12, []string{"# a\n# b\n# c\n", "# d\n"}},
		{"a fence that fits stays whole", "intro\n\n```\na\n\nb\n```\n", 15, []string{"intro\n\n", "```\na\n\nb\n```\n"}},
		{"a long line breaks at a word", "alpha beta gamma delta", 13, []string{"alpha beta ", "gamma delta"}},
		{
			"a long fence is closed and reopened", "```go\nline one\nline two\nline three\n```\n", 30,
			[]string{"```go\nline one\nline two\n```\n", "```go\nline three\n```\n"},
		},
		{
			"a quoted fence", "> ~~~\n> line one\n> line two\n> line three\n> ~~~\n", 36,
			[]string{"> ~~~\n> line one\n> line two\n> ~~~\n", "> ~~~\n> line three\n> ~~~\n"},
		},
		{
			"a long table repeats its header", "|a|\n|-|\n|one|\n|two|\n|three|\n", 21,
			[]string{"|a|\n|-|\n|one|\n|two|\n", "|a|\n|-|\n|three|\n"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, Split(test.md, test.budget)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCutFromAnyOffset(t *testing.T) {
	const md = "é\n\n```\nx\n```\nend"
	for offset, want := range map[int]Window{
		-1: {md, 0, 16, 16},
		7:  {"```\nx\n```\nend", 7, 16, 16},
		99: {"", 16, 16, 16},
	} {
		if got := Cut(md, offset, 0); got != want {
			t.Errorf("offset %d: got %+v, want %+v", offset, got, want)
		}
	}
}

func TestOutline(t *testing.T) {
	const md = "---\ntitle: x\n---\n# Café ##\n\n````sh\n# comment\n```\n# too\n````\n#hashtag\n\n## [snake\\_case](/a_(b)) in C#\r\n\n" +
		"Underlined\n---\n- item\n---\n\n- ```\n  # code\n### Last"
	at := func(text string) int {
		before, _, _ := strings.Cut(md, text)
		return utf8.RuneCountInString(before)
	}
	want := []Heading{
		{1, "Café", at("# Café")},
		{2, "snake_case in C#", at("## [")},
		{2, "Underlined", at("Underlined")},
		{3, "Last", at("### Last")},
	}
	if diff := cmp.Diff(want, Outline(md)); diff != "" {
		t.Error(diff)
	}
}

func TestWindowsOfRandomDocumentsKeepFencesBalanced(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		md, budget := randomDocument(random), 50+random.IntN(400)
		for _, text := range checkWindows(t, md, budget) {
			if strings.Count("\n"+text, "\n```")%2 != 0 {
				t.Fatalf("budget %d left a fence open in %q\nof %q", budget, text, md)
			}
		}
	}
}

func FuzzWindows(f *testing.F) {
	f.Add("# a\n\n```go\nx\ny\n```\n\n|a|\n|-|\n|b|\n", uint8(20))
	f.Add("> - ~~~\n>   日本\xff\r\n\n\n===", uint8(3))
	f.Fuzz(func(t *testing.T, md string, size uint8) {
		budget := int(size) + 1
		checkWindows(t, md, budget)
		used := 0
		for _, found := range Find(md, md[:len(md)/2], budget) {
			used += utf8.RuneCountInString(found.Text)
		}
		if used > budget {
			t.Errorf("found %d characters with a budget of %d", used, budget)
		}
	})
}

// checkWindows follows End through md, requiring that each window fits, moves on, and holds its part verbatim.
func checkWindows(t *testing.T, md string, budget int) []string {
	t.Helper()
	var texts []string
	characters := strings.Split(md, "")
	for offset := 0; offset < len(characters); {
		window := Cut(md, offset, budget)
		if window.Start != offset || window.End <= offset || window.Total != len(characters) ||
			utf8.RuneCountInString(window.Text) > budget ||
			!strings.Contains(window.Text, strings.Join(characters[offset:window.End], "")) {
			t.Fatalf("Cut(%q, %d, %d) = %#v", md, offset, budget, window)
		}
		texts, offset = append(texts, window.Text), window.End
	}
	if diff := cmp.Diff(texts, Split(md, budget)); diff != "" {
		t.Fatalf("Split and Cut disagree: %s", diff)
	}
	return texts
}

func randomDocument(random *rand.Rand) string {
	repeat := func(text string, most int) string { return strings.Repeat(text, 1+random.IntN(most)) }
	var md strings.Builder
	for range random.IntN(20) {
		blocks := []string{
			repeat("#", 6) + " Title\n",
			repeat("Some wörds. ", 60) + "\n",
			repeat("漢字", 200) + "\n",
			repeat("- item\n", 30),
			"| a | b |\n|---|---|\n" + repeat("| 1 | 2 |\n", 30),
			fmt.Sprintf("```py\n%s```\n", repeat("# "+repeat("x", 120)+repeat("\n", 2), 10)),
		}
		md.WriteString(blocks[random.IntN(len(blocks))] + repeat("\n", 2))
	}
	return md.String()
}
