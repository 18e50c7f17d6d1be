// Package fault holds the error codes that tabwire reports.
package fault

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tabwire/bridge/wire"
)

// Code tells a program what kind of failure it met. Codes are only ever added.
type Code string

// The codes are described in docs/reference.md.
const (
	BadInput       Code = "bad_input"
	NoBrowser      Code = "no_browser"
	Network        Code = "network"
	HTTPStatus     Code = "http_status"
	Timeout        Code = "timeout"
	Cancelled      Code = "cancelled"
	TooLarge       Code = "too_large"
	Unsupported    Code = "unsupported"
	Blocked        Code = "blocked"
	LoginRequired  Code = "login_required"
	ChangedLayout  Code = "changed_layout"
	NeedsApproval  Code = "needs_approval"
	Denied         Code = "denied"
	NotFound       Code = "not_found"
	Ambiguous      Code = "ambiguous"
	NotActionable  Code = "not_actionable"
	StaleRef       Code = "stale_ref"
	DialogOpen     Code = "dialog_open"
	TabGone        Code = "tab_gone"
	OutcomeUnknown Code = "outcome_unknown"
	Internal       Code = "internal"
)

// New returns a failure whose message says what failed, on what, and the next step.
func New(code Code, format string, args ...any) error {
	return &wire.Fault{Code: string(code), Message: fmt.Sprintf(format, args...)}
}

// From gives any error a code, keeping the context that wrapping added to its message.
func From(err error) *wire.Fault {
	return &wire.Fault{Code: string(CodeOf(err)), Message: err.Error()}
}

// CodeOf returns the code of err, or "" for nil.
func CodeOf(err error) Code {
	if known, ok := errors.AsType[*wire.Fault](err); ok {
		return Code(known.GetCode())
	}
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.DeadlineExceeded):
		return Timeout
	case errors.Is(err, context.Canceled):
		return Cancelled
	case errors.Is(err, wire.ErrClosed):
		return NoBrowser
	case errors.Is(err, wire.ErrTooLarge):
		return TooLarge
	default:
		return Internal
	}
}

// Is reports whether err has one of the codes.
func Is(err error, codes ...Code) bool {
	return slices.Contains(codes, CodeOf(err))
}
