package chrome

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// answerTimeout is how long a call waits for the user. The request stays open afterwards.
const answerTimeout = 10 * time.Minute

type requestKey struct{}

// RetryAfterApproval runs work. If that needs the user's approval and the user is present, it waits for the answer
// and runs work again. The wait is outside work, so work's own deadline does not cut it short.
func RetryAfterApproval[T any](ctx context.Context, b *Browser, work func(context.Context) (T, error)) (T, error) {
	if b == nil || !b.caller.GetAttended() {
		return work(ctx)
	}
	waiting, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	for {
		var request atomic.Pointer[string]
		result, err := work(context.WithValue(ctx, requestKey{}, &request))
		if request.Load() == nil || !fault.Is(err, fault.NeedsApproval) {
			return result, err
		}
		await := &wire.AwaitAnswer{Request: *request.Load()}
		if _, interrupted := b.read(waiting, &wire.Request{Op: &wire.Request_AwaitAnswer{AwaitAnswer: await}}); fault.Is(interrupted, fault.Timeout) {
			return result, err
		} else if interrupted != nil {
			return result, interrupted
		}
		wire.Report(ctx, "Going on")
	}
}

// noteRequest tells RetryAfterApproval which request a call has met. The error itself may be reworded on its way there.
func noteRequest(ctx context.Context, err error) {
	request, retrying := ctx.Value(requestKey{}).(*atomic.Pointer[string])
	if refusal, ok := errors.AsType[*wire.Fault](err); retrying && ok && refusal.GetRequest() != "" {
		request.CompareAndSwap(nil, &refusal.Request)
	}
}
