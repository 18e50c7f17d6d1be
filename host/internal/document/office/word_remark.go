package office

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/text"
)

const (
	// maxQuoted is how much of the text that a comment is about goes with it.
	maxQuoted = 80
	// maxRanges bounds the open comments, to which every run is added.
	maxRanges = 50
)

// remarks are the footnotes, endnotes and comments.
type remarks struct {
	byID map[string]*remark // by kind and id, as "footnote 2"
	// cited are the notes in the order of their first reference, and counts is how many there are of each kind.
	cited  []*remark
	counts map[string]int
	open   map[*remark]bool
}

type remark struct {
	part    *part
	content *element
	label   string
	about   string
}

func readRemarks(main *part) *remarks {
	r := &remarks{byID: map[string]*remark{}, counts: map[string]int{}, open: map[*remark]bool{}}
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		if name := main.related(kind + "s"); name != "" {
			p := main.part(name)
			for content := range p.xml(name).All(kind) {
				r.byID[kind+" "+content.Attr("id")] = &remark{part: p, content: content}
			}
		}
	}
	return r
}

func (r *remarks) mark(e *element) {
	if comment := r.byID["comment "+e.Attr("id")]; e.Name == "commentRangeEnd" {
		delete(r.open, comment)
	} else if comment != nil && len(r.open) < maxRanges {
		r.open[comment] = true
	}
}

func (r *remarks) saw(words string) {
	for comment := range r.open {
		if len(comment.about) <= 4*maxQuoted {
			comment.about += text.Clip(words, maxQuoted+1)
		}
	}
}

func (s *story) comment(id string) {
	comment := s.remarks.byID["comment "+id]
	if comment == nil {
		return
	}
	delete(s.remarks.byID, "comment "+id)
	delete(s.remarks.open, comment)
	heading := commentBy(comment.content.Attr("author"))
	if strings.TrimSpace(comment.about) != "" {
		heading += " on " + quotation(comment.about)
	}
	quote := s.add(s.anchored(), "blockquote")
	s.say(quote, heading+":")
	// The comment's own words are not what other comments are about.
	open := s.remarks.open
	s.remarks.open = map[*remark]bool{}
	s.tell(comment.part, quote, comment.content)
	s.remarks.open = open
}

func quotation(words string) string { return "“" + text.Clip(text.OneLine(words), maxQuoted) + "”" }

func commentBy(author string) string {
	if author == "" {
		return "Comment"
	}
	return "Comment by " + text.Field(author)
}

func (s *story) reference(e *element) {
	kind := strings.TrimSuffix(e.Name, "Reference")
	note := s.remarks.byID[kind+" "+e.Attr("id")]
	if note == nil {
		s.put(" "+s.leftOut("Note")+" ", runStyle{}, "")
		return
	}
	if note.label == "" {
		s.remarks.counts[kind]++
		if note.label = strconv.Itoa(s.remarks.counts[kind]); kind == "endnote" {
			note.label = "n" + note.label
		}
		s.remarks.cited = append(s.remarks.cited, note)
	}
	link := htmltree.NewElement("a", "role", "doc-noteref", "href", "#"+note.label)
	s.say(link, note.label)
	s.line = append(s.line, span{node: link})
}

func (w *word) addNotes(body *html.Node) {
	// A note may cite another, which lengthens the list.
	for i := 0; i < len(w.remarks.cited); i++ {
		note := w.remarks.cited[i]
		w.tell(note.part, note.part.add(body, "aside", "id", note.label), note.content)
	}
	w.remarks.cited = nil
}
