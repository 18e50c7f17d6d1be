package video

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"time"
)

const (
	tick = 10 * time.Millisecond
	// minTicks is the shortest delay that browsers keep. They stretch a shorter one to ten.
	minTicks = 2
	// headerBytes is the length of a GIF's header when it has no colour table.
	headerBytes = 13
	loopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	trailer     = ";"
)

// GIF returns a file that loops, and how many frames are in it: it ends before the one that would take it past maxBytes.
func (v Video) GIF(ctx context.Context, maxBytes int) (file []byte, frames int, err error) {
	shown := 0
	for i, frame := range v.Frames {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		until := v.Length
		if i+1 < len(v.Frames) {
			until = v.Frames[i+1].At
		}
		delay := max(int(until/tick)-shown, minTicks)
		single, err := v.singleGIF(frame, delay)
		if err != nil {
			return nil, 0, fmt.Errorf("frame %d: %w", i+1, err)
		}
		if i == 0 {
			file = append(bytes.Clone(single[:headerBytes]), loopForever...)
		} else if len(file)+len(single) > maxBytes {
			break
		}
		file = append(file, single[headerBytes:len(single)-len(trailer)]...)
		shown, frames = shown+delay, frames+1
	}
	return append(file, trailer...), frames, nil
}

// singleGIF encodes one frame as a file of its own. The library would hold all frames in memory to encode them as one.
func (v Video) singleGIF(frame Frame, delay int) ([]byte, error) {
	patch, err := png.Decode(bytes.NewReader(frame.Data))
	if err != nil {
		return nil, err
	}
	reduced := reduce(patch)
	reduced.Rect = reduced.Rect.Add(image.Pt(frame.X, frame.Y))
	var out bytes.Buffer
	err = gif.EncodeAll(&out, &gif.GIF{
		Image: []*image.Paletted{reduced}, Delay: []int{delay}, Disposal: []byte{gif.DisposalNone},
		Config: image.Config{Width: v.Width, Height: v.Height},
	})
	return out.Bytes(), err
}
