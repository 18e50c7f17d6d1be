package pdf

import (
	"math"
	"strings"

	"tabwire/host/internal/document/pdf/layout"
	"tabwire/host/internal/lazy"
)

const (
	fixedPitchFlag = 1
	forceBoldFlag  = 1 << 18
)

// Many embedded fonts leave their flags unset, and PDFium guesses a weight from the width of the stems, so names say more.
var (
	monospacedFont = lazy.Regexp(`(?i)mono(?:[^t]|$)|monl|courier|consol|menlo|typewriter|code|(?:cm|sf|ec|tx|t1x)[si]?l?tt`)
	boldFont       = lazy.Regexp(`(?i)bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|ec)(?:ss)?(?:bx|sx|b\d|rb)|-bd|[a-z]tb(?:i|$)|-w[6-9]`)
	// A CJK font has one pitch too, and is not for code.
	squareFont = lazy.Regexp(`(?i)gothic|mincho|song|hei|kai|sun|batang|gulim|cjk|glyphless`)
)

type font struct {
	bold, monospaced bool
	// isDrawn is for a Type 3 font, which has no name and draws its glyphs at a scale of its own.
	isDrawn bool
}

// setting is how the characters of one text object are set.
type setting struct {
	layout.Style
	font handle
	turn turn
	// isDrawn is as in font. isVertical is for upright characters that are read downwards.
	isDrawn, isVertical bool
}

// settingOf asks about the character at index, whose text object is given.
func (d *document) settingOf(t *textPage, object handle, index int) setting {
	address := d.call("FPDFTextObj_GetFont", object)
	f, isKnown := t.fonts[address]
	if !isKnown {
		name := strings.TrimSuffix(d.buffer("FPDFFont_GetBaseFontName", address), "\x00")
		if f, isKnown = d.fontsByName[name]; !isKnown || name == "" {
			flags := max(d.integer("FPDFFont_GetFlags", address), 0)
			family := name[strings.IndexByte(name, '+')+1:]
			f = font{
				bold:       flags&forceBoldFlag != 0 || boldFont.MatchString(family),
				monospaced: (flags&fixedPitchFlag != 0 || monospacedFont.MatchString(family)) && !squareFont.MatchString(family),
				isDrawn:    name == "",
			}
			d.fontsByName[name] = f
		}
		t.fonts[address] = f
	}
	d.call("FPDFTextObj_GetFontSize", object, d.out)
	size := math.Abs(d.outFloat(0))
	d.call("FPDFText_GetMatrix", t.handle, handle(index), d.out)
	m := d.outMatrix()
	// The determinant over the length of the baseline is the height, whatever the slant.
	size *= math.Abs(m.a*m.d-m.b*m.c) / max(math.Hypot(m.a, m.b), 1e-9)
	s := setting{Style: layout.Style{Size: math.Round(size*10) / 10, Bold: f.bold, Monospaced: f.monospaced}, font: address, turn: turnOf(m), isDrawn: f.isDrawn}
	if len(t.headings) > 0 {
		s.Heading = t.headings[d.integer("FPDFPageObj_GetMarkedContentID", object)]
	}
	return s
}
