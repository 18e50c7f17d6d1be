// Package picture joins a screenshot's tiles, and cuts a picture to sizes at which a model can read it.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
)

const (
	// maxSide and maxViewBytes are what the common model APIs accept among many images.
	maxSide      = 2000
	maxViewBytes = 3 << 20
	// tallestRatio lets a phone's screen through whole.
	tallestRatio = 2.3
	// overlap makes a line of text that one slice cuts whole in the next.
	overlap     = 40
	viewQuality = 85
)

// Picture is an encoded PNG or JPEG.
type Picture struct {
	Data          []byte
	MediaType     string
	Width, Height int
}

// Suffix is how the picture's file name ends.
func (p Picture) Suffix() string {
	if p.MediaType == "image/jpeg" {
		return ".jpg"
	}
	return ".png"
}

// Join stacks encoded tiles from the top down. Several become a JPEG of this quality, or a PNG for zero.
func Join(tiles [][]byte, quality int) (Picture, error) {
	if len(tiles) == 0 {
		return Picture{}, errors.New("the browser sent no picture")
	}
	whole := Picture{Data: tiles[0]}
	for _, tile := range tiles {
		config, format, err := image.DecodeConfig(bytes.NewReader(tile))
		if err != nil {
			return Picture{}, unreadable(err)
		}
		whole.MediaType, whole.Width, whole.Height = "image/"+format, max(whole.Width, config.Width), whole.Height+config.Height
	}
	if len(tiles) == 1 {
		return whole, nil
	}
	canvas, top := image.NewRGBA(image.Rect(0, 0, whole.Width, whole.Height)), 0
	for _, tile := range tiles {
		pixels, _, err := image.Decode(bytes.NewReader(tile))
		if err != nil {
			return Picture{}, unreadable(err)
		}
		draw.Draw(canvas, pixels.Bounds().Add(image.Pt(0, top)), pixels, image.Point{}, draw.Src)
		top += pixels.Bounds().Dy()
	}
	return encode(canvas, quality)
}

// Views returns the picture itself, a smaller copy or, if shrinking would blur its text, overlapping slices.
func (p Picture) Views() ([]Picture, error) {
	if max(p.Width, p.Height) <= maxSide && len(p.Data) <= maxViewBytes {
		return []Picture{p}, nil
	}
	pixels, _, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil {
		return nil, unreadable(err)
	}
	var views []Picture
	for _, part := range slicesOf(p.Width, p.Height) {
		view, err := encode(fit(pixels, part), viewQuality)
		if err != nil {
			return nil, err
		}
		views = append(views, view)
	}
	return views, nil
}

// ForModel encodes pixels that are already of a size that a model takes.
func ForModel(pixels image.Image) (Picture, error) { return encode(pixels, viewQuality) }

// slicesOf gives slices of about equal height, so that the last is no sliver.
func slicesOf(width, height int) []image.Rectangle {
	if height <= maxSide || float64(height) <= tallestRatio*float64(width) {
		return []image.Rectangle{image.Rect(0, 0, width, height)}
	}
	stride, span := max(1500, width)-overlap, height-overlap
	parts := make([]image.Rectangle, (span+stride-1)/stride)
	for i := range parts {
		parts[i] = image.Rect(0, span*i/len(parts), width, span*(i+1)/len(parts)+overlap)
	}
	return parts
}

func fit(pixels image.Image, part image.Rectangle) image.Image {
	longest := max(part.Dx(), part.Dy(), maxSide)
	view := image.NewRGBA(image.Rect(0, 0, max(1, part.Dx()*maxSide/longest), max(1, part.Dy()*maxSide/longest)))
	if longest == maxSide {
		draw.Draw(view, view.Bounds(), pixels, part.Min, draw.Src)
	} else {
		draw.BiLinear.Scale(view, view.Bounds(), pixels, part, draw.Src, nil)
	}
	return view
}

func encode(pixels image.Image, quality int) (picture Picture, err error) {
	var data bytes.Buffer
	if quality > 0 {
		picture.MediaType, err = "image/jpeg", jpeg.Encode(&data, pixels, &jpeg.Options{Quality: quality})
	} else {
		picture.MediaType, err = "image/png", (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, pixels)
	}
	picture.Data, picture.Width, picture.Height = data.Bytes(), pixels.Bounds().Dx(), pixels.Bounds().Dy()
	return picture, err
}

func unreadable(err error) error { return fmt.Errorf("the browser's picture cannot be read: %w", err) }
