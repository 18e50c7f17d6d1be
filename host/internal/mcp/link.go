package mcp

import (
	"context"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/tools"
)

const goodbyeTimeout = 3 * time.Second

// Connect finds or starts a host, and greets it in the name of an agent.
type Connect func(ctx context.Context, agent string, roots Roots) (*client.Client, error)

// Roots returns the folders that the agent has named as its workspace, if any.
type Roots = func(context.Context) []string

// link connects at the first call and again after the host has gone, for the server outlives browsers.
type link struct {
	connect Connect
	roots   roots
	// current holds the client, or nil. Taking it out is the lock, which a cancelled call can stop waiting for.
	current chan *client.Client
}

func newLink(connect Connect) *link {
	l := &link{connect: connect, current: make(chan *client.Client, 1)}
	l.current <- nil
	return l
}

func (l *link) call(ctx context.Context, agent string, tool *tools.Tool, arguments map[string]any, keyOrder []string) (*wire.ToolResult, error) {
	call := client.Call{Tool: tool.Name, ReadOnly: tool.ReadOnly, Arguments: arguments, KeyOrder: keyOrder}
	return call.Run(ctx, func(ctx context.Context) (*client.Client, func(), error) {
		host, err := l.client(ctx, agent)
		return host, func() {}, err // the connection is kept for the next call
	})
}

func (l *link) client(ctx context.Context, agent string) (host *client.Client, err error) {
	select {
	case host = <-l.current:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if !isOpen(host) {
		host, err = l.connect(ctx, agent, l.roots.list)
	}
	l.current <- host
	return host, err
}

func isOpen(host *client.Client) bool {
	if host == nil {
		return false
	}
	select {
	case <-host.Done():
		return false
	default:
		return true
	}
}

func (l *link) end(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, goodbyeTimeout)
	defer cancel()
	if host := <-l.current; isOpen(host) {
		_ = host.EndSession(ctx) // a host that has gone took its tabs with it
		host.Close()
	}
}
