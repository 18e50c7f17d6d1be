package pdf

import (
	"math"

	"tabwire/host/internal/document/pdf/layout"
)

// point is in the page's own space, where y grows upwards.
type point struct{ x, y float64 }

type rectangle struct{ from, to point }

// outRectangle reads an FS_RECTF, or four floats, whose corners may come in either order.
func (e *engine) outRectangle() rectangle {
	return rectangle{point{e.outFloat(0), e.outFloat(1)}, point{e.outFloat(2), e.outFloat(3)}}
}

type matrix struct{ a, b, c, d, e, f float64 }

var identity = matrix{a: 1, d: 1}

func (e *engine) outMatrix() matrix {
	return matrix{e.outFloat(0), e.outFloat(1), e.outFloat(2), e.outFloat(3), e.outFloat(4), e.outFloat(5)}
}

func (m matrix) apply(p point) point { return point{m.a*p.x + m.c*p.y + m.e, m.b*p.x + m.d*p.y + m.f} }

func (m matrix) then(n matrix) matrix {
	origin := n.apply(point{m.e, m.f})
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, origin.x, origin.y}
}

// turn is a direction of writing, in quarter turns anticlockwise.
type turn int

const (
	level turn = iota
	upwards
	upsideDown
	downwards
)

func turnOf(m matrix) turn { return turn(int(math.Round(math.Atan2(m.b, m.a)/(math.Pi/2)))+4) % 4 }

// upright gives a point in the space of a sheet, where the writing goes right and y grows downwards.
func (t turn) upright(p point) (x, y float64) {
	switch t {
	case upwards:
		return p.y, p.x
	case upsideDown:
		return -p.x, p.y
	case downwards:
		return -p.y, -p.x
	default:
		return p.x, -p.y
	}
}

func (t turn) box(r rectangle) layout.Box {
	x0, y0 := t.upright(r.from)
	x1, y1 := t.upright(r.to)
	return layout.Box{Left: min(x0, x1), Top: min(y0, y1), Right: max(x0, x1), Bottom: max(y0, y1)}
}
