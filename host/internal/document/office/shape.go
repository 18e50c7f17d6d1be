package office

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document"
)

// shapes adds what the shapes of a slide or a sheet say, in the file's order, which is the one that screen readers use.
func (p *part) shapes(to *html.Node, parent, skip *element) {
	for e := range parent.All("") {
		e = chosen(e)
		var properties *element
		if len(e.Children) > 0 {
			properties = e.Children[0].Child("cNvPr")
		}
		switch {
		case e == skip:
		case properties.Flag("hidden"):
			if wordsOf(e) != "" {
				p.note(hiddenNote)
			}
		case e.Name == "pic":
			p.spans(p.add(to, "p"), []span{{text: document.Picture(descriptionOf(properties)), link: p.linkIn(properties)}})
		case e.Name == "sp":
			p.shape(to, e, properties)
		case e.Name == "tbl":
			p.shapeTable(to, e)
		case e.Name == "oleObj":
			p.say(p.add(to, "p"), p.leftOut("Embedded object"))
		case !p.graphic(to, e):
			p.shapes(to, e, skip)
		}
	}
}

// placeholderOf returns the role that a slide's layout gives a shape, or "".
func placeholderOf(shape *element) string {
	if placeholder := shape.Child("nvSpPr", "nvPr", "ph"); placeholder != nil {
		return cmp.Or(placeholder.Attr("type"), "obj")
	}
	return ""
}

func (p *part) shape(to *html.Node, shape, properties *element) {
	switch role, body := placeholderOf(shape), shape.Child("txBody"); {
	case role == "sldNum":
	case wordsOf(body) != "":
		p.shapeText(to, body, role == "obj" || role == "body" && len(body.Below("p")) > 1, p.linkIn(properties))
	case descriptionOf(properties) != "":
		p.say(p.add(to, "p"), document.Picture(descriptionOf(properties)))
	}
}

// linkIn returns the address of a link that leaves the file.
func (p *part) linkIn(properties *element) string {
	if link := properties.Child("hlinkClick"); link.Attr("action") == "" {
		return p.target(link)
	}
	return ""
}

// shapeText adds a text's paragraphs. bulleted is what holds for those that do not say.
func (p *part) shapeText(to *html.Node, body *element, bulleted bool, link string) {
	var list lists
	var counts [listLevels]int
	for paragraph := range body.All("p") {
		line, properties := p.shapeLine(paragraph, link), paragraph.Child("pPr")
		if isBlank(line) {
			continue
		}
		level := min(max(properties.Int("lvl", 0), 0), listLevels-1)
		clear(counts[level+1:])
		scheme := properties.Child("buAutoNum")
		if counts[level]++; scheme == nil {
			counts[level] = 0
		}
		switch {
		case scheme != nil:
			p.spans(list.item(p.file, to, level, autoNumber(scheme.Int("startAt", 1)+counts[level]-1, scheme.Attr("type"))), line)
		case properties.Child("buNone") == nil && (bulleted || properties.Child("buChar") != nil || properties.Child("buBlip") != nil):
			p.spans(list.item(p.file, to, level, ""), line)
		default:
			list.end()
			p.spans(p.add(to, "p"), line)
		}
	}
}

// autoNumber spells a number in a scheme such as "alphaLcParenR".
func autoNumber(n int, scheme string) string {
	formats := map[string]string{"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
	label := counted(n, formats[scheme[:min(len(scheme), len("alphaLc"))]])
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + label + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return label + ")"
	}
	return label + "."
}

func (p *part) shapeLine(paragraph *element, link string) []span {
	var line []span
	for e := range paragraph.All("") {
		switch properties := e.Child("rPr"); e.Name {
		case "r", "fld":
			style := look{bold: properties.Flag("b"), italic: properties.Flag("i"), struck: strings.HasSuffix(properties.Attr("strike"), "lStrike")}
			if raised := strings.TrimSuffix(properties.Attr("baseline"), "%"); strings.HasPrefix(raised, "-") {
				style.script = "sub"
			} else if strings.Trim(raised, "0.") != "" {
				style.script = "sup"
			}
			words := inFont(e.Child("t").Text(), properties.Child("latin").Attr("typeface"))
			if font := properties.Child("sym").Attr("typeface"); strings.TrimFunc(words, func(r rune) bool { return r>>8 == 0xF0 || r == ' ' }) == "" {
				words = inFont(words, font)
			}
			line = append(line, span{look: style, text: words, link: cmp.Or(p.linkIn(properties), link)})
		case "br":
			line = append(line, span{text: "\n"})
		case "m":
			for equation := range e.All("") {
				line = append(line, p.equations(equation)...)
			}
		case "AlternateContent":
			line = append(line, p.shapeLine(chosen(e), link)...)
		}
	}
	return line
}

func (p *part) shapeTable(to *html.Node, tbl *element) {
	table := p.add(to, "table")
	for tr := range tbl.All("tr") {
		row := p.add(table, "tr")
		for tc := range tr.All("tc") {
			if !tc.Flag("hMerge") && !tc.Flag("vMerge") {
				cell := p.add(row, "td")
				setSpans(cell, tc.Int("gridSpan", 1), tc.Int("rowSpan", 1))
				p.shapeText(cell, tc.Child("txBody"), false, "")
			}
		}
	}
	markHeader(table, 1)
}
