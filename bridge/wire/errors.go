package wire

import "errors"

var (
	// ErrClosed means that the link ended before the answer came.
	ErrClosed = errors.New("the connection closed")
	// ErrTooLarge means that a frame or a chunked message is past its limit.
	ErrTooLarge = errors.New("the message is too large")
)

// Error makes a fault usable as an error on either side of a link.
func (f *Fault) Error() string { return f.GetMessage() }
