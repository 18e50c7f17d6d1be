package markdown

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// readBack gives what an independent Markdown parser makes of our output.
func readBack(t *testing.T, text string) *html.Node {
	t.Helper()
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	var page bytes.Buffer
	if err := parser.Convert([]byte(text), &page); err != nil {
		t.Fatal(err)
	}
	doc, err := htmltree.Parse(page.String())
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func ink(n *html.Node) string { return strings.Join(strings.Fields(htmltree.RawText(n)), "") }

// pieces holds no parenthesis after a backslash and no type argument, since TeX and Vec<T> are left as they are written.
var pieces = append(strings.Fields(`<p> </p> <b> </b> <i> </i> <del> </del> <code> </code> <pre> </pre> <h2> </h2> <br> <hr> <ul><li> <li> </ul>
	<ol><li> </ol> <blockquote> </blockquote> <span> </span> </a> a b 1 é 語 * ** _ __ # - + . ! [ ] ( ) : | = ~ ~~ \* \. &gt; &lt;b&gt; &amp; &amp;lt; 1. ---`),
	" ", " ", " ", "\n", "`", "```", `<a href="/x">`, "<table><tr><th>h<th>i<tr><td>j<td>", "</table>")

var cellMarks = regexp.MustCompile(`[-;.\d]`)

func checkTextSurvives(t *testing.T, choices []byte) {
	var page strings.Builder
	for _, choice := range choices {
		page.WriteString(pieces[int(choice)%len(pieces)])
	}
	doc, _ := htmltree.Parse(page.String())
	text := mustConvert(t, page.String())
	got, want := ink(readBack(t, text)), ink(doc)
	if cell := htmltree.Find(doc, func(n *html.Node) bool {
		return htmltree.Tag(n) == "td" && htmltree.FindTag(n, "ul", "ol", "table") != nil
	}); cell != nil {
		// In a cell, bullets and the borders of an inner table become text.
		got, want = cellMarks.ReplaceAllString(got, ""), cellMarks.ReplaceAllString(want, "")
	}
	if got != want {
		t.Errorf("HTML %q\nMarkdown %q\nreads %q\nwant  %q", &page, text, got, want)
	}
}

func TestTextSurvivesARoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		choices := make([]byte, 1+random.IntN(14))
		for i := range choices {
			choices[i] = byte(random.IntN(len(pieces)))
		}
		checkTextSurvives(t, choices)
	}
}

func FuzzTextSurvives(f *testing.F) {
	f.Add([]byte{2, 27, 32, 3, 28})
	f.Fuzz(checkTextSurvives)
}

func FuzzCodeIsVerbatim(f *testing.F) {
	f.Add("a\n\n\n  b ``` <c>  \n~~~\nd")
	f.Fuzz(func(t *testing.T, code string) {
		code = trimBlankLines(cleanCode(strings.ReplaceAll(code, "\u00a0", " ")))
		text := mustConvert(t, "<ul><li><blockquote><pre><code>"+html.EscapeString(code))
		if got := htmltree.RawText(readBack(t, text)); strings.TrimSpace(got) != strings.TrimSpace(code) {
			t.Errorf("code %q\nMarkdown %q\nreads %q", code, text, got)
		}
	})
}

func FuzzAnyPage(f *testing.F) {
	for _, page := range fixtures(f) {
		f.Add(readFile(f, page))
	}
	f.Fuzz(func(t *testing.T, page string) {
		text := mustConvert(t, page)
		if !utf8.ValidString(text) || cleanCode(text) != text {
			t.Errorf("%q has control characters or broken UTF-8", text)
		}
	})
}
