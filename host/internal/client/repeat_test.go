package client

import (
	"context"
	"net"
	"sync/atomic"
	"testing"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

func TestOnlyAReadIsRepeatedAfterALostLink(t *testing.T) {
	for name, test := range map[string]struct {
		readOnly bool
		// The link is lost so many times while connecting, and then so many times after the call has arrived.
		lostBefore, lostAfter, arrived int32
		want                           fault.Code
	}{
		"a read":                    {true, 0, 1, 2, ""},
		"a read, twice":             {true, 0, 2, 2, fault.NoBrowser},
		"an action":                 {false, 0, 1, 1, fault.OutcomeUnknown},
		"an action never sent":      {false, 1, 0, 1, ""},
		"an action on a second try": {false, 1, 1, 1, fault.OutcomeUnknown},
	} {
		var dialled, arrived atomic.Int32
		reach := func(context.Context) (*Client, func(), error) {
			if dialled.Add(1) <= test.lostBefore {
				return nil, nil, wire.ErrClosed
			}
			near, far := net.Pipe()
			client, host := &Client{peer: wire.NewPeer(near)}, wire.NewPeer(far)
			go client.peer.Serve(nil) //nolint:errcheck // a lost link fails the call
			go func() {
				_ = host.Serve(func(context.Context, *wire.Request) (*wire.Response, error) {
					if arrived.Add(1) <= test.lostAfter {
						far.Close()
					}
					return &wire.Response{}, nil
				})
			}()
			return client, client.Close, nil
		}
		_, err := Call{Tool: "tool", ReadOnly: test.readOnly}.Run(t.Context(), reach)
		if fault.CodeOf(err) != test.want || arrived.Load() != test.arrived {
			t.Errorf("%s arrived %d times and gave %q: %v", name, arrived.Load(), fault.CodeOf(err), err)
		}
	}
}
