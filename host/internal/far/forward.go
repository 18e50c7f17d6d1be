package far

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"github.com/hashicorp/yamux"

	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/fault"
)

const (
	handshakeTimeout = 10 * time.Second
	// lastWordWait lets a cancelled call save what it has, as it does for a client on this machine.
	lastWordWait = 15 * time.Second
	maxClients   = 256
)

// Forwarder serves one far machine from one profile.
type Forwarder struct {
	// Machine is what the user is told the far side is.
	Machine string
	// Command reaches it. Two that end in the same word give one name, so it also tells their sessions apart.
	Command []string
	Profile socket.Host
	// Env holds this machine's variables, since its settings apply.
	Env map[string]string
	// Dial reaches the profile's host.
	Dial func(ctx context.Context, hello *wire.ClientHello, answer wire.Handler) (*client.Client, error)
}

// Serve returns when the link ends. It calls connected once the other side listens for agents.
func (f *Forwarder) Serve(ctx context.Context, conn io.ReadWriteCloser, connected func()) error {
	defer conn.Close()
	greet(conn, greeting{Label: f.Profile.Label, Browser: f.Profile.Browser})
	_, rest, err := awaitGreeting(ctx, conn)
	if err != nil {
		return err
	}
	link, err := yamux.Server(rest, muxSettings())
	if err != nil {
		return err
	}
	defer link.Close()
	connected()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for {
		stream, err := link.AcceptStreamWithContext(ctx)
		switch {
		case err != nil:
			return nil //nolint:nilerr // however a link ends, it is made again
		case link.NumStreams() > maxClients:
			stream.Close()
		default:
			go f.serveClient(ctx, stream)
		}
	}
}

// serveClient reads every frame from the far side, so that nothing but a tool's call reaches the host.
func (f *Forwarder) serveClient(ctx context.Context, stream net.Conn) {
	peer := wire.NewPeer(stream)
	defer peer.Close()
	defer context.AfterFunc(ctx, peer.Close)()
	greeting, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	hello, err := peer.Handshake(greeting, &wire.Hello{Role: &wire.Hello_Host{Host: &wire.HostHello{Kind: f.Profile.Kind}}})
	if err != nil {
		return
	}
	// The host may take a while to come back, and the client's pings are answered meanwhile.
	var (
		host        *client.Client
		unreachable error
		dialled     = make(chan struct{})
	)
	go func() {
		host, unreachable = f.Dial(ctx, f.introduce(hello.GetClient()), peer.Call)
		if close(dialled); unreachable == nil {
			select {
			case <-host.Done():
				peer.Close()
			case <-peer.Done():
			}
			host.Close()
		}
	}()
	_ = peer.Serve(func(ctx context.Context, request *wire.Request) (*wire.Response, error) {
		switch request.GetOp().(type) {
		case *wire.Request_Ping:
			return nil, nil
		case *wire.Request_CallTool, *wire.Request_GetStatus, *wire.Request_EndSession:
		default:
			return nil, fault.New(fault.Denied, "An agent on another machine can only call tools. Do that on the browser's machine.")
		}
		if <-dialled; unreachable != nil {
			// A client that keeps its connection has to make a new one for the host to be tried again.
			time.AfterFunc(time.Second, peer.Close)
			return nil, fault.New(fault.NoBrowser, "On the browser's machine: %v", unreachable)
		}
		response, err := host.Peer().Call(wire.WithLastWord(ctx, lastWordWait), request)
		if errors.Is(err, wire.ErrClosed) {
			// A hang-up, unlike an answer, tells the client that an action's outcome is unknown.
			<-peer.Done()
		}
		return response, err
	})
}
