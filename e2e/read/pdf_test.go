package read

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

// logbook is a PDF with a bookmark for its page 70. Its pages from 91 on are scans.
func logbook(pages int) string {
	var kids, objects string
	for n := 1; n <= pages; n++ {
		content := fmt.Sprintf("BT /F 10 Tf 20 100 Td (On day %s the tide rose as it always does.) Tj ET", strings.Repeat("i", n%7)+fmt.Sprint(n))
		if n > 90 {
			content = "400 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /RGB /F /AHx ID ff0000> EI"
		}
		kids += fmt.Sprintf("%d 0 R ", 10+2*n)
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents %d 0 R/Resources<</Font<</F 3 0 R>>>>>> endobj\n"+
			"%[2]d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 10+2*n, 11+2*n, len(content), content)
	}
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/Outlines<</First 4 0 R>>>> endobj
2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj
3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
4 0 obj <</Title(Autumn)/Dest[150 0 R/Fit]>> endobj
%strailer <</Root 1 0 R>>
%%%%EOF`, kids, pages, objects)
}

func TestALongPDFWithScannedPages(t *testing.T) {
	t.Parallel()
	chrome := rig.Shared(t)
	var loads atomic.Int32
	url := chrome.Site(t, "logbook.test", rig.Paths{"/log.pdf": func(w http.ResponseWriter, r *http.Request) {
		loads.Add(1)
		rig.Reply(200, "application/pdf", logbook(96))(w, r)
	}}) + "/log.pdf"
	type result struct {
		Text, Markdown         string
		TotalChars, NextOffset int
		TotalIsEstimate        bool
		Images                 []struct{ MimeType string }
	}
	read := func(args ...string) (r result) {
		t.Helper()
		if err := json.Unmarshal([]byte(chrome.OK(t, append([]string{"read", "--json"}, args...)...)), &r); err != nil {
			t.Fatal(err)
		}
		return r
	}

	first := read(url, "--max-chars", "400")
	rig.Contains(t, first.Text, "96 pages; its size is estimated", "- Autumn (#page=70)")
	before := loads.Load()
	rest := read(url, "--offset", fmt.Sprint(first.NextOffset), "--max-chars", "0")
	if !first.TotalIsEstimate || rest.TotalIsEstimate || loads.Load() != before {
		t.Errorf("estimates: %v, then %v; %d more loads", first.TotalIsEstimate, rest.TotalIsEstimate, loads.Load()-before)
	}
	whole := read(url, "--max-chars", "0")
	if first.Markdown+rest.Markdown != whole.Markdown || rest.TotalChars != whole.TotalChars {
		t.Errorf("the parts are not the whole:\n%s%s", first.Markdown, rest.Markdown)
	}
	rig.Contains(t, whole.Text, "page 91, 92, 93, 94.", "2 more pages", "#page=95")
	rig.Contains(t, read(url, "--find", "lighthouse").Text, "Nothing in", "6 of the 96 pages are pictures")
	rig.Contains(t, chrome.OK(t, "read", url, "--site", "--find", "lighthouse"), "1 page was read only in part")
	rig.Contains(t, read(url+"#autumn", "--max-chars", "100").Markdown, "# Autumn", "day 70 ")

	one := read(url+"#page=30&zoom=80", "--max-chars", "100")
	if !strings.HasPrefix(one.Markdown, "[Page 30]") || len(one.Images) != 1 || len(whole.Images) != 4 || len(first.Images) != 0 {
		t.Errorf("got %d, %d and %d pictures, and %q", len(one.Images), len(whole.Images), len(first.Images), one.Markdown)
	}
	chrome.Fails(t, "bad_input", "pages 1 to 96", "read", url+"#page=97")

	printed := chrome.With("TMPDIR="+t.TempDir()).OK(t, "read", url+"#page=96")
	saved, err := os.ReadFile(strings.TrimPrefix(regexp.MustCompile("Picture saved: .*").FindString(printed), "Picture saved: "))
	if err != nil || http.DetectContentType(saved) != "image/jpeg" {
		t.Errorf("%v; the command printed %s", err, printed)
	}
	for _, args := range [][]string{{"browser", "read", url + "#page=96"}, {"call", "visit_page", `{"url": "` + url + `#page=96"}`}} {
		rig.Contains(t, chrome.With("TMPDIR="+t.TempDir()).OK(t, args...), "Attached as pictures", "Picture saved: ")
	}
}
