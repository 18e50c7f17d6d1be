// Package video makes a WebM or a GIF from the frames that the extension has encoded.
package video

import "time"

// Frame is a VP8 frame or, for a GIF, a PNG of what has changed, with its corner at X and Y.
type Frame struct {
	At   time.Duration
	Key  bool
	X, Y int
	Data []byte
}

// Video has its frames in order, and at least one.
type Video struct {
	Width, Height int
	// Length is when the last frame stops showing.
	Length time.Duration
	Frames []Frame
}
