package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tabwire/host/internal/document/pdf/layout"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

// PDFium's kinds of annotation, action and field, and their flags.
const (
	linkAnnotation, freeTextAnnotation, popupAnnotation, widgetAnnotation = 2, 3, 16, 20
	uriAction                                                             = 3
	checkBox, radioButton, comboBox, listBox, textField                   = 2, 3, 4, 5, 6

	hiddenFlags  = 1<<1 | 1<<5
	passwordFlag = 1 << 13
)

const maxAnnotations = 5000

type link struct {
	box     layout.Box
	address string
}

// entry is what someone put on the page: a field's value, or text that they typed over it.
type entry struct {
	place rectangle
	// name is the field's own, if it is fit to read.
	name, value string
}

type annotations struct {
	links    []link
	entries  []entry
	comments []string
}

func (d *document) annotationsOf(page handle) (a annotations) {
	for i := range min(d.integer("FPDFPage_GetAnnotCount", page), maxAnnotations) {
		annotation := d.call("FPDFPage_GetAnnot", page, handle(i))
		if annotation == 0 {
			continue
		}
		d.addAnnotation(&a, annotation)
		d.call("FPDFPage_CloseAnnot", annotation)
	}
	return a
}

func (d *document) addAnnotation(a *annotations, annotation handle) {
	kind := d.integer("FPDFAnnot_GetSubtype", annotation)
	if kind == popupAnnotation || d.call("FPDFAnnot_GetFlags", annotation)&hiddenFlags != 0 || !d.ok("FPDFAnnot_GetRect", annotation, d.out) {
		return
	}
	place := d.outRectangle()
	value := func(key string) string {
		return text.OneLine(d.text("FPDFAnnot_GetStringValue", annotation, d.key(key)))
	}
	switch kind {
	case linkAnnotation:
		if action := d.call("FPDFLink_GetAction", d.call("FPDFAnnot_GetLink", annotation)); action != 0 && d.integer("FPDFAction_GetType", action) == uriAction {
			address := strings.TrimSuffix(d.buffer("FPDFAction_GetURIPath", d.handle, action), "\x00")
			a.links = append(a.links, link{level.box(place), strings.ToValidUTF8(address, "")})
		}
	case widgetAnnotation:
		if name, shown := d.field(annotation, value); shown != "" {
			a.entries = append(a.entries, entry{place, name, shown})
		}
	case freeTextAnnotation:
		if typed := value("Contents"); typed != "" {
			a.entries = append(a.entries, entry{place, "", typed})
		}
	default:
		if comment := value("Contents"); comment != "" {
			a.comments = append(a.comments, "> "+strings.TrimSuffix("Comment by "+value("T"), " by ")+": "+comment)
		}
	}
}

// readableName leaves out names such as f1_01[0] and Text12, which say less than the label beside the field.
var readableName = lazy.Regexp(`^\pL[\pL '/_-]{2,59}$`)

// field gives no value for one that is empty or is only a button.
func (d *document) field(widget handle, own func(key string) string) (name, value string) {
	// A widget that the form does not list is no field to PDFium, though viewers show its value.
	kind, name, value := d.integer("FPDFAnnot_GetFormFieldType", d.form, widget), own("T"), own("V")
	if kind > 0 {
		name = cmp.Or(d.text("FPDFAnnot_GetFormFieldAlternateName", d.form, widget), d.text("FPDFAnnot_GetFormFieldName", d.form, widget))
		name, value = text.OneLine(name[strings.LastIndexByte(name, '.')+1:]), text.OneLine(d.text("FPDFAnnot_GetFormFieldValue", d.form, widget))
	}
	switch {
	case kind == checkBox || kind == radioButton || kind <= 0 && own("FT") == "Btn" && own("AS") != "":
		if state := own("AS"); state != "" && state != "Off" || state == "" && d.ok("FPDFAnnot_IsChecked", d.form, widget) {
			return "", "x"
		}
		return "", " "
	case kind == comboBox || kind == listBox:
		value = cmp.Or(d.chosen(widget), value)
	case kind == textField && value != "" && d.integer("FPDFAnnot_GetFormFieldFlags", d.form, widget)&passwordFlag != 0:
		value = "••••"
	case kind > 0 && kind != textField:
		return "", ""
	}
	return readableName.FindString(name), value
}

// chosen gives the labels of a list's choices, where its value has their codes.
func (d *document) chosen(widget handle) string {
	var labels []string
	for i := range min(d.integer("FPDFAnnot_GetOptionCount", d.form, widget), maxAnnotations) {
		if d.ok("FPDFAnnot_IsOptionSelected", d.form, widget, handle(i)) {
			labels = append(labels, text.OneLine(d.text("FPDFAnnot_GetOptionLabel", d.form, widget, handle(i))))
		}
	}
	return strings.Join(labels, ", ")
}

func linkAt(links []link, glyph rectangle) string {
	x, y := level.upright(point{(glyph.from.x + glyph.to.x) / 2, (glyph.from.y + glyph.to.y) / 2})
	for _, l := range links {
		if l.box.Contains(x, y) {
			return l.address
		}
	}
	return ""
}

// among puts an entry with the words of its page as if it had been drawn there: on the line of its label, and next to it.
func (e entry) among(words []layout.Word, t turn) []layout.Word {
	box := t.box(e.place)
	word := layout.Word{Text: "[" + e.value + "]", Left: box.Left + 1, Right: box.Right - 1, Style: layout.Style{Size: 10}, Spaced: true}
	word.Baseline = min((box.Top+box.Bottom)/2+3, box.Top+14)
	if len(words) == 0 {
		return []layout.Word{word}
	}
	distance := func(w layout.Word) float64 {
		return max(w.Left-box.Right, box.Left-w.Right, 0) + 20*max(math.Abs(w.Baseline-word.Baseline)-4, 0)
	}
	nearest := slices.MinFunc(words, func(a, b layout.Word) int { return cmp.Compare(distance(a), distance(b)) })
	at := slices.Index(words, nearest)
	if word.Size = nearest.Size; math.Abs(nearest.Baseline-word.Baseline) < 0.7*word.Size {
		word.Baseline = nearest.Baseline
	}
	// Without its label before it, a value needs the field's name.
	if e.name != "" && (nearest.Baseline != word.Baseline || nearest.Left > word.Left) {
		word.Text = "[" + e.name + ": " + e.value + "]"
	}
	if nearest.Baseline < word.Baseline || nearest.Baseline == word.Baseline && nearest.Left < word.Left {
		at++
	}
	return slices.Insert(words, at, word)
}
