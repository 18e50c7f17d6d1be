package read

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

// onePagePDF has no cross-reference table, which readers rebuild.
const onePagePDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R
/Resources<</Font<</F <</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 62>> stream
BT /F 12 Tf 20 100 Td (The mooring fee is forty crowns.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF`

func TestAPDFBehindALoginWithNoSuffix(t *testing.T) {
	t.Parallel()
	chrome := rig.Shared(t)
	site := chrome.Site(t, "office.test", rig.Paths{
		"/enter": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "pass", Value: "1"})
			rig.HTML(article("Inside", ""))(w, r)
		},
		"/invoice": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("pass"); err != nil {
				http.NotFound(w, r)
				return
			}
			rig.Reply(200, "application/pdf", onePagePDF)(w, r)
		},
	})
	chrome.Fails(t, "http_status", "404", "read", site+"/invoice")
	chrome.Read(t, site+"/enter")
	chrome.Fails(t, "needs_approval", "office.test", "read", site+"/invoice")
	chrome.Grant(t, "read", "office.test")
	rig.Contains(t, chrome.Read(t, site+"/invoice").Markdown, "[Page 1]", "forty crowns")
	rig.Contains(t, chrome.Read(t, site+"/invoice", "--render").Markdown, "forty crowns")
}

func TestTypesOtherThanHTML(t *testing.T) {
	chrome := rig.Shared(t)
	lateAccent := strings.Repeat("plain words ", 400) + "café"
	for path, c := range map[string][3]string{
		"/notes.md":   {"text/markdown", "# Notes\r\n\r\n*kept* <as> written", "# Notes\n\n*kept* <as> written"},
		"/late.txt":   {"text/plain", lateAccent, lateAccent},
		"/main.ts":    {"video/mp2t", "const fence = \"```\";\n", "````ts\nconst fence = \"```\";\n````"},
		"/source":     {"text/plain", "<html><b>source</b></html>", "<html><b>source</b></html>"},
		"/api":        {"application/problem+json", `{"id": 12345678901234567890}`, "```json\n{\"id\": 12345678901234567890}\n```"},
		"/data":       {"application/xml", "<tides><high/></tides>", "```xml\n<tides><high/></tides>\n```"},
		"/header":     {"text/html; charset=shift_jis", "<p>\x93\xfa\x96\x7b\x8c\xea</p>", "日本語"},
		"/meta":       {"text/html", "<!doctype html><meta charset=windows-1251><p>\xcf\xf0\xe8\xe2\xe5\xf2</p>", "Привет"},
		"/late-meta":  {"text/html; charset=utf-8", "<!--" + strings.Repeat(" ", 5000) + "--><meta charset=windows-1251><p>\xe4\xe0</p>", "да"},
		"/late.json":  {"application/json", `["` + lateAccent + `"]`, "```json\n[\n \"" + lateAccent + "\"\n]\n```"},
		"/sjis.csv":   {"text/csv", "\x96\xbc\x91\x4f,\x8f\x5a\x8f\x8a\r\x8e\x52\x93\x63\x91\xbe\x98\x59,\x93\x8c\x8b\x9e\x93\x73\x8d\x60\x8b\xe6\r", "```csv\n名前,住所\n山田太郎,東京都港区\n```"},
		"/undeclared": {"text/html", "<p>caf\xe9</p>", "café"},
		"/feed": {"application/rss+xml", `<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>Log</title>
			<item><title>Caf` + "\xe9" + `</title><link>https://log.example/1</link><description>&lt;b>Open&lt;/b></description></item></channel></rss>`,
			"## [Café](https://log.example/1)\n\n**Open**"},
	} {
		if got := chrome.Read(t, rig.Loopback(t, rig.Reply(200, c[0], c[1]))+path).Markdown; strings.TrimSpace(got) != c[2] {
			t.Errorf("%s gave %q, want %q", path, got, c[2])
		}
	}
	chrome.Fails(t, "unsupported", "video/mp4", "read", rig.Loopback(t, rig.Reply(200, "video/mp4", "\x00\x00\x00\x18ftypmp42")))
}

func TestAnImageComesBackAsAnImage(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))); err != nil {
		t.Fatal(err)
	}
	page := rig.Shared(t).Read(t, rig.Loopback(t, rig.Reply(200, "application/octet-stream", picture.String())))
	if len(page.Images) != 1 || page.Images[0].MimeType != "image/png" || !bytes.Equal(page.Images[0].Data, picture.Bytes()) {
		t.Errorf("got %+v", page)
	}
}

func manual() string {
	var body strings.Builder
	for i := range 40 {
		fmt.Fprintf(&body, `<h2 id="part-%d">Part %[1]d</h2>%s<p>Keyword%[1]dz closes it.</p><pre><code>start(%[1]d)
stop(%[1]d)</code></pre>`, i, prose(15))
	}
	return article("Manual", body.String())
}

func TestALongPageIsCutAndGoesOnFromOneLoad(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	var loads atomic.Int32
	site := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		loads.Add(1)
		rig.HTML(manual())(w, r)
	}))
	wantLoads := func(want int32, why string) {
		t.Helper()
		if got := loads.Load(); got != want {
			t.Errorf("%d loads, want %d: %s", got, want, why)
		}
	}
	whole := cli.Read(t, site, "--max-chars", "0").Markdown
	page := cli.Read(t, site)
	rig.Contains(t, page.Text, fmt.Sprintf("of %d. Go on with offset=%d", len(whole), page.NextOffset), "- Part 39 (")
	joined := page.Markdown
	for page.NextOffset > 0 {
		if len(page.Markdown) > 20_000 || strings.Count(page.Markdown, "```")%2 != 0 {
			t.Fatalf("a window of %d characters, or an open fence", len(page.Markdown))
		}
		page = cli.Read(t, site, "--offset", fmt.Sprint(page.NextOffset))
		joined += " " + page.Markdown
	}
	if strings.Join(strings.Fields(joined), " ") != strings.Join(strings.Fields(whole), " ") {
		t.Error("the windows do not add up to the page")
	}
	wantLoads(2, "offsets go on from the kept copy")
	found := cli.Read(t, site, "--find", "keyword31z").Markdown
	rig.Contains(t, found, "[Part 31 (offset", "Keyword31z closes it.")
	rig.Lacks(t, found, "Keyword5z")
	rig.Lacks(t, cli.Read(t, site, "--outline").Markdown, "harbour")
	cli.Fails(t, "bad_input", "past the end", "read", site, "--offset", "9999999")
	wantLoads(4, "find and outline load the page again")
	cli.Read(t, site, "--offset", "100", "--session", "another")
	wantLoads(5, "the cache is private to its session")
	cli.Read(t, site)
	wantLoads(6, "a plain read is always fresh")

	if section := cli.Read(t, site+"/#part-33").Markdown; !strings.HasPrefix(section, "## Part 33") {
		t.Errorf("the fragment starts at %.40q", section)
	}
	rig.Contains(t, cli.Read(t, site+"/#appendix").Text, `No section "#appendix"`)
}

func TestOneFailureAmongSeveralPagesCostsALine(t *testing.T) {
	both := make(chan struct{})
	site := rig.Loopback(t, rig.Paths{
		// Each waits for the other, so reading them in turn would never end.
		"/a": func(w http.ResponseWriter, r *http.Request) { both <- struct{}{}; rig.HTML(article("A", ""))(w, r) },
		"/b": func(w http.ResponseWriter, r *http.Request) { <-both; rig.HTML(article("B", ""))(w, r) },
	})
	out := rig.Shared(t).Run(t, "read", site+"/a", site+"/gone", site+"/b", "--json")
	var got []string
	for line := range strings.Lines(out.Stdout) {
		var page rig.Answer
		if err := json.Unmarshal([]byte(line), &page); err != nil {
			t.Fatal(err)
		}
		got = append(got, page.Title+page.Error.Code)
	}
	if fmt.Sprint(got) != "[A http_status B]" || out.Status != 1 {
		t.Errorf("got %v and status %d", got, out.Status)
	}
}

func TestSavedFiles(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	page := article("Café", `<p>See <a href="next">the naïve one</a>.</p>`)
	var utf16 []byte
	for _, r := range "\ufeff" + page {
		utf16 = append(utf16, byte(r), byte(r>>8))
	}
	for name, saved := range map[string]string{
		"page.html": page, "my page #2.HTM": "\ufeff" + page, "wide.html": string(utf16), "no-suffix": page,
		"old.html": strings.NewReplacer("é", "\xe9", "ï", "\xef").Replace(page),
	} {
		if err := os.WriteFile(filepath.Join(cli.Dir, name), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		got := cli.Read(t, name, "--url", "example.com/docs/")
		wantRoute(t, got, "file")
		rig.Contains(t, got.Text, "# Café", "[the naïve one](https://example.com/docs/next)")
	}
	for _, typed := range []string{"./page.html", "~/page.html", "@page.html", "file://" + cli.Dir + "/page.html"} {
		rig.Contains(t, cli.Read(t, typed).Title, "Café")
	}
	cli.Fails(t, "not_found", "no file", "read", "missing.html")
	cli.Fails(t, "bad_input", "folder", "read", cli.Dir)
}
