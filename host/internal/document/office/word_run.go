package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tabwire/host/internal/document"
	"tabwire/host/internal/lazy"
)

const (
	trackedNote = "The document has tracked changes. It is given as if all were accepted, so deleted text is left out."
	hiddenNote  = "Hidden text is left out."
)

// field is a field that is written as a sequence of runs: its code, then its result.
type field struct {
	code, link string
	inResult   bool
}

// maxFields bounds the open fields, which every run looks through.
const maxFields = 50

var hyperlinkCode = lazy.Regexp(`(?i)^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s"\\]\S*))(?:.*\\l\s+"([^"]+)")?`)

// linkOf returns the address in a field's code, or "". A link to a place in the document has none.
func linkOf(code string) string {
	match := hyperlinkCode.FindStringSubmatch(code)
	if match == nil {
		return ""
	}
	return withAnchor(match[1]+match[2], match[3])
}

func withAnchor(address, anchor string) string {
	if address == "" || anchor == "" {
		return address
	}
	return address + "#" + anchor
}

func (s *story) inline(e *element, base runStyle, link string) {
	switch e.Name {
	case "pPr", "sdtPr", "sdtEndPr":
		return
	case "del", "moveFrom":
		s.note(trackedNote)
		for _, reference := range e.Below("commentReference") {
			s.comment(reference.Attr("id"))
		}
		return
	case "r":
		style := s.styles.run(base, e.Child("rPr"))
		for child := range e.All("") {
			s.runContent(child, style, link)
		}
		return
	case "oMath", "oMathPara":
		s.line = append(s.line, s.equations(e)...)
		return
	case "commentRangeStart", "commentRangeEnd":
		s.remarks.mark(e)
	case "ins", "moveTo":
		s.note(trackedNote)
	case "hyperlink":
		link = withAnchor(s.target(e), e.Attr("anchor"))
	case "fldSimple":
		link = cmp.Or(linkOf(e.Attr("instr")), link)
	case "sdt":
		if box := e.Child("sdtPr", "checkbox"); box != nil {
			s.put(checkbox(isOn(box.Child("checked"), false)), base, link)
			return
		}
		if isUnfilled(e) {
			s.put(unfilled(e), base, link)
			return
		}
	}
	for child := range chosen(e).All("") {
		s.inline(child, base, link)
	}
}

func isUnfilled(control *element) bool {
	return isOn(control.Child("sdtPr", "showingPlcHdr"), false) && control.Find("tbl") == nil
}

// unfilled keeps a content control's prompt from reading as an answer.
func unfilled(control *element) string {
	return "(Not filled in: " + wordsOf(control.Child("sdtContent")) + ")"
}

func checkbox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}

func (s *story) runContent(e *element, style runStyle, link string) {
	switch e.Name {
	case "fldChar":
		s.fieldMark(e, style)
		return
	case "instrText":
		if len(s.fields) > 0 && len(s.fields[len(s.fields)-1].code) < 8<<10 {
			s.fields[len(s.fields)-1].code += e.Text()
		}
		return
	case "commentReference":
		s.comment(e.Attr("id"))
		return
	}
	if style.hidden {
		if e.Name == "t" && !s.inFieldCode() {
			s.note(hiddenNote)
		}
		return
	}
	switch e.Name {
	case "t":
		s.put(inFont(e.Text(), style.font), style, link)
	case "tab", "ptab":
		s.put("\t", style, link)
	case "br", "cr":
		s.put("\n", style, link)
	case "noBreakHyphen":
		s.put("-", style, link)
	case "sym", "symEx":
		if code, err := strconv.ParseInt(e.Attr("char"), 16, 32); err == nil {
			s.put(inFont(string(rune(code)), e.Attr("font")), style, link)
		}
	case "ruby":
		s.put(wordsOf(e.Child("rubyBase"))+"("+wordsOf(e.Child("rt"))+")", style, link)
	case "footnoteReference", "endnoteReference":
		s.reference(e)
	case "drawing", "pict", "object":
		s.drawing(e, link)
	case "AlternateContent":
		for child := range chosen(e).All("") {
			s.runContent(child, style, link)
		}
	}
}

func (s *story) inFieldCode() bool {
	return slices.ContainsFunc(s.fields, func(f field) bool { return !f.inResult })
}

func (s *story) put(words string, style runStyle, link string) {
	if s.inFieldCode() {
		return
	}
	for _, open := range s.fields {
		link = cmp.Or(open.link, link)
	}
	s.remarks.saw(words)
	s.line = append(s.line, span{look: style.look, text: words, link: link})
}

func (s *story) fieldMark(e *element, style runStyle) {
	last := len(s.fields) - 1
	switch kind := e.Attr("fldCharType"); {
	case kind == "begin" && last < maxFields:
		// An old form field keeps its state here, and has no result.
		if box := e.Child("ffData", "checkBox"); box != nil {
			s.put(checkbox(isOn(box.Child("checked"), isOn(box.Child("default"), false))), style, "")
		}
		list := e.Child("ffData", "ddList")
		if entries, i := list.Below("listEntry"), list.Child("result").Int("val", list.Child("default").Int("val", 0)); i >= 0 && i < len(entries) {
			s.put(entries[i].Attr("val"), style, "")
		}
		s.fields = append(s.fields, field{})
	case kind == "separate" && last >= 0:
		s.fields[last] = field{link: linkOf(s.fields[last].code), inResult: true}
	case kind == "end" && last >= 0:
		s.fields = s.fields[:last]
	}
}

// drawing adds what a picture, a shape or a group of them says. DrawingML and the older VML both come here.
func (s *story) drawing(e *element, link string) {
	description := descriptionOf(e.Find("docPr"))
	said := false
	var visit func(e *element)
	visit = func(e *element) {
		words := ""
		switch {
		case e.Name == "txbxContent":
			s.tell(s.part, s.add(s.anchored(), "div"), e)
		case e.Name == "textpath" && e.Attr("string") != "":
			words = e.Attr("string")
		case e.Name == "pic":
			words = document.Picture(cmp.Or(description, descriptionOf(e.Find("cNvPr"))))
			description = ""
		case e.Child("imagedata") != nil && e.Child("textbox") == nil:
			words = document.Picture(cmp.Or(e.Attr("alt"), e.Child("imagedata").Attr("title")))
		case e.Name == "OLEObject" || e.Name == "control":
			words = s.leftOut("Embedded object")
		case s.graphic(s.anchored(), e):
		default:
			for child := range chosen(e).All("") {
				visit(child)
			}
			return
		}
		if said = true; words != "" {
			s.put(" "+words+" ", runStyle{}, link)
		}
	}
	visit(e)
	if !said && description != "" {
		s.put(" "+document.Picture(description)+" ", runStyle{}, link)
	}
}

// wordsOf returns the plain text in e, in any of the formats, with a space between paragraphs.
func wordsOf(e *element) string {
	var words strings.Builder
	paragraphs := e.Below("p")
	if len(paragraphs) == 0 {
		paragraphs = []*element{e}
	}
	for _, p := range paragraphs {
		for _, t := range p.Below("t") {
			words.WriteString(t.Text())
		}
		words.WriteByte(' ')
	}
	return strings.TrimSpace(words.String())
}
