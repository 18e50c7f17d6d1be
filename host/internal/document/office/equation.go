package office

import (
	"cmp"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// mathForms give the MathML element for an Office one, and then its arguments in MathML's order.
var mathForms = map[string][]string{
	"f": {"mfrac", "num", "den"}, "sSup": {"msup", "e", "sup"}, "sSub": {"msub", "e", "sub"}, "sSubSup": {"msubsup", "e", "sub", "sup"},
	"limLow": {"munder", "e", "lim"}, "limUpp": {"mover", "e", "lim"},
}

// spacingAccents are the forms that MathML has for Office's combining ones.
var spacingAccents = map[string]string{"": "^", "\u0302": "^", "\u0303": "~", "\u0304": "¯", "\u0305": "¯", "\u0307": "˙", "\u0308": "¨"}

// equations turns an m:oMath, or those of an m:oMathPara, into MathML.
func (f *file) equations(e *element) []span {
	list, display := []*element{e}, "inline"
	if e.Name != "oMath" {
		list, display = e.Below("oMath"), "block"
	}
	var spans []span
	for _, equation := range list {
		math := htmltree.NewElement("math", "display", display)
		f.mathRow(math, equation)
		spans = append(spans, span{node: math})
	}
	return spans
}

func (f *file) mathRow(to *html.Node, e *element) {
	row := f.add(to, "mrow")
	for child := range e.All("") {
		f.math(row, child)
	}
}

func (f *file) math(to *html.Node, e *element) {
	properties := e.Child(e.Name + "Pr")
	if properties.Child("ctrlPr", "del") != nil {
		return
	}
	operator := func(to *html.Node, sign string) { f.say(f.add(to, "mo"), sign) }
	sign := func(name, usual string) string {
		if given := properties.Child(name); given != nil {
			return given.Attr("val")
		}
		return usual
	}
	if form := mathForms[e.Name]; form != nil {
		n := f.add(to, form[0])
		if sign("type", "") == "noBar" {
			htmltree.Reset(n, form[0], "linethickness", "0")
		}
		for _, argument := range form[1:] {
			f.mathRow(n, e.Child(argument))
		}
		return
	}
	switch e.Name {
	case "del", "moveFrom":
	case "r":
		if e.Child("del") == nil && isOn(e.Child("rPr", "nor"), false) {
			f.say(f.add(to, "mtext"), wordsOf(e))
		} else if e.Child("del") == nil {
			f.say(f.add(to, "mi"), wordsOf(e))
		}
	case "rad":
		if wordsOf(e.Child("deg")) == "" {
			f.mathRow(f.add(to, "msqrt"), e.Child("e"))
			return
		}
		root := f.add(to, "mroot")
		f.mathRow(root, e.Child("e"))
		f.mathRow(root, e.Child("deg"))
	case "nary", "sPre":
		base := sign("chr", map[string]string{"nary": "∫"}[e.Name])
		if wordsOf(e.Child("sub"))+wordsOf(e.Child("sup")) == "" {
			operator(to, base)
		} else {
			limits := f.add(to, "msubsup")
			operator(limits, base)
			f.mathRow(limits, e.Child("sub"))
			f.mathRow(limits, e.Child("sup"))
		}
		f.mathRow(to, e.Child("e"))
	case "d":
		operator(to, sign("begChr", "("))
		separator := ""
		for argument := range e.All("e") {
			operator(to, separator)
			f.mathRow(to, argument)
			separator = sign("sepChr", "|")
		}
		operator(to, sign("endChr", ")"))
	case "acc", "bar":
		over, accent := f.add(to, "mover"), sign("chr", map[string]string{"bar": "¯"}[e.Name])
		f.mathRow(over, e.Child("e"))
		operator(over, cmp.Or(spacingAccents[accent], accent))
	case "m":
		table := f.add(to, "mtable")
		for row := range e.All("mr") {
			tr := f.add(table, "mtr")
			for cell := range row.All("e") {
				f.mathRow(tr, cell)
			}
		}
	case "eqArr":
		table := f.add(to, "mtable")
		for row := range e.All("e") {
			f.mathRow(table, row)
		}
	default:
		for child := range e.All("") {
			f.math(to, child)
		}
	}
}
