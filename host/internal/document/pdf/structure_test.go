package pdf

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	leftColumn  = []string{"The office keeps a record of every", "vessel that enters the basin, and it", "is checked at the end of each day."}
	rightColumn = []string{"Visitors are asked to read this first,", "because the channel is narrow and", "the staff cannot always be reached."}
	bothColumns = strings.Join(leftColumn, " ") + "\n\n" + strings.Join(rightColumn, " ")
)

func columns(byRow bool, drop int) string {
	var left, right, rows string
	for i := range leftColumn {
		a, b := prose(72, 700-12*i, leftColumn[i]), prose(260, 700-drop-12*i, rightColumn[i])
		left, right, rows = left+a, right+b, rows+a+b
	}
	if byRow {
		return rows
	}
	return right + left
}

func TestStructure(t *testing.T) {
	places := []int{72, 140, 300, 380}
	statement := cells(700, places, "Date|Item|In|Out") + cells(686, places, "1 May|Rent||400.00") + cells(672, places, "2 May|Refund|35.00|")
	const statementTable = "| Date | Item | In | Out |\n| --- | --- | --- | --- |\n| 1 May | Rent |  | 400.00 |\n| 2 May | Refund | 35.00 |  |"
	const sentence = "The harbour was quiet for the whole of that season."
	for name, test := range map[string]struct {
		file file
		want string
	}{
		"columns drawn row by row":         {pages(columns(true, 0)), bothColumns},
		"columns drawn right one first":    {pages(columns(false, 0)), bothColumns},
		"columns whose lines are uneven":   {pages(columns(true, 6)), bothColumns},
		"a table with no rules":            {pages(statement), statementTable},
		"a table on a page that is turned": {pages("0 1 -1 0 792 0 cm\n" + statement), statementTable},
		"a table that goes on overleaf with one column empty": {
			pages(statement, cells(700, places, "3 May|Diesel||61.20")+cells(686, places, "4 May|Paint||9.00")),
			statementTable + "\n\n[Page 2]\n\n| Date | Item | In | Out |\n| --- | --- | --- | --- |\n| 3 May | Diesel |  | 61.20 |\n| 4 May | Paint |  | 9.00 |",
		},
		"headings set left over figures set right": {
			pages(cells(700, []int{72, 200, 300}, "Item|In|Out") + cells(686, []int{72, 250, 350}, "Rent||4.00") + cells(672, []int{72, 250, 350}, "Gift|3.00|") +
				cells(658, []int{72, 250, 350}, "Fuel||6.00")),
			"| Item | In | Out |\n| --- | --- | --- |\n| Rent |  | 4.00 |\n| Gift | 3.00 |  |\n| Fuel |  | 6.00 |",
		},
		"a ruled table with a cell of two lines": {
			pages("68 660 300 54 re 68 696 m 368 696 l 136 660 m 136 714 l S\n" + cells(700, places, "Berth|Note") +
				prose(72, 684, "A|B") + prose(140, 684, "Closed.") + prose(140, 672, "Ask first.")),
			"| Berth | Note |\n| --- | --- |\n| A\\|B | Closed. |\n|  | Ask first. |",
		},
		"a list is no table": {
			pages(prose(72, 700, `\225`) + prose(90, 700, "Rope") + prose(72, 688, `\225`) + prose(90, 688, "Chain") + prose(72, 676, `\225`) + prose(90, 676, "Tar")),
			"- Rope\n- Chain\n- Tar",
		},
		"numbered lines are no table": {
			pages(show("Prose", 6, 50, 700, "8") + prose(72, 700, leftColumn[0]) + show("Prose", 6, 50, 688, "9") + prose(72, 688, leftColumn[1]) +
				show("Prose", 6, 50, 676, "10") + prose(72, 676, leftColumn[2]) + show("Prose", 6, 50, 664, "11") + prose(72, 664, "Always.")),
			strings.Join(leftColumn, " ") + " Always.",
		},
		"a dropped capital": {
			pages(show("Prose", 36, 46, 676, "T") + prose(70, 700, leftColumn[0][1:]) + prose(70, 688, leftColumn[1]) + prose(70, 676, leftColumn[2])),
			"The office keeps a record of every vessel that enters the basin, and it is checked at the end of each day.",
		},
		"a power":                       {pages(prose(72, 700, "Up to 10") + show("Prose", 7, 110, 704, "3") + prose(118, 700, "litres")), "Up to 10³ litres"},
		"an accent drawn apart":         {pages(prose(72, 700, "cafe") + prose(86, 700, `\264`)), "café"},
		"an underscore drawn as a rule": {pages(prose(72, 700, "tm") + "83.7 700 3 0.4 re f\n" + prose(87, 700, "hour")), "tm_hour"},
		"a fraction is named, not made a table": {
			pages(prose(120, 707, "a") + prose(160, 707, "c") + prose(72, 700, "x =") + prose(140, 700, "+") + prose(120, 693, "b") + prose(160, 693, "d")),
			"a c\nx = +\nb d\n\n(This page has formulas, whose shape is lost here; #page=1 shows them.)",
		},
		"bold headings": {
			pages(show("Bold", 10, 72, 700, "2 Night passages") + prose(72, 680, sentence) + show("Bold", 10, 72, 650, "2.1 Lamps") + prose(72, 630, sentence)),
			"## 2 Night passages\n\n" + sentence + "\n\n### 2.1 Lamps\n\n" + sentence,
		},
		"headings from bookmarks that run in a circle": {
			file{
				pages: []string{prose(72, 700, "4 Tides") + prose(72, 688, sentence), scan}, inCatalog: "/Outlines<</First 11 0 R>>",
				extra: []string{"", "<</Title(Tides)/Dest[30 0 R/XYZ 0 712 0]/First 12 0 R/Next 11 0 R>>", "<</Title(Chart)/Dest[32 0 R/Fit]>>"},
			},
			"# 4 Tides\n\n" + sentence + "\n\n[Page 2]\n\n## Chart\n\n(Page 2 is a picture, and its text cannot be searched.)",
		},
		"headings from tags": {
			file{
				pages:     []string{"/H2<</MCID 0>>BDC\n" + prose(72, 700, "Tides") + "EMC\n" + prose(72, 688, sentence)},
				inCatalog: "/MarkInfo<</Marked true>>/StructTreeRoot 11 0 R", onPage: "/StructParents 0",
				extra: []string{"", "<</Type/StructTreeRoot/K[12 0 R]/ParentTree<</Nums[0[12 0 R]]>>>>", "<</Type/StructElem/S/H2/P 11 0 R/Pg 30 0 R/K 0>>"},
			},
			"## Tides\n\n" + sentence,
		},
		"a form": {
			file{
				pages:     []string{prose(72, 700, "Boat:") + prose(92, 660, "Insured") + prose(72, 560, "Rig:")},
				inCatalog: "/AcroForm<</Fields[11 0 R 12 0 R 13 0 R 14 0 R 15 0 R]>>", onPage: "/Annots[11 0 R 12 0 R 13 0 R 14 0 R 15 0 R 16 0 R]",
				extra: []string{
					"", "<</Subtype/Widget/FT/Tx/T(f1)/V(Sea Lark)/Rect[102 695 300 711]>>", "<</Subtype/Widget/FT/Btn/T(f2)/V/Yes/AS/Yes/Rect[76 658 87 669]>>",
					"<</Subtype/Widget/FT/Tx/Ff 8192/T(Gate code)/V(4711)/Rect[72 610 300 626]>>",
					"<</Subtype/Widget/FT/Ch/Ff 131072/T(f4)/Opt[[(1)(Sloop)][(2)(Ketch)]]/V(2)/Rect[96 555 300 571]>>",
					"<</Subtype/Widget/FT/Tx/F 2/T(f5)/V(unseen)/Rect[72 500 300 516]>>", "<</Subtype/Text/T(Clerk)/Contents(Check this)/Rect[400 700 420 720]>>",
				},
			},
			"Boat: [Sea Lark]\n\n[x] Insured\n\n[Gate code: ••••]\n\nRig: [Ketch]\n\n> Comment by Clerk: Check this",
		},
		"links": {
			file{
				pages: []string{prose(72, 700, "See the [new] table") + prose(72, 660, "Run this")},
				onPage: "/Annots[<</Subtype/Link/Rect[108 695 170 711]/A<</S/URI/URI(https://harbour.example/a b)>>>>" +
					"<</Subtype/Link/Rect[70 655 170 671]/A<</S/URI/URI(javascript:go)>>>>]",
			},
			"See the [\\[new\\] table](https://harbour.example/a%20b)\n\nRun this",
		},
		"CJK that is not embedded, a character at a time": {
			pages("BT /Japanese 12 Tf 72 700 Td <6e2f> Tj ET BT /Japanese 12 Tf 84 700 Td <3078> Tj ET"), "港へ",
		},
		"CJK written downwards": {
			pages("BT /Japanese 12 Tf 300 700 Td <660e> Tj 0 -12 Td <65e5> Tj 0 -12 Td <306f> Tj 0 -12 Td <6e2f> Tj ET"), "明日は港",
		},
		"right to left, with a ligature and a number": {
			file{
				pages: []string{show("Mapped", 12, 72, 700, "25 dcba nm")},
				extra: []string{stream("begincmap 1 begincodespacerange <00> <ff> endcodespacerange 6 beginbfchar " +
					"<61> <0633> <62> <06440627> <63> <0645> <64> <0629> <6d> <0641064a> <6e> <0647> endbfchar endcmap")},
			},
			"فيه سلامة 25",
		},
	} {
		if diff := cmp.Diff(test.want, markdownOf(t, test.file)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
