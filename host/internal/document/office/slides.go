package office

import (
	"cmp"
	"errors"
	"strconv"

	"golang.org/x/net/html"

	"tabwire/host/internal/document"
)

func readSlides(main *part) {
	presentation := main.xml(main.name)
	authors := map[string]string{}
	for author := range main.xml(cmp.Or(main.related("authors"), main.related("commentAuthors"))).All("") {
		authors[author.Attr("id")] = author.Attr("name")
	}
	main.fail(main.archive.Expect(main.byKind["slide"]...))
	for i, entry := range presentation.Child("sldIdLst").Below("sldId") {
		name := main.target(entry)
		if name == "" {
			main.fail(document.Damaged(errors.New("it lacks slide " + strconv.Itoa(i+1))))
			return
		}
		slide, body := main.part(name), newBody()
		slide.slide(body, i+1)
		slide.speakerNotes(body)
		slide.slideComments(body, authors)
		main.write(body)
	}
}

func (p *part) slide(to *html.Node, number int) {
	root := p.xml(p.name)
	tree, heading := root.Child("cSld", "spTree"), p.add(to, "h2")
	p.say(heading, "Slide "+strconv.Itoa(number))
	if root.Attr("show") != "" && !root.Flag("show") {
		p.say(heading, " (hidden)")
	}
	var title *element
	for _, shape := range tree.Below("sp") {
		if role := placeholderOf(shape); title == nil && (role == "title" || role == "ctrTitle") && wordsOf(shape) != "" {
			title = shape
		}
	}
	separator := ": "
	for paragraph := range title.Child("txBody").All("p") {
		line := p.shapeLine(paragraph, "")
		for i := range line {
			line[i].bold, line[i].italic = false, false
		}
		p.say(heading, separator)
		p.spans(heading, line)
		separator = " "
	}
	if number == 1 && title != nil {
		p.title = wordsOf(title)
	}
	p.shapes(to, tree, title)
}

func (p *part) speakerNotes(to *html.Node) {
	name := p.related("notesSlide")
	if name == "" {
		return
	}
	notes, labelled := p.part(name), false
	for _, shape := range p.xml(name).Below("sp") {
		if role := placeholderOf(shape); (role == "body" || role == "") && wordsOf(shape) != "" {
			if !labelled {
				p.say(p.add(p.add(to, "p"), "b"), "Speaker notes:")
			}
			labelled = true
			notes.shapeText(to, shape.Child("txBody"), false, "")
		}
	}
}

func (p *part) slideComments(to *html.Node, authors map[string]string) {
	for _, name := range p.byKind["comments"] {
		for thread := range p.xml(name).All("cm") {
			for _, comment := range append([]*element{thread}, thread.Below("reply")...) {
				words := cmp.Or(comment.Child("text").Text(), wordsOf(comment.Child("txBody")))
				p.say(p.add(to, "blockquote"), commentBy(authors[comment.Attr("authorId")])+": "+words)
			}
		}
	}
}
