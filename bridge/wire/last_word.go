package wire

import (
	"context"
	"time"
)

type lastWordKey struct{}

// WithLastWord makes a call that is cancelled wait a while for its answer, so that the other side can save its work.
func WithLastWord(ctx context.Context, wait time.Duration) context.Context {
	return context.WithValue(ctx, lastWordKey{}, wait)
}

func (p *Peer) lastWord(ctx context.Context, call pendingCall) *Response {
	wait, isWanted := ctx.Value(lastWordKey{}).(time.Duration)
	if !isWanted || IsSilence(context.Cause(ctx)) {
		return nil
	}
	select {
	case response := <-call.answer:
		return response
	case <-p.Done():
	case <-time.After(wait):
	}
	return nil
}
