package sites

import (
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

var (
	fixtures     = os.DirFS(rig.Root("testdata", "sites"))
	firstComment = regexp.MustCompile(`^<!-- (\S+) -->`)
)

func load(t *testing.T, folder fs.FS, name string) string {
	t.Helper()
	content, err := fs.ReadFile(folder, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func glob(t *testing.T, folder fs.FS, pattern string) []string {
	t.Helper()
	names, err := fs.Glob(folder, pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("nothing matches %s (%v)", pattern, err)
	}
	return names
}

// serve answers one URL for the length of a test.
func serve(t *testing.T, address string, handler http.HandlerFunc) *rig.Chrome {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	chrome := rig.Shared(t)
	chrome.Site(t, parsed.Host, rig.Paths{parsed.Path: handler})
	return chrome
}

// serveFixture serves a page at the URL that its first line names, and returns that URL.
func serveFixture(t *testing.T, name string) (*rig.Chrome, string) {
	t.Helper()
	page := load(t, fixtures, name)
	address := firstComment.FindStringSubmatch(page)
	if address == nil {
		t.Fatalf("%s must start with its URL in a comment", name)
	}
	return serve(t, address[1], rig.HTML(page)), address[1]
}

var (
	markTag  = regexp.MustCompile(`</?untrusted-[^>]*>`)
	gapsNote = regexp.MustCompile(`Missing from this result: [^.]*\.`)
)

// TestFixtures compares what each page in testdata/sites gives with the Markdown file of the same name,
// which ends with the note on missing fields if there is one.
func TestFixtures(t *testing.T) {
	for _, file := range glob(t, fixtures, "*.html") {
		name := strings.TrimSuffix(file, ".html")
		t.Run(name, func(t *testing.T) {
			chrome, address := serveFixture(t, file)
			answer := chrome.JSON(t, "read", address, "--max-chars", "0")
			got := "# " + answer.Title + "\n\n" + answer.Markdown + "\n"
			if gaps := gapsNote.FindString(answer.Text); gaps != "" {
				got += "\n" + gaps + "\n"
			}
			if !answer.OK {
				cause, _, _ := strings.Cut(answer.Error.Message, ";")
				got = answer.Error.Code + ": " + markTag.ReplaceAllString(cause, "") + "\n"
			}
			want, _ := fs.ReadFile(fixtures, name+".md") // a missing file differs from every result
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("%s.md differs (-want +got):\n%s\nThe whole result:\n%s", name, diff, got)
			}
		})
	}
}

func TestEverySiteHasAFixture(t *testing.T) {
	for _, file := range glob(t, os.DirFS(rig.Root("extractors")), "sites/*.ts") {
		glob(t, fixtures, strings.TrimSuffix(path.Base(file), ".ts")+"*.html")
	}
}
