package wire

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
)

var (
	// ErrClosed means that the link ended before the answer came.
	ErrClosed = errors.New("the connection closed")
	// ErrNotSent is an ErrClosed for a request that never left.
	ErrNotSent = fmt.Errorf("%w before the request was sent", ErrClosed)
	// ErrTooLarge means that a frame or a chunked message is past its limit.
	ErrTooLarge = errors.New("the message is too large")
	// ErrUnknownOperation answers a request that this side does not serve, most likely from a newer peer.
	ErrUnknownOperation error = &Fault{
		Code:    "unsupported",
		Message: "this part of tabwire does not know the operation: run `tabwire install` to bring all parts to one version",
	}
)

// Error makes a fault usable as an error on either side of a link.
func (f *Fault) Error() string { return f.GetMessage() }

func faultFrame(id uint32, err error) *Frame {
	fault := &Fault{Code: "internal", Message: strings.ToValidUTF8(err.Error(), "\uFFFD")}
	if known, ok := errors.AsType[*Fault](err); ok {
		fault.Code = known.GetCode()
	}
	return &Frame{Id: id, Kind: &Frame_Response{&Response{Result: &Response_Fault{fault}}}}
}

// Recover turns a panic into an error when it is deferred, so that one odd page cannot end every agent's session.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("panic while serving a request", "cause", cause, "stack", string(debug.Stack()))
		*err = fmt.Errorf("tabwire met a bug of its own (%v); please report it", cause)
	}
}
