package office

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/htmltree"
)

// word is what all the parts of a Word file share.
type word struct {
	styles    *styles
	numbering *numbering
	remarks   *remarks
	// margins are the headers and footers that some section shows.
	margins []*element
}

// story is a flow of paragraphs: the body, a header, a note or a text box.
type story struct {
	*word
	*part
	// fields are those that are open. One may run over many paragraphs.
	fields []field
	// line is the paragraph being read, and after is what is anchored in it and follows it.
	line  []span
	after *html.Node
}

// batchNodes is how much of a long document is built before it is written, since a node takes most of a kilobyte to convert.
const batchNodes = 50_000

func readWord(main *part) {
	w := &word{styles: readStyles(main.xml(main.related("styles"))), remarks: readRemarks(main)}
	w.numbering = readNumbering(main.xml(main.related("numbering")), w.styles)
	s, flow, written := &story{word: w, part: main}, &flow{to: newBody()}, 0
	root := main.stream(main.name, "body", func(e *element) {
		s.block(flow, e)
		if built := main.nodes; built-written > batchNodes && len(flow.lists.open) == 0 && htmltree.Tag(flow.to.LastChild) != "pre" {
			w.addNotes(flow.to)
			main.write(flow.to)
			flow.to, main.nodes, written = newBody(), built, built // the limit is on the whole document
		}
	})
	if root.Child("body") == nil {
		main.fail(document.Damaged(errors.New("it has no body")))
	}
	s.finish(flow)
	w.addMargins(main, flow.to)
	w.addNotes(flow.to)
	main.write(flow.to)
}

// flow is where blocks go.
type flow struct {
	to    *html.Node
	lists lists
}

// tell adds the blocks of a story that stands apart from the body.
func (w *word) tell(p *part, to *html.Node, blocks *element) {
	(&story{word: w, part: p}).blocks(to, blocks)
}

func (s *story) blocks(to *html.Node, blocks *element) {
	flow := &flow{to: to}
	for e := range blocks.All("") {
		s.block(flow, e)
	}
	s.finish(flow)
}

// finish adds what was left waiting for a paragraph's end.
func (s *story) finish(flow *flow) {
	if len(s.line) > 0 || s.after != nil {
		s.paragraph(flow, nil)
	}
}

func (s *story) block(flow *flow, e *element) {
	switch e.Name {
	case "p":
		s.paragraph(flow, e)
	case "tbl":
		s.finish(flow)
		flow.lists.end()
		s.table(flow.to, e)
	case "sectPr":
		s.section(e)
	case "altChunk":
		s.say(s.add(flow.to, "p"), s.leftOut("Embedded document"))
	case "sdt":
		if isUnfilled(e) {
			s.say(s.add(flow.to, "p"), unfilled(e))
			return
		}
		fallthrough
	case "sdtContent", "customXml", "ins", "moveTo", "AlternateContent":
		for child := range chosen(e).All("") {
			s.block(flow, child)
		}
	case "del", "moveFrom", "commentRangeStart", "commentRangeEnd", "oMath", "oMathPara", "r":
		s.inline(e, runStyle{}, "")
	}
}

func (s *story) paragraph(flow *flow, p *element) {
	own := p.Child("pPr")
	style := s.styles.paragraph(own)
	base := style.run
	if style.heading > 0 {
		base.bold, base.italic = false, false
	}
	for child := range p.All("") {
		s.inline(child, base, "")
	}
	s.section(own.Child("sectPr"))
	mark := own.Child("rPr")
	if mark.Child("del") != nil || mark.Child("moveFrom") != nil {
		s.note(trackedNote)
		return // with its end deleted, it runs into the next
	}
	line, after := s.line, s.after
	s.line, s.after = nil, nil
	s.remarks.saw(" ")
	label, level, listed := "", 0, false
	if !isBlank(line) || !base.with(mark).hidden {
		label, level, listed = s.numbering.next(style)
	}
	last := htmltree.Tag(flow.to.LastChild)
	switch {
	case style.code && last == "pre":
		s.attach(flow.to.LastChild, htmltree.NewText("\n"+textOf(line)), len(textOf(line)))
	case isBlank(line):
	case style.heading > 0:
		flow.lists.end()
		if style.title && s.title == "" {
			s.title = textOf(line)
		}
		s.spans(s.add(flow.to, "h"+strconv.Itoa(min(style.heading, 6))), slices.Insert(line, 0, span{text: label + " "}))
	case listed:
		item := flow.lists.item(s.file, flow.to, level, label)
		s.spans(item, line)
		if after != nil {
			item.AppendChild(after)
		}
		return
	case style.code:
		flow.lists.end()
		s.attach(s.add(flow.to, "pre"), htmltree.NewText(textOf(line)), len(textOf(line)))
	case style.quote:
		flow.lists.end()
		s.spans(s.add(flow.to, "blockquote"), line)
	default:
		flow.lists.end()
		s.spans(s.add(flow.to, "p"), line)
	}
	if after != nil && after.FirstChild != nil {
		flow.lists.end()
		flow.to.AppendChild(after)
	}
}

// anchored returns the place for blocks that follow the paragraph being read.
func (s *story) anchored() *html.Node {
	if s.after == nil {
		s.after = newBody()
	}
	return s.after
}

func (s *story) section(properties *element) {
	for e := range properties.All("") {
		isMargin := e.Name == "headerReference" || e.Name == "footerReference"
		if isMargin && (e.Attr("type") != "first" || isOn(properties.Child("titlePg"), false)) {
			s.margins = append(s.margins, e)
		}
	}
}

// addMargins adds each different header and footer once, unless it is only a page number.
func (w *word) addMargins(main *part, body *html.Node) {
	seen := htmltree.Set{"": true}
	for _, reference := range w.margins {
		name := main.target(reference)
		if seen[name] {
			continue
		}
		content := newBody()
		w.tell(main.part(name), content, main.xml(name))
		words := htmltree.Text(content)
		if !seen[words] && strings.Trim(words, "0123456789- ") != "" {
			label := map[string]string{"headerReference": "Page header:"}[reference.Name]
			main.say(main.add(main.add(body, "p"), "b"), cmp.Or(label, "Page footer:"))
			body.AppendChild(content)
		}
		seen[name], seen[words] = true, true
	}
}
