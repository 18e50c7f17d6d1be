package wire

import (
	"context"
	"fmt"
)

type progressKey struct{}

// WithProgress returns a context whose progress messages go to report.
func WithProgress(ctx context.Context, report func(message string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Report tells whoever waits on ctx what is happening. Peer.Call passes on what the other side reports.
func Report(ctx context.Context, format string, args ...any) {
	if report, ok := ctx.Value(progressKey{}).(func(string)); ok {
		report(fmt.Sprintf(format, args...))
	}
}
