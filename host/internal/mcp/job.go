package mcp

import (
	"context"
	"sync"
	"time"

	"tabwire/bridge/wire"
)

// call is what an agent asks for. Two are equal if they have the same tool and arguments.
type call struct {
	tool string
	// arguments are JSON with sorted keys.
	arguments string
	readOnly  bool
}

type work func(context.Context) (*wire.ToolResult, error)

// job is a call at work. It can outlast the request that started it.
type job struct {
	call
	cancel context.CancelFunc
	done   chan struct{}

	// These are set when done closes.
	result *wire.ToolResult
	err    error
	ended  time.Time

	mu       sync.Mutex
	progress string
	// listener passes progress to the request that is waiting, if any.
	listener func(string)
}

func startJob(ctx context.Context, c call, run work) *job {
	ctx, cancel := context.WithCancel(ctx)
	j := &job{call: c, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(j.done)
		defer cancel()
		defer wire.Recover(&j.err)
		j.result, j.err = run(wire.WithProgress(ctx, j.report))
		j.ended = time.Now()
	}()
	return j
}

func (j *job) report(message string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress = message
	if j.listener != nil {
		j.listener(message)
	}
}

func (j *job) listen(listener func(string)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.listener = listener
	if listener != nil && j.progress != "" {
		listener(j.progress)
	}
}

func (j *job) lastProgress() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.progress
}

func (j *job) isDone() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// await reports whether the job ended before the time was due. Cancelling the request cancels the job.
func (j *job) await(request context.Context, due <-chan time.Time) bool {
	j.listen(func(message string) { wire.Report(request, "%s", message) })
	defer j.listen(nil)
	select {
	case <-j.done:
	case <-due:
	case <-request.Done():
		j.cancel()
		<-j.done
	}
	return j.isDone()
}
