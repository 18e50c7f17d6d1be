package pdf

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klippa-app/go-pdfium"

	"tabwire/host/internal/fault"
)

// reader is shared, so that PDFium is compiled once.
var reader *Reader

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "tabwire-pdf")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	reader = NewReader(cache)
	m.Run()
}

// build writes a PDF with one content stream for each page.
func build(trailer string, pages ...string) []byte {
	const fonts = "/Prose<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>" +
		"/Code<</Type/Font/Subtype/Type1/BaseFont/Courier>>"
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Title(Field  notes)/Author(Survey team)>>"}
	var kids string
	for _, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<%s>>>>/Contents %d 0 R>>", fonts, len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)

	file, table := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(nil, "%s%strailer\n<</Size %d/Root 1 0 R/Info 3 0 R%s>>\nstartxref\n%d\n%%%%EOF\n",
		file, table, len(objects)+1, trailer, len(file))
}

func show(font string, size, x, y int, text string) string {
	return fmt.Sprintf("BT /%s %d Tf %d %d Td (%s) Tj ET\n", font, size, x, y, text)
}

func TestText(t *testing.T) {
	page := func(number int, body string) string {
		return show("Prose", 10, 72, 760, "Annual survey") + body + show("Prose", 10, 72, 30, fmt.Sprintf("Sheet %d", number))
	}
	got, err := reader.Text(t.Context(), build("",
		page(7, show("Prose", 18, 72, 700, "Method")+
			show("Prose", 10, 72, 670, `The caf\351 kept records of every obser-`)+
			show("Prose", 10, 72, 658, "vation that was made,")+
			show("Prose", 10, 72, 646, "# of birds included.")+
			show("Prose", 10, 72, 620, "A second paragraph.")),
		page(8, show("Code", 10, 72, 700, "if seen:")+show("Code", 10, 96, 688, "count += 1")),
		page(9, show("Prose", 10, 72, 700, "The end.")),
		"0 0 100 100 re f",
	))
	if err != nil {
		t.Fatal(err)
	}
	want := &Document{Title: "Field notes", Author: "Survey team", Pages: 4, Markdown: strings.Join([]string{
		"[Page 1]", "Annual survey", "# Method",
		"The café kept records of every observation that was made,\n\\# of birds included.", "A second paragraph.", "Sheet 7",
		"[Page 2]", "```\nif seen:\n    count += 1\n```",
		"[Page 3]", "The end.",
		"[Page 4]", "(No text on this page. It may be blank or scanned.)\n",
	}, "\n\n")}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTextSaysWhyItCannotRead(t *testing.T) {
	key := strings.Repeat("ab", 32)
	encryption := fmt.Sprintf("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%[1]s>>>", key)
	text := show("Prose", 10, 72, 700, "Secret")
	for _, test := range []struct {
		says string
		code fault.Code
		data []byte
	}{
		{"scanned", fault.Unsupported, build("", "0 0 100 100 re f")},
		{"password", fault.Unsupported, build(encryption, text)},
		{"damaged", fault.BadInput, build("", text)[:40]},
		{"empty", fault.BadInput, nil},
		{"100 MB", fault.TooLarge, make([]byte, MaxBytes+1)},
	} {
		if _, err := reader.Text(t.Context(), test.data); !fault.Is(err, test.code) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("got %v, want %s saying %q", err, test.code, test.says)
		}
	}
}

func TestCancellingStopsTheEngineAndSparesTheNextDocument(t *testing.T) {
	data := build("", show("Prose", 10, 72, 700, "Hello"))
	ctx, cancel := context.WithCancel(t.Context())
	interrupted := make(chan error, 1)
	_, err := reader.withEngine(ctx, func(engine pdfium.Pdfium) (*Document, error) {
		cancel()
		_, err := read(engine, data)
		interrupted <- err
		return nil, err
	})
	if !fault.Is(err, fault.Cancelled) || <-interrupted == nil {
		t.Errorf("got %v, want the job interrupted", err)
	}
	if document, err := reader.Text(t.Context(), data); err != nil || !strings.Contains(document.Markdown, "Hello") {
		t.Errorf("the next document gave %v, %v", document, err)
	}
}
