package chrome

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// answerPatience is how long a call waits for the user. The request stays open afterwards.
const answerPatience = 10 * time.Minute

type requestKey struct{}

// Patiently runs work. If that fails for want of the user's answer and someone is there to give it, it waits and runs
// work again. The wait falls between the runs, so a deadline that work sets never cuts it short.
func Patiently[T any](ctx context.Context, b *Browser, work func(context.Context) (T, error)) (T, error) {
	if b == nil || !b.caller.GetAttended() {
		return work(ctx)
	}
	waiting, cancel := context.WithTimeout(ctx, answerPatience)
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

// noteRequest tells Patiently which request a call has met. The error itself may be reworded on its way there.
func noteRequest(ctx context.Context, err error) {
	request, patient := ctx.Value(requestKey{}).(*atomic.Pointer[string])
	if refusal, ok := errors.AsType[*wire.Fault](err); patient && ok && refusal.GetRequest() != "" {
		request.CompareAndSwap(nil, &refusal.Request)
	}
}
