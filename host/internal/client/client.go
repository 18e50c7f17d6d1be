// Package client talks to a host over its socket.
package client

import (
	"context"
	"errors"
	"io/fs"

	"google.golang.org/protobuf/types/known/structpb"

	"tabwire/bridge/disk"
	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// Client is a connection to one host. It may be used from many goroutines.
type Client struct {
	peer *wire.Peer
	// Host is what the host said of itself.
	Host *wire.Hello
	disk *disk.Disk // nil unless this is the caller itself
}

// Dial connects and exchanges hellos. ctx bounds only that.
func Dial(ctx context.Context, path string, hello *wire.ClientHello) (*Client, error) {
	return DialFor(ctx, path, hello, nil)
}

// DialWithFiles is Dial for the caller itself, whose files the host reads and writes through the link.
func DialWithFiles(ctx context.Context, path string, hello *wire.ClientHello, caller disk.Caller) (*Client, error) {
	files := disk.New(caller)
	client, err := DialFor(ctx, path, hello, files.Answer)
	if err != nil {
		return nil, err
	}
	client.disk = files
	go func() {
		<-client.Done()
		files.Close()
	}()
	return client, nil
}

// DialFor is Dial for a client that answers the host's own requests, such as one for a summary.
func DialFor(ctx context.Context, path string, hello *wire.ClientHello, answer wire.Handler) (*Client, error) {
	conn, err := socket.Dial(ctx, path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, sandboxed(err)
	} else if err != nil {
		return nil, fault.New(fault.NoBrowser, "cannot reach the host: %v; run `tabwire doctor`", err)
	}
	peer := wire.NewPeer(conn)
	host, err := peer.Handshake(ctx, &wire.Hello{Role: &wire.Hello_Client{Client: hello}})
	if err != nil {
		peer.Close()
		return nil, err
	}
	peer.WatchForSilence()
	go peer.Serve(answer) //nolint:errcheck // a lost link fails the calls that wait on it
	return &Client{peer: peer, Host: host}, nil
}

// Close ends the connection and cancels its calls. The agent session lives on.
func (c *Client) Close() {
	c.peer.Close()
	if c.disk != nil {
		c.disk.Close() // now, since the process may be about to exit
	}
}

// Peer is the link itself, for a host that passes requests on to another.
func (c *Client) Peer() *wire.Peer { return c.peer }

// Done is closed when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.peer.Done() }

// CallTool runs a tool. Its progress goes to the reporter of ctx.
func (c *Client) CallTool(ctx context.Context, name string, arguments map[string]any, keyOrder ...string) (*wire.ToolResult, error) {
	fields, err := structpb.NewStruct(arguments)
	if err != nil {
		return nil, fault.New(fault.BadInput, "cannot send the arguments of %s: %v", name, err)
	}
	call := &wire.CallTool{Name: name, Arguments: fields, KeyOrder: keyOrder}
	response, err := c.peer.Call(ctx, &wire.Request{Op: &wire.Request_CallTool{CallTool: call}})
	return response.GetTool(), err
}

// Status asks the host how it is, which includes a round trip to its extension.
func (c *Client) Status(ctx context.Context) (*wire.HostStatus, error) {
	response, err := c.peer.Call(ctx, &wire.Request{Op: &wire.Request_GetStatus{GetStatus: &wire.GetStatus{}}})
	return response.GetStatus(), err
}

// EndSession closes the agent session's tabs and forgets its cached pages.
func (c *Client) EndSession(ctx context.Context) error {
	_, err := c.peer.Call(ctx, &wire.Request{Op: &wire.Request_EndSession{EndSession: &wire.EndSession{}}})
	return err
}

// Stop closes every session's tabs and returns when the host has hung up to exit.
func (c *Client) Stop(ctx context.Context) error {
	_, err := c.peer.Call(ctx, &wire.Request{Op: &wire.Request_Stop{Stop: &wire.Stop{}}})
	if errors.Is(err, wire.ErrClosed) {
		return nil
	}
	return err
}
