package picture

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // for image.Decode

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // for image.Decode
)

// maxPixels bounds the memory that a small file can claim.
const maxPixels = 64 << 20

// Shrink returns a smaller copy of an image file that is too large for a model, and nil for any other.
func Shrink(data []byte) (*Picture, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || max(size.Width, size.Height) <= maxSide && len(data) <= maxViewBytes {
		return nil, nil //nolint:nilerr // the model may know a variant that we do not
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return nil, fmt.Errorf("it has %d×%d pixels", size.Width, size.Height)
	}
	pixels, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	// A JPEG has no transparency, and would show dark lines on black.
	view := fit(pixels, pixels.Bounds())
	paper := image.NewRGBA(view.Bounds())
	draw.Draw(paper, paper.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Bounds(), view, image.Point{}, draw.Over)
	smaller, err := ForModel(paper)
	return &smaller, err
}
