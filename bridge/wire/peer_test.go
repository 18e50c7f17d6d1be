package wire

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

func pair(t *testing.T, handler Handler) (caller, server *Peer) {
	left, right := net.Pipe()
	caller, server = NewPeer(left), NewPeer(right)
	go caller.Serve(nil)     //nolint:errcheck // the tests look at the calls
	go server.Serve(handler) //nolint:errcheck
	t.Cleanup(caller.Close)
	return caller, server
}

func ask(text string) *Request { return &Request{Op: &Request_Complete{&Complete{Prompt: text}}} }

func echo(_ context.Context, request *Request) (*Response, error) {
	return &Response{Result: &Response_Completion{&Completion{Text: request.GetComplete().GetPrompt()}}}, nil
}

func TestConcurrentCallsOfAnySizeGetTheirOwnAnswers(t *testing.T) {
	caller, _ := pair(t, echo)
	random := rand.New(rand.NewPCG(1, 2))
	var calls sync.WaitGroup
	for i := range 24 {
		unit := []string{"a", `"\`, "é", "漢", "🙂", "\x01"}[i%6]
		text := fmt.Sprint(i) + strings.Repeat(unit, random.IntN(1+chunkBytes*(i%4)/3))
		calls.Go(func() {
			response, err := caller.Call(t.Context(), ask(text))
			if err != nil || response.GetCompletion().GetText() != text {
				t.Errorf("call %d came back changed: %v", i, err)
			}
		})
	}
	calls.Wait()
}

func TestNoFrameReachesChromesLimit(t *testing.T) {
	var sent bytes.Buffer
	if err := writeMessage(&sent, bytes.Repeat([]byte(`\"`), 2<<20)); err != nil {
		t.Fatal(err)
	}
	for sent.Len() > 0 {
		if frame, err := readPrefixed(&sent); err != nil || len(frame) > 1_048_000 {
			t.Fatalf("a frame of %d bytes: %v", len(frame), err)
		}
	}
}

func TestProgressDeadlineAndCancelCrossTheLink(t *testing.T) {
	ended := make(chan error, 1)
	caller, _ := pair(t, func(ctx context.Context, _ *Request) (*Response, error) {
		_, bounded := ctx.Deadline()
		Report(ctx, "bounded: %v", bounded)
		<-ctx.Done()
		ended <- ctx.Err()
		return nil, ctx.Err()
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	reported := make(chan string, 1)
	_, err := caller.Call(WithProgress(ctx, func(message string) { reported <- message; cancel() }), ask(""))
	if message := <-reported; message != "bounded: true" || !errors.Is(err, context.Canceled) {
		t.Errorf("progress %q, error %v", message, err)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the handler ended with %v", err)
	}
}

func TestLostLinkFailsTheCallsThatWait(t *testing.T) {
	var server *Peer
	caller, server := pair(t, func(context.Context, *Request) (*Response, error) {
		server.Close()
		return nil, nil
	})
	if _, err := caller.Call(t.Context(), ask("")); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestABadRequestFailsAlone(t *testing.T) {
	caller, _ := pair(t, func(ctx context.Context, request *Request) (*Response, error) {
		switch request.GetComplete().GetPrompt() {
		case "panic":
			panic("odd page")
		case "bytes":
			return echo(ctx, ask("\xff"))
		}
		return echo(ctx, request)
	})
	for request, code := range map[*Request]string{ask("panic"): "internal", ask("bytes"): "internal", {}: "unsupported"} {
		_, err := caller.Call(t.Context(), request)
		if fault, _ := errors.AsType[*Fault](err); fault.GetCode() != code {
			t.Errorf("%v gave %v, want %s", request, err, code)
		}
	}
	if _, err := caller.Call(t.Context(), ask("fine")); err != nil {
		t.Errorf("the link did not survive: %v", err)
	}
}

func TestMismatchNamesTheFixOnBothSides(t *testing.T) {
	host := &Hello_Host{&HostHello{}}
	for fix, hellos := range map[string][2]*Hello{
		"chrome://extensions":    {{Protocol: 2, Role: host}, {Protocol: 1, Role: &Hello_Extension{&ExtensionHello{}}}},
		"restart the agent":      {{Protocol: 2, Role: host}, {Protocol: 1, Role: &Hello_Client{&ClientHello{}}}},
		"from the newer version": {{Protocol: 1, Role: host}, {Protocol: 2, Role: &Hello_Client{&ClientHello{}}}},
	} {
		left, right := net.Pipe()
		var sides sync.WaitGroup
		for i, conn := range []net.Conn{left, right} {
			sides.Go(func() {
				if _, err := NewPeer(conn).Handshake(t.Context(), hellos[i]); err == nil || !strings.Contains(err.Error(), fix) {
					t.Errorf("side %d got %v, want %q", i, err, fix)
				}
			})
		}
		sides.Wait()
	}
}

func TestOversizedFrameIsRefusedUnread(t *testing.T) {
	if _, err := readFrame(bytes.NewReader(binary.LittleEndian.AppendUint32(nil, maxFrameBytes+1))); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestTypeScriptHasTheSameVersions(t *testing.T) {
	for path, want := range map[string]string{
		"peer.ts":            fmt.Sprintf("PROTOCOL = %d;", Protocol),
		"../../package.json": fmt.Sprintf(`"version": %q`, Version),
	} {
		if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s (%v)", path, want, err)
		}
	}
}

func FuzzReadFrame(f *testing.F) {
	for _, texts := range [][]string{
		{`{"id":1,"request":{"ping":{}}}`},
		{`{"chunk":{"text":"{\"id\""}}`, `{"chunk":{"text":":7}","last":true}}`},
		{`{"id":-1}`}, {`[`}, {``},
	} {
		var stream bytes.Buffer
		for _, text := range texts {
			if err := writePrefixed(&stream, []byte(text)); err != nil {
				f.Fatal(err)
			}
		}
		f.Add(stream.Bytes())
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		if frame, err := readFrame(bytes.NewReader(stream)); (frame == nil) == (err == nil) {
			t.Errorf("frame %v with error %v", frame, err)
		}
	})
}

func TestACancelIsSentEvenWhenTheOutboxIsFull(t *testing.T) {
	left, right := net.Pipe()
	caller := NewPeer(left)
	go caller.Serve(nil) //nolint:errcheck // the test looks at the frames
	t.Cleanup(caller.Close)
	far := bufio.NewReader(right)

	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		_, _ = caller.Call(ctx, ask("work"))
	}()
	request, err := readFrame(far)
	if err != nil {
		t.Fatal(err)
	}
	// One frame more than the outbox holds is in the writer's hands.
	for range cap(caller.outbox) + 1 {
		caller.outbox <- []byte("{}")
	}
	cancel()
	<-returned
	_ = right.SetReadDeadline(time.Now().Add(time.Minute))
	for {
		frame, err := readFrame(far)
		if err != nil {
			t.Fatalf("no cancel came: %v", err)
		}
		if frame.GetCancel() != nil && frame.GetId() == request.GetId() {
			return
		}
	}
}

func TestAStuckReporterHoldsUpOnlyItsOwnCall(t *testing.T) {
	caller, _ := pair(t, func(ctx context.Context, request *Request) (*Response, error) {
		Report(ctx, "working")
		return echo(ctx, request)
	})
	stuck := make(chan struct{})
	go caller.Call(WithProgress(t.Context(), func(string) { //nolint:errcheck // it ends with the test
		close(stuck)
		<-t.Context().Done()
	}), ask("first"))
	<-stuck
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := caller.Call(ctx, ask("second")); err != nil {
		t.Error(err)
	}
}

func TestARequestOnAClosedLinkWasNotSent(t *testing.T) {
	caller, _ := pair(t, echo)
	caller.Close()
	if _, err := caller.Call(t.Context(), ask("late")); !errors.Is(err, ErrNotSent) || !errors.Is(err, ErrClosed) {
		t.Errorf("got %v", err)
	}
}
