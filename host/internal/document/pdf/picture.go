package pdf

import (
	"context"
	"fmt"
	"image"
	"math"
	"strconv"

	"tabwire/host/internal/document/picture"
	"tabwire/host/internal/lazy"
)

const pictureNote = "(Page %d is a picture, and its text cannot be searched.)"

var pictureNotes = lazy.Regexp(`(?m)^\(Page (\d+) is a picture,`)

// PicturesIn returns the pages in a part of a PDF's Markdown that can be read only as pictures.
func PicturesIn(markdown string) []int {
	var pages []int
	for _, match := range pictureNotes.FindAllStringSubmatch(markdown, -1) {
		number, _ := strconv.Atoi(match[1])
		pages = append(pages, number)
	}
	return pages
}

// pictureSide is the longer side, in pixels: about 140 dpi for A4, and what models take without shrinking it.
const pictureSide = 1600

// PDFium's flags for a bitmap and for drawing on it.
const (
	opaqueBitmap, white            = 0, 0xffffffff
	withAnnotations, redComesFirst = 0x01, 0x10
)

// Pictures draws pages, which count from 1.
func (r *Reader) Pictures(ctx context.Context, data []byte, pages []int) ([]picture.Picture, error) {
	return withEngine(ctx, r, func(e *engine) ([]picture.Picture, error) {
		d, err := open(e, data)
		if err != nil {
			return nil, err
		}
		pictures := make([]picture.Picture, len(pages))
		for i, number := range pages {
			if pictures[i], err = d.draw(number); err != nil {
				return nil, err
			}
		}
		return pictures, nil
	})
}

func (d *document) draw(number int) (picture.Picture, error) {
	page := d.call("FPDF_LoadPage", d.handle, handle(number-1))
	if page == 0 {
		return picture.Picture{}, damaged(fmt.Sprintf("page %d cannot be read", number))
	}
	defer d.call("FPDF_ClosePage", page)
	width, height := d.float("FPDF_GetPageWidthF", page), d.float("FPDF_GetPageHeightF", page)
	scale := pictureSide / max(width, height, 1)
	pixels := image.NewRGBA(image.Rect(0, 0, int(max(math.Round(width*scale), 1)), int(max(math.Round(height*scale), 1))))
	w, h := handle(pixels.Rect.Dx()), handle(pixels.Rect.Dy())
	bitmap := d.call("FPDFBitmap_Create", w, h, opaqueBitmap)
	defer d.call("FPDFBitmap_Destroy", bitmap)
	d.call("FPDFBitmap_FillRect", bitmap, 0, 0, w, h, white)
	d.call("FPDF_RenderPageBitmap", bitmap, page, 0, 0, w, h, 0, withAnnotations|redComesFirst)
	if d.form != 0 {
		d.call("FORM_OnAfterLoadPage", page, d.form)
		d.call("FPDF_FFLDraw", d.form, bitmap, page, 0, 0, w, h, 0, withAnnotations|redComesFirst)
		d.call("FORM_OnBeforeClosePage", page, d.form)
	}
	copy(pixels.Pix, d.bytes(d.call("FPDFBitmap_GetBuffer", bitmap), len(pixels.Pix)))
	return picture.ForModel(pixels)
}
