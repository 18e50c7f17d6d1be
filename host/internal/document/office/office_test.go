package office

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/archive/archivetest"
	"tabwire/host/internal/fault"
)

// rels takes "kind target" pairs. A target is also its own id.
func rels(pairs ...string) string {
	out := "<Relationships>"
	for _, pair := range pairs {
		kind, target, _ := strings.Cut(pair, " ")
		mode := map[string]string{"hyperlink": "External"}[kind]
		out += fmt.Sprintf(`<Relationship Id="%s" Type="x/%s" Target="%[1]s" TargetMode="%[3]s"/>`, target, kind, mode)
	}
	return out + "</Relationships>"
}

func read(t *testing.T, main string, parts map[string]string) (*document.Text, error) {
	parts["_rels/.rels"] = rels("officeDocument " + main)
	return Read(archivetest.Open(t, parts))
}

func want(t *testing.T, main string, parts map[string]string, markdown string, notes ...string) {
	t.Helper()
	got, err := read(t, main, parts)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.TrimSpace(markdown), got.Markdown) + cmp.Diff(notes, got.Notes); diff != "" {
		t.Error(diff)
	}
}

func run(words string) string { return "<r><t>" + words + "</t></r>" }

func para(properties, content string) string {
	return "<p><pPr>" + properties + "</pPr>" + content + "</p>"
}

func TestWord(t *testing.T) {
	item := func(level int, words string) string {
		return para(fmt.Sprintf(`<numPr><ilvl val="%d"/><numId val="1"/></numPr>`, level), run(words))
	}
	tc := func(properties, words string) string {
		return "<tc><tcPr>" + properties + "</tcPr>" + para("", run(words)) + "</tc>"
	}
	box := "<pict><txbxContent>" + para("", run("In a box")) + "</txbxContent></pict>"
	want(t, "word/document.xml", map[string]string{
		"word/_rels/document.xml.rels": rels("styles s.xml", "numbering n.xml", "footnotes f.xml", "comments c.xml", "hyperlink https://a.test/"),
		"word/s.xml":                   `<styles><style styleId="A"><pPr><outlineLvl val="1"/></pPr></style><style styleId="B"><basedOn val="A"/></style></styles>`,
		"word/n.xml": `<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="3"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><start val="1"/><numFmt val="lowerRoman"/><lvlText val="%1(%2)"/></lvl></abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>`,
		"word/f.xml": `<footnotes><footnote id="7">` + para("", run("At low water.")) + `</footnote></footnotes>`,
		"word/c.xml": `<comments><comment id="1" author="Ada">` + para("", run("Sure?")) + `</comment></comments>`,
		"word/document.xml": "<document><body>" + para(`<pStyle val="B"/>`, run("Fees")) +
			para("", run("Pay ")+`<del><r><delText>ten</delText></r></del><commentRangeStart id="1"/><ins>`+run("twelve")+`</ins><commentRangeEnd id="1"/>
				<r><commentReference id="1"/></r>`+run(" *now* ")+`<hyperlink r:id="https://a.test/">`+run("he")+run("re")+`</hyperlink><r><footnoteReference id="7"/></r>`) +
			item(0, "Moor") + item(1, "Bow") + item(1, "Stern") + item(0, "Leave") +
			para("", "<r><AlternateContent><Choice>"+box+"</Choice><Fallback>"+box+`</Fallback></AlternateContent><drawing><docPr descr="A quay"/><pic/></drawing></r>`) +
			"<tbl><tr>" + tc("", "Pier") + tc("", "In") + tc("", "Out") + "</tr><tr>" + tc(`<vMerge val="restart"/>`, "North") + tc("", "") + tc("", "4") +
			"</tr><tr>" + tc("<vMerge/>", "") + tc(`<gridSpan val="2"/>`, "shut") + "</tr></tbl></body></document>",
	}, `
## Fees

Pay twelve \*now\* [here](https://a.test/)[^1]

> Comment by Ada on “twelve”:
>
> Sure?

3. Moor
   - 3(i) Bow
   - 3(ii) Stern
4. Leave

(Picture: A quay)

In a box

| Pier | In | Out |
| --- | --- | --- |
| North |  | 4 |
| North | shut |  |

[^1]: At low water.`, trackedNote)
}

func workbookWith(sheet string) map[string]string {
	return map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Dues" r:id="b.xml"/><sheet name="Old" state="hidden" r:id="a.xml"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": rels("worksheet a.xml", "worksheet b.xml", "styles s.xml", "sharedStrings t.xml"),
		"xl/s.xml":                   `<styleSheet><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>`,
		"xl/t.xml":                   `<sst><si><r><t>Harbour </t></r><r><t>dues</t></r><rPh><t>reading</t></rPh></si></sst>`,
		"xl/a.xml":                   "<worksheet/>",
		"xl/b.xml":                   "<worksheet>" + sheet + "</worksheet>",
	}
}

func TestExcel(t *testing.T) {
	text := func(at, words string) string {
		return `<c r="` + at + `" t="inlineStr"><is><t>` + words + "</t></is></c>"
	}
	want(t, "xl/workbook.xml", workbookWith(`<cols><col min="4" max="4" hidden="1"/></cols><sheetData>
		<row r="1"><c t="s"><v>0</v></c></row>
		<row r="3">`+text("A3", "Ship")+text("B3", "Paid")+text("D3", "Cost")+`</row>
		<row>`+text("B4", "On")+text("C4", "Share")+`</row>
		<row>`+text("A5", "Tern | *II*\nof Hull")+`<c s="1"><v>45352</v></c><c r="D5"><f>1+1</f><v>2</v></c></row>
		<row hidden="1"><c r="C6" s="2"><v>0.25</v></c><c><f>SUM(D5)</f></c></row>
		<row r="9">`+text("A9", "Open")+text("B9", "Rate")+`</row><row><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c></row>
		</sheetData><mergeCells><mergeCell ref="A3:A4"/><mergeCell ref="B3:C3"/><mergeCell ref="A5:A6"/></mergeCells>`), `
## Sheet: Dues

(Cells A1:D10)

Harbour dues

| Ship | Paid / On | Paid / Share | Cost (hidden column) |
| --- | --- | --- | --- |
| Tern \| \*II\*<br>of Hull | 2024-03-01 |  | 2 |
| (hidden row) Tern \| \*II\*<br>of Hull |  | 25% | =SUM(D5) |

| Open | Rate |
| --- | --- |
| TRUE | #N/A |

## Sheet: Old (hidden)

(Empty)`, formulaNote)
}

func TestSlidesComeInTheOrderOfTheShow(t *testing.T) {
	shape := func(role, paragraphs string) string {
		return `<sp><nvSpPr><nvPr><ph type="` + role + `"/></nvPr></nvSpPr><txBody>` + paragraphs + "</txBody></sp>"
	}
	want(t, "ppt/presentation.xml", map[string]string{
		"ppt/presentation.xml":            `<presentation><sldIdLst><sldId id="1" r:id="2.xml"/><sldId id="2" r:id="1.xml"/></sldIdLst></presentation>`,
		"ppt/_rels/presentation.xml.rels": rels("slide 1.xml", "slide 2.xml"),
		"ppt/_rels/2.xml.rels":            rels("notesSlide n.xml", "chart c.xml"),
		"ppt/n.xml":                       "<notes>" + shape("sldNum", para("", run("1"))) + shape("body", para("", run("Pause."))) + "</notes>",
		"ppt/c.xml":                       `<chartSpace><chart><ser><tx><v>Ships</v></tx><cat><pt><v>May</v></pt></cat><val><pt><v>9</v></pt></val></ser></chart></chartSpace>`,
		"ppt/1.xml":                       `<sld show="0"><cSld><spTree><pic/><oleObj/></spTree></cSld></sld>`,
		"ppt/2.xml": "<sld><cSld><spTree>" + shape("obj", para("", run("Dredge"))+`<p><pPr lvl="1"/>`+run("In May")+"</p>") +
			shape("title", para("", run("Plan"))) + `<chart r:id="c.xml"/></spTree></cSld></sld>`,
	}, `
## Slide 1: Plan

- Dredge
  - In May

(Chart)

|  | Ships |
| --- | --- |
| May | 9 |

**Speaker notes:**

Pause.

## Slide 2 (hidden)

(Picture)

(Embedded object, left out)`, `Some content could not be read, and is marked "left out" where it stands.`)
}

func TestDamageAndLimitsAreNamed(t *testing.T) {
	long := `<c t="inlineStr"><is><t>` + strings.Repeat("a", 1<<20) + "</t></is></c>"
	for words, sheet := range map[string]string{
		"tags do not match":   "<sheetData>",
		"text of a cell":      `<sheetData><row><c t="s"><v>9</v></c></row></sheetData>`,
		"2,000,000 cells":     strings.Repeat("<c></c>", maxCells+1),
		"200 deep":            strings.Repeat("<a>", 300),
		"8 MB in one XML tag": strings.Repeat(" ", 9<<20),
		"32 MB of text":       "<sheetData><row>" + long + "</row>" + strings.Repeat("<row><c><v>1</v></c></row>", 40) + `</sheetData><mergeCells><mergeCell ref="A1:A41"/></mergeCells>`,
	} {
		_, err := read(t, "xl/workbook.xml", workbookWith(sheet))
		if !fault.Is(err, fault.BadInput) && !fault.Is(err, fault.TooLarge) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestALongDocumentKeepsEachParagraphAndNoteOnce(t *testing.T) {
	cite := func(id string) string { return para("", run("See")+`<r><footnoteReference id="`+id+`"/></r>`) }
	got, err := read(t, "word/document.xml", map[string]string{
		"word/_rels/document.xml.rels": rels("footnotes f.xml"),
		"word/f.xml":                   `<footnotes><footnote id="a">` + para("", run("Early")) + `</footnote><footnote id="b">` + para("", run("Late")) + "</footnote></footnotes>",
		"word/document.xml":            "<document><body>" + cite("a") + strings.Repeat(para("", run("Tide")), batchNodes) + cite("b") + "</body></document>",
	})
	if err != nil {
		t.Fatal(err)
	}
	for words, count := range map[string]int{"Tide\n\n": batchNodes, "See[^1]": 1, "See[^2]": 1, "[^1]: Early": 1, "[^2]: Late": 1} {
		if found := strings.Count(got.Markdown, words); found != count {
			t.Errorf("%q is there %d times, want %d", words, found, count)
		}
	}
}
