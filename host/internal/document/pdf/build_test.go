package pdf

import (
	"fmt"
	"os"
	"strings"
	"testing"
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

// file is a PDF to be written. Its extra objects are numbered from 10, and its pages from 30 in steps of two.
type file struct {
	pages []string
	// inCatalog, inTrailer and onPage are entries for those dictionaries.
	inCatalog, inTrailer, onPage string
	extra                        []string
}

const fonts = "/Prose<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>" +
	"/Bold<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>/Code<</Type/Font/Subtype/Type1/BaseFont/Courier>>" +
	"/Mapped<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 10 0 R>>" +
	"/Japanese<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0" +
	"/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/Flags 6>>>>]>>"

func stream(content string) string {
	return fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content)
}

func (f file) bytes() []byte {
	objects := make([]string, 29)
	objects[0], objects[2] = "<</Type/Catalog/Pages 2 0 R"+f.inCatalog+">>", "<</Title(Field  notes)/Author(Survey team)>>"
	copy(objects[9:], f.extra)
	var kids string
	for _, content := range f.pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<%s>>>>/Contents %d 0 R%s>>", fonts, len(objects)+2, f.onPage),
			stream(content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(f.pages), kids)

	body, table := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(body))
		if object == "" {
			object = "null"
		}
		body += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(nil, "%s%strailer\n<</Size %d/Root 1 0 R/Info 3 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", body, table, len(objects)+1, f.inTrailer, len(body))
}

func pages(contents ...string) file { return file{pages: contents} }

func show(font string, size, x, y int, text string) string {
	return fmt.Sprintf("BT /%s %d Tf %d %d Td (%s) Tj ET\n", font, size, x, y, text)
}

func prose(x, y int, text string) string { return show("Prose", 10, x, y, text) }

// cells draws a row whose cells are parted by |, at the given places.
func cells(y int, places []int, row string) (content string) {
	for i, text := range strings.Split(row, "|") {
		if text != "" {
			content += prose(places[i], y, text)
		}
	}
	return content
}

// scan is an image of one red pixel, stretched over the page.
const scan = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /RGB /F /AHx ID ff0000> EI Q\n"

func markdownOf(t *testing.T, f file) string {
	t.Helper()
	document, err := reader.Text(t.Context(), f.bytes(), Need{})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(strings.TrimPrefix(document.Markdown, "[Page 1]"))
}
