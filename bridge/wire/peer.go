package wire

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
)

// answerMargin ends the other side's deadline a little before ours, so that its more exact error arrives in time.
const answerMargin = 200 * time.Millisecond

// Handler answers one request. It runs in a goroutine of its own, and ctx ends on cancel, deadline or a lost link.
type Handler func(ctx context.Context, request *Request) (*Response, error)

// Peer is one end of a link. It sends and serves any number of requests at once.
type Peer struct {
	conn   io.ReadWriteCloser
	reader *bufio.Reader
	outbox chan []byte // frames as JSON; nil hangs up
	// link ends when the connection does.
	link context.Context
	end  context.CancelFunc

	// heard counts the reads that brought something. watched says that calls give up on a silent peer.
	heard   atomic.Uint64
	watched atomic.Bool

	mu      sync.Mutex // guards the fields below
	lastID  uint32
	calls   map[uint32]pendingCall
	serving map[uint32]context.CancelFunc
}

type pendingCall struct {
	answer   chan *Response
	progress chan string
}

// NewPeer takes over conn. Call Handshake, then Serve.
func NewPeer(conn io.ReadWriteCloser) *Peer {
	link, end := context.WithCancel(context.Background())
	p := &Peer{
		conn: conn, outbox: make(chan []byte, 64), link: link, end: end,
		calls: map[uint32]pendingCall{}, serving: map[uint32]context.CancelFunc{},
	}
	p.reader = bufio.NewReader(countedReader{conn, &p.heard})
	return p
}

// Handshake exchanges hellos. When the protocols differ, it returns the other side's hello and an error naming the fix.
func (p *Peer) Handshake(ctx context.Context, ours *Hello) (*Hello, error) {
	if ours.GetProtocol() == 0 {
		ours.Protocol, ours.Version = Protocol, Version
	}
	text, err := protojson.Marshal(&Frame{Kind: &Frame_Hello{ours}})
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, p.Close)()
	written := make(chan error, 1)
	go func() { written <- writeMessage(p.conn, text) }()
	frame, err := readFrame(p.reader)
	if err == nil && frame.GetHello() == nil {
		err = errors.New("the first frame is not a hello")
	}
	if err == nil {
		err = <-written
	}
	if err != nil {
		return nil, fmt.Errorf("%w during the handshake: %w", ErrClosed, err)
	}
	return frame.GetHello(), mismatch(ours, frame.GetHello())
}

// Serve moves frames until the link ends, and returns the reason: nil for an orderly end.
func (p *Peer) Serve(handler Handler) error {
	defer p.Close()
	go p.writeOutbox()
	for {
		frame, err := readFrame(p.reader)
		if malformed, ok := errors.AsType[*malformedError](err); ok && p.failExchange(malformed) {
			continue
		}
		if errors.Is(err, io.EOF) || p.link.Err() != nil {
			return nil
		}
		if err != nil {
			p.sayWhy(err)
			return err
		}
		p.route(frame, handler)
	}
}

// sayWhy tells a peer whose stream cannot be followed why we hang up, in a response to no request.
func (p *Peer) sayWhy(cause error) {
	fault := &Fault{Code: "bad_input", Message: fmt.Sprintf("closing the link: %+q", cause.Error())}
	if errors.Is(cause, ErrTooLarge) {
		fault.Code = "too_large"
	}
	ctx, cancel := context.WithTimeout(p.link, time.Second)
	defer cancel()
	if p.send(ctx, faultFrame(0, fault)) != nil {
		return
	}
	select {
	case p.outbox <- nil:
		<-ctx.Done()
	case <-ctx.Done():
	}
}

// Close ends the link, fails the calls that wait, and cancels the requests being served.
func (p *Peer) Close() {
	p.end()
	p.conn.Close()
}

// Done is closed when the link has ended.
func (p *Peer) Done() <-chan struct{} { return p.link.Done() }

// Call sends a request and waits for its answer. The deadline and cancellation of ctx reach the other side.
func (p *Peer) Call(ctx context.Context, request *Request) (*Response, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if p.link.Err() != nil {
		return nil, ErrNotSent
	}
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		request.TimeoutMs = uint32(max(left-answerMargin, left/2, time.Millisecond).Milliseconds())
	}
	ctx, stopWatching := p.watch(ctx)
	defer stopWatching()
	call := pendingCall{make(chan *Response, 1), make(chan string, 16)}
	id := p.nextID()
	p.mu.Lock()
	p.calls[id] = call
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		delete(p.calls, id)
		p.mu.Unlock()
	}()

	if err := p.send(ctx, &Frame{Id: id, Kind: &Frame_Request{request}}); errors.Is(err, ErrClosed) {
		return nil, ErrNotSent
	} else if err != nil {
		return nil, silenceOr(ctx, err)
	}
	return p.await(ctx, id, call)
}

// await reports progress in the caller's goroutine, so that a slow reporter holds up only its own call.
func (p *Peer) await(ctx context.Context, id uint32, call pendingCall) (*Response, error) {
	for {
		select {
		case message := <-call.progress:
			Report(ctx, "%s", message)
		case response := <-call.answer:
			for len(call.progress) > 0 {
				Report(ctx, "%s", <-call.progress)
			}
			return unwrap(response)
		case <-ctx.Done():
			p.post(&Frame{Id: id, Kind: &Frame_Cancel{&Cancel{}}})
			if response := p.lastWord(ctx, call); response != nil {
				return unwrap(response)
			}
			return nil, silenceOr(ctx, ctx.Err())
		case <-p.Done():
			if len(call.answer) > 0 {
				return unwrap(<-call.answer)
			}
			return nil, ErrClosed
		}
	}
}

func unwrap(response *Response) (*Response, error) {
	if fault := response.GetFault(); fault != nil {
		return nil, fault
	}
	return response, nil
}

func (p *Peer) route(frame *Frame, handler Handler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	id := frame.GetId()
	switch kind := frame.GetKind().(type) {
	case *Frame_Request:
		ctx, cancel := context.WithCancel(p.link)
		p.serving[id] = cancel
		go func() {
			defer cancel()
			p.answer(ctx, id, kind.Request, handler)
		}()
	case *Frame_Cancel:
		if cancel, ok := p.serving[id]; ok {
			cancel()
		}
	case *Frame_Progress:
		if call, ok := p.calls[id]; ok {
			select {
			case call.progress <- kind.Progress.GetMessage():
			default:
			}
		}
	case *Frame_Response:
		if call, ok := p.calls[id]; ok {
			delete(p.calls, id)
			call.answer <- kind.Response
		}
	}
}

func (p *Peer) answer(ctx context.Context, id uint32, request *Request, handler Handler) {
	if ms := request.GetTimeoutMs(); ms > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(ms)*time.Millisecond)
		defer cancel()
	}
	ctx = WithProgress(ctx, func(message string) {
		p.offer(&Frame{Id: id, Kind: &Frame_Progress{&Progress{Message: message}}})
	})
	response, err := runHandler(ctx, handler, request)
	p.mu.Lock()
	delete(p.serving, id)
	p.mu.Unlock()
	if err == nil {
		err = p.send(p.link, &Frame{Id: id, Kind: &Frame_Response{response}})
	}
	if err != nil {
		_ = p.send(p.link, faultFrame(id, err)) // fails only when nobody is left to tell
	}
}

func runHandler(ctx context.Context, handler Handler, request *Request) (response *Response, err error) {
	defer Recover(&err)
	if handler == nil || request.GetOp() == nil {
		return nil, ErrUnknownOperation
	}
	if response, err = handler(ctx, request); response == nil {
		response = &Response{}
	}
	return response, err
}

// failExchange fails only the request that a malformed frame belongs to, and reports whether it found one.
func (p *Peer) failExchange(malformed *malformedError) bool {
	var frame struct {
		ID                uint32
		Request, Response json.RawMessage
	}
	if json.Unmarshal(malformed.text, &frame) != nil || frame.ID == 0 {
		return false
	}
	switch {
	case frame.Request != nil:
		p.post(faultFrame(frame.ID, &Fault{Code: "bad_input", Message: malformed.Error()}))
	case frame.Response != nil:
		p.route(faultFrame(frame.ID, malformed), nil)
	}
	return true
}

func (p *Peer) send(ctx context.Context, frame *Frame) error {
	text, err := protojson.Marshal(frame)
	if err != nil {
		return err
	}
	if len(text) > maxMessageBytes {
		return ErrTooLarge
	}
	select {
	case p.outbox <- text:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-p.Done():
		return ErrClosed
	}
}

// offer sends a frame unless the other side has stopped reading: a slow peer must not hold up anyone else.
func (p *Peer) offer(frame *Frame) (sent bool) {
	text, err := protojson.Marshal(frame)
	if err != nil {
		return false
	}
	select {
	case p.outbox <- text:
		return true
	default:
		return false
	}
}

// post sends a frame that must not be dropped, without waiting for room in the outbox.
func (p *Peer) post(frame *Frame) {
	if !p.offer(frame) {
		go p.send(p.link, frame) //nolint:errcheck // fails only when nobody is left to tell
	}
}

func (p *Peer) writeOutbox() {
	for {
		select {
		case text := <-p.outbox:
			if text == nil || writeMessage(p.conn, text) != nil {
				p.Close()
			}
		case <-p.Done():
			return
		}
	}
}
