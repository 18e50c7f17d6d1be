package wire

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"
)

// A call may rightly take minutes, so a frozen peer is known by its silence: it is pinged after pingAfter quiet
// seconds, and given up after silentAfter. bridge/pi/connection.ts has the same figures.
const (
	pingAfter   = 2
	silentAfter = 10
)

const silentMessage = "the browser or its host has stopped answering; if Chrome is frozen, restart it"

// IsSilence reports whether a call was given up because its peer, or the next one along, had frozen.
func IsSilence(err error) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.GetMessage() == silentMessage
}

// WatchForSilence makes calls fail when the other side, which must answer pings, says nothing at all for ten seconds.
func (p *Peer) WatchForSilence() { p.watched.Store(true) }

func (p *Peer) watch(ctx context.Context) (_ context.Context, stop func()) {
	if !p.watched.Load() {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		// Ticks are counted, not time, so that a pause of our own process is not taken for the other side's.
		ticks := time.NewTicker(time.Second)
		defer ticks.Stop()
		for quiet, heard := 0, p.heard.Load(); quiet < silentAfter; quiet++ {
			if quiet == pingAfter {
				p.offer(&Frame{Id: p.nextID(), Kind: &Frame_Request{&Request{Op: &Request_Ping{&Ping{}}}}})
			}
			select {
			case <-ctx.Done():
				return
			case <-ticks.C:
			}
			if now := p.heard.Load(); now != heard {
				quiet, heard = -1, now
			}
		}
		cancel(&Fault{Code: "timeout", Message: silentMessage})
	}()
	return ctx, func() { cancel(nil) }
}

func (p *Peer) nextID() uint32 {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastID++
	return p.lastID
}

func silenceOr(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); IsSilence(cause) {
		return cause
	}
	return err
}

type countedReader struct {
	io.Reader
	reads *atomic.Uint64
}

func (r countedReader) Read(buffer []byte) (int, error) {
	defer r.reads.Add(1)
	return r.Reader.Read(buffer)
}
