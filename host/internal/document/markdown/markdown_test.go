package markdown

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var testBase = &url.URL{Scheme: "https", Host: "example.com", Path: "/docs/guide/page"}

func mustConvert(t testing.TB, fragment string) string {
	t.Helper()
	text, err := FromFragment(fragment, testBase)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func fixtures(t testing.TB) []string {
	t.Helper()
	pages, _ := filepath.Glob("testdata/*.html")
	goldens, _ := filepath.Glob("testdata/*.md")
	if len(pages) == 0 || len(pages) != len(goldens) {
		t.Fatalf("%d fixtures and %d golden files", len(pages), len(goldens))
	}
	return pages
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestGoldenFiles(t *testing.T) {
	for _, page := range fixtures(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			want := readFile(t, strings.TrimSuffix(page, ".html")+".md")
			if diff := cmp.Diff(want, mustConvert(t, readFile(t, page))+"\n"); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestLinksStayRelativeWithoutABase(t *testing.T) {
	if got, _ := FromFragment(`<a href="../x">y</a>`, nil); got != "[y](../x)" {
		t.Errorf("got %q", got)
	}
}

func TestDeepNestingKeepsTheTextAndStaysSmall(t *testing.T) {
	for _, opening := range []string{
		"<div>", "<span>", "<blockquote>", "<ul><li>", "<table><tr><td>", "<b><i>", "<dl><dd>", "<li><dd>", "<sup>", "<pre>", "<x-y/>", "<math><msqrt>",
	} {
		for _, depth := range []int{120, 5000} {
			page := "<p>first</p>" + strings.Repeat(opening+"word ", depth) + "last"
			got := mustConvert(t, page)
			if !strings.HasPrefix(got, "first") || !strings.Contains(got, "last") || strings.Count(got, "word") != depth {
				t.Errorf("%d × %s: %d words of %d in %.60q", depth, opening, strings.Count(got, "word"), depth, got)
			}
			if len(got) > 4*len(page) {
				t.Errorf("%d × %s: %d bytes became %d", depth, opening, len(page), len(got))
			}
		}
	}
}

func TestHugeSpansDoNotMultiplyATable(t *testing.T) {
	page := "<table><tr><th>a<th>b<tr>" + strings.Repeat("<td colspan=1000 rowspan=1000>"+strings.Repeat("x", 500), 200) +
		strings.Repeat("<tr><td>row", 1000)
	got := mustConvert(t, page)
	if len(got) > 40*len(page) || strings.Count(got, "row") != 1000 {
		t.Errorf("%d bytes became %d, with %d rows", len(page), len(got), strings.Count(got, "row"))
	}
}
