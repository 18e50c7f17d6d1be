package office

import (
	"cmp"
	"slices"
	"strings"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

// runStyle is how a run of text is set.
type runStyle struct {
	look
	hidden bool
	font   string
}

// paragraphStyle is what a paragraph is, by its own properties and all the styles below them.
type paragraphStyle struct {
	run                runStyle
	heading            int
	title, quote, code bool
	// list is a w:numId. listStyle is the style that named it, by which its level is found when level is -1.
	list, listStyle string
	level           int
}

type styles struct {
	byID  map[string]*element
	usual string
}

func readStyles(root *element) *styles {
	s := &styles{byID: map[string]*element{}}
	for style := range root.All("style") {
		s.byID[style.Attr("styleId")] = style
		if style.Attr("type") == "paragraph" && style.Flag("default") {
			s.usual = style.Attr("styleId")
		}
	}
	return s
}

// chain returns a style after those that it is based on.
func (s *styles) chain(id string) []*element {
	const longest = 20
	var chain []*element
	for style := s.byID[id]; id != "" && style != nil && len(chain) < longest && !slices.Contains(chain, style); style = s.byID[id] {
		chain, id = append(chain, style), style.Child("basedOn").Attr("val")
	}
	slices.Reverse(chain)
	return chain
}

var (
	// Word stores the English name whatever its language. Other writers store the one that they show.
	headingName = lazy.Regexp(`^(?:heading|überschrift|titre|título|titolo|kop|rubrik|overskrift|otsikko|nagłówek|nadpis|заголовок|标题|標題|見出し|제목) ?([1-9])$`)
	quoteNames  = htmltree.NewSet("quote intensequote blocktext quotations blockquotation")
	codeNames   = htmltree.NewSet("sourcecode htmlpreformatted preformattedtext code codeblock verbatimchar htmlcode sourcetext")
)

func squeezed(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }

func (s *styles) paragraph(own *element) paragraphStyle {
	p := paragraphStyle{level: -1}
	id := cmp.Or(own.Child("pStyle").Attr("val"), s.usual)
	chain := s.chain(id)
	if len(chain) == 0 {
		p.named(id)
	}
	for _, style := range chain {
		p.set(style.Child("pPr"), style.Attr("styleId"))
		p.named(style.Child("name").Attr("val"))
		p.run = p.run.with(style.Child("rPr"))
	}
	p.set(own, "")
	return p
}

func (p *paragraphStyle) named(name string) {
	name = squeezed(name)
	p.quote, p.code = p.quote || quoteNames[name], p.code || codeNames[name]
	if p.title {
		p.title, p.heading = false, 0 // a subtitle, an author and a date are often based on the title
	}
	if match := headingName.FindStringSubmatch(name); match != nil {
		p.heading = int(match[1][0] - '0')
	} else if name == "title" {
		p.title, p.heading = true, 1
	}
}

func (p *paragraphStyle) set(properties *element, styleID string) {
	const bodyText = 9
	if level := properties.Child("outlineLvl").Int("val", -1); level >= 0 {
		p.heading = (min(level, bodyText) + 1) % (bodyText + 1)
	}
	numbering := properties.Child("numPr")
	if numbering != nil && styleID != "" {
		p.listStyle = styleID
	}
	p.list = cmp.Or(numbering.Child("numId").Attr("val"), p.list)
	p.level = numbering.Child("ilvl").Int("val", p.level)
}

func (s *styles) run(base runStyle, own *element) runStyle {
	for _, style := range s.chain(own.Child("rStyle").Attr("val")) {
		base = base.with(style.Child("rPr"))
		base.code = base.code || codeNames[squeezed(style.Child("name").Attr("val"))]
	}
	return base.with(own)
}

func (r runStyle) with(properties *element) runStyle {
	if properties == nil {
		return r
	}
	r.bold, r.italic = isOn(properties.Child("b"), r.bold), isOn(properties.Child("i"), r.italic)
	r.struck = isOn(properties.Child("dstrike"), false) || isOn(properties.Child("strike"), r.struck)
	r.hidden = isOn(properties.Child("vanish"), r.hidden)
	r.font = cmp.Or(properties.Child("rFonts").Attr("ascii"), r.font)
	switch properties.Child("vertAlign").Attr("val") {
	case "superscript":
		r.script = "sup"
	case "subscript":
		r.script = "sub"
	case "baseline":
		r.script = ""
	}
	return r
}

// isOn reads a switch, which is on when it is present with no value.
func isOn(e *element, inherited bool) bool {
	if e == nil {
		return inherited
	}
	return e.Attr("val") == "" || e.Flag("val")
}
