package pdf

import "math"

// PDFium's kinds of page object and of path segment.
const (
	textObject, pathObject, imageObject, formObject = 1, 2, 3, 5
	lineSegment, moveSegment                        = 0, 2
	strokedText                                     = 1
)

const (
	// thickestRule is in points.
	thickestRule = 3.0
	// maxSegments is where a page is a drawing, and its paths are no longer searched for rules.
	maxSegments = 40_000
	maxNesting  = 8
)

// drawing is what a page has besides its text.
type drawing struct {
	rules []rectangle
	// imageArea is in square points.
	imageArea float64
	segments  int
}

func (e *engine) drawingOf(page handle) *drawing {
	d := &drawing{}
	get := e.function("FPDFPage_GetObject")
	for i := range e.integer("FPDFPage_CountObjects", page) {
		e.addObject(d, e.invoke(get, page, handle(i)), identity, 0)
	}
	return d
}

func (e *engine) addObject(d *drawing, object handle, outer matrix, depth int) {
	kind := e.integer("FPDFPageObj_GetType", object)
	if kind == textObject {
		e.keepText(object)
		return
	}
	if !e.ok("FPDFPageObj_GetMatrix", object, e.out) {
		return
	}
	switch m := e.outMatrix().then(outer); {
	case kind == pathObject && d.segments < maxSegments:
		e.addRules(d, object, m)
	case kind == imageObject:
		d.imageArea += math.Abs(m.a*m.d - m.b*m.c)
	case kind == formObject && depth < maxNesting:
		for i := range e.integer("FPDFFormObj_CountObjects", object) {
			e.addObject(d, e.call("FPDFFormObj_GetObject", object, handle(i)), m, depth+1)
		}
	}
}

// keepText saves text that has no ink, such as a character of a CJK font that is not embedded. PDFium reads only text objects
// that have a width, and a stroke gives them one.
func (e *engine) keepText(object handle) {
	if !e.ok("FPDFPageObj_GetBounds", object, e.out, e.out+4, e.out+8, e.out+12) || math.Abs(e.outFloat(2)-e.outFloat(0)) >= 0.01 {
		return
	}
	e.call("FPDFTextObj_SetTextRenderMode", object, strokedText)
	e.call("FPDFPageObj_SetStrokeWidth", object, handle(math.Float32bits(1)))
	one := math.Float64bits(1)
	e.call("FPDFPageObj_Transform", object, one, 0, 0, one, 0, 0) // measures it again
}

// addRules takes the straight sides of a stroked path, and the thin shapes of a filled one.
func (e *engine) addRules(d *drawing, path handle, m matrix) {
	if !e.ok("FPDFPath_GetDrawMode", path, e.out, e.out+4) {
		return
	}
	isStroked := e.bytes(e.out+4, 1)[0] != 0
	var at point
	var shape rectangle
	add := func(r rectangle) {
		if width, height := math.Abs(r.to.x-r.from.x), math.Abs(r.to.y-r.from.y); min(width, height) <= thickestRule && max(width, height) > max(2, 2*min(width, height)) {
			d.rules = append(d.rules, r)
		}
	}
	for i := range min(e.integer("FPDFPath_CountSegments", path), maxSegments) {
		d.segments++
		segment := e.call("FPDFPath_GetPathSegment", path, handle(i))
		kind := e.integer("FPDFPathSegment_GetType", segment)
		e.call("FPDFPathSegment_GetPoint", segment, e.out, e.out+4)
		next := m.apply(point{e.outFloat(0), e.outFloat(1)})
		switch {
		case isStroked && kind == lineSegment && min(math.Abs(next.x-at.x), math.Abs(next.y-at.y)) < 0.5:
			add(rectangle{at, next})
		case isStroked:
		case kind == moveSegment:
			add(shape)
			shape = rectangle{next, next}
		default:
			shape = rectangle{point{min(shape.from.x, next.x), min(shape.from.y, next.y)}, point{max(shape.to.x, next.x), max(shape.to.y, next.y)}}
		}
		at = next
	}
	add(shape)
}
