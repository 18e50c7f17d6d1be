package pdf

import (
	"errors"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// line is a line of text with the little geometry that tells headings, paragraphs and code apart. Units are points.
type line struct {
	text   string
	x, y   float64 // where its first character stands; y grows upwards
	lastY  float64 // below y if PDFium joined lines at a hyphen
	size   float64
	isCode bool
}

// glyph is how one character is set.
type glyph struct {
	x, y, size float64
	monospaced bool
}

func readPage(engine pdfium.Pdfium, page requests.Page) ([]line, error) {
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	text := textPage{engine, loaded.TextPage}
	lines, err := text.lines()
	_, closeErr := engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return lines, errors.Join(err, closeErr)
}

type textPage struct {
	engine pdfium.Pdfium
	handle references.FPDF_TEXTPAGE
}

func (p textPage) lines() ([]line, error) {
	count, err := p.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.handle})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	all, err := p.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: p.handle, Count: count.Count})
	if err != nil {
		return nil, err
	}

	var lines []line
	index := 0
	for raw := range strings.Lines(all.Text) {
		start := index + utf16Length(raw[:len(raw)-len(strings.TrimLeftFunc(raw, unicode.IsSpace))])
		index += utf16Length(raw)
		text := strings.TrimSpace(raw)
		if printable(text) == "" {
			continue
		}
		// Each question is a call into WebAssembly, so only the ends of a line are examined.
		first, last := p.glyphAt(start), p.glyphAt(start+utf16Length(text)-1)
		lines = append(lines, line{
			text: printable(text), x: first.x, y: first.y, lastY: last.y,
			size:   math.Round(min(first.size, last.size)*2) / 2,
			isCode: first.monospaced && last.monospaced && p.isMonospacedAmid(start, text),
		})
	}
	return lines, nil
}

// isMonospacedAmid examines a word in the middle of a line, since prose may begin and end with an identifier.
func (p textPage) isMonospacedAmid(start int, text string) bool {
	return p.glyphAt(start + utf16Length(text[:strings.LastIndexByte(text[:len(text)/2], ' ')+1])).monospaced
}

const fixedPitchFlag = 1

// Many embedded fonts leave the flag unset.
var monospacedFont = regexp.MustCompile(`(?i)mono(?:[^t]|$)|monl|courier|consol|menlo|typewriter|code|(?:cm|sf|ec)s?l?tt`)

// glyphAt leaves at zero whatever PDFium cannot tell, which costs layout and no text.
func (p textPage) glyphAt(textIndex int) (g glyph) {
	char, err := p.engine.FPDFText_GetCharIndexFromTextIndex(
		&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: p.handle, NTextIndex: textIndex})
	if err != nil {
		return g
	}
	at := requests.FPDFText_GetCharOrigin{TextPage: p.handle, Index: char.CharIndex}
	if origin, err := p.engine.FPDFText_GetCharOrigin(&at); err == nil {
		g.x, g.y = origin.X, origin.Y
	}
	if font, err := p.engine.FPDFText_GetFontSize((*requests.FPDFText_GetFontSize)(&at)); err == nil {
		g.size = font.FontSize
	}
	if scale, err := p.engine.FPDFText_GetMatrix((*requests.FPDFText_GetMatrix)(&at)); err == nil {
		g.size *= math.Hypot(float64(scale.Matrix.C), float64(scale.Matrix.D))
	}
	if font, err := p.engine.FPDFText_GetFontInfo((*requests.FPDFText_GetFontInfo)(&at)); err == nil {
		g.monospaced = font.Flags&fixedPitchFlag != 0 || monospacedFont.MatchString(font.FontName)
	}
	return g
}

// printable drops control characters, and U+FFFE, which PDFium leaves where it joined a hyphenated word.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == 0xfffe || r != '\t' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}

func utf16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
