package video

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

const maxColors = 256

// shade gathers the pixels whose colours agree in the top five bits of each channel.
type shade struct {
	// color is that of most of them, if most share one. So a page's flat areas keep their exact colours.
	color color.NRGBA
	lead  int
	count int
	// index and distance are those of the nearest colour in the palette so far.
	index    uint8
	distance float64
}

func shadeOf(pixel []uint8) int { return int(pixel[0]>>3)<<10 | int(pixel[1]>>3)<<5 | int(pixel[2]>>3) }

// reduce gives a picture a palette of its own, whose first colour is transparent. It does not dither, which would blur text.
func reduce(picture image.Image) *image.Paletted {
	source, ok := picture.(*image.NRGBA)
	if !ok {
		source = image.NewNRGBA(picture.Bounds())
		draw.Draw(source, source.Rect, picture, source.Rect.Min, draw.Src)
	}
	shades := make([]*shade, 1<<15)
	var used []*shade
	for at := 0; at < len(source.Pix); at += 4 {
		pixel := source.Pix[at : at+4]
		if pixel[3] == 0 {
			continue
		}
		key := shadeOf(pixel)
		if shades[key] == nil {
			shades[key] = &shade{distance: math.MaxFloat32}
			used = append(used, shades[key])
		}
		shades[key].add(color.NRGBA{pixel[0], pixel[1], pixel[2], 255})
	}
	reduced := image.NewPaletted(source.Rect, choose(used))
	for at := range reduced.Pix {
		if pixel := source.Pix[4*at : 4*at+4]; pixel[3] != 0 {
			reduced.Pix[at] = shades[shadeOf(pixel)].index
		}
	}
	return reduced
}

// add keeps a running majority vote.
func (s *shade) add(pixel color.NRGBA) {
	s.count++
	if s.lead == 0 {
		s.color = pixel
	}
	if s.color == pixel {
		s.lead++
	} else {
		s.lead--
	}
}

// choose adds, one by one, the shade that the palette so far serves worst.
func choose(shades []*shade) color.Palette {
	palette := color.Palette{color.NRGBA{}}
	for len(palette) < maxColors {
		var worst *shade
		loss := 0.0
		for _, s := range shades {
			if own := s.distance * float64(s.count); own > loss {
				worst, loss = s, own
			}
		}
		if worst == nil {
			break
		}
		for _, s := range shades {
			r, g, b := float64(s.color.R)-float64(worst.color.R), float64(s.color.G)-float64(worst.color.G), float64(s.color.B)-float64(worst.color.B)
			if distance := r*r + g*g + b*b; distance < s.distance {
				s.distance, s.index = distance, uint8(len(palette))
			}
		}
		palette = append(palette, worst.color)
	}
	return palette
}
