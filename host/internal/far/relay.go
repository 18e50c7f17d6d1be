package far

import (
	"context"
	"io"
	"net"

	"github.com/hashicorp/yamux"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/launch"
	"tabwire/host/internal/text"
)

// Relay offers a host's socket on the agent's machine, and passes each connection over the link until that ends.
func Relay(ctx context.Context, dir home.Dir, conn io.ReadWriteCloser) error {
	defer conn.Close()
	profile, rest, err := awaitGreeting(ctx, conn)
	if err != nil {
		greet(conn, greeting{}) // from which the other side learns the same
		return err
	}
	label := text.Field(profile.Label)
	if err := launch.NoteRelay(dir, label); err != nil {
		return err
	}
	listener, err := socket.Listen(dir, socket.Host{ID: socket.RelayPrefix + label, Label: label, Kind: socket.Everyday, Browser: text.Field(profile.Browser)})
	if err != nil {
		return err
	}
	defer listener.Close()
	// The other side takes the greeting to mean that agents here can use its browser.
	greet(conn, greeting{})
	link, err := yamux.Client(rest, muxSettings())
	if err != nil {
		return err
	}
	defer link.Close()
	go func() {
		select {
		case <-ctx.Done():
		case <-link.CloseChan():
		}
		listener.Close()
	}()
	for {
		client, err := listener.Accept()
		if err != nil {
			return listener.Close()
		}
		go pass(client, link)
	}
}

func pass(client net.Conn, link *yamux.Session) {
	defer client.Close()
	stream, err := link.Open()
	if err != nil {
		return
	}
	// Whichever way the copy ends, hanging up is what tells the other end.
	go func() {
		_, _ = io.Copy(stream, client)
		stream.Close()
	}()
	_, _ = io.Copy(client, stream)
}
